"""The trusted side of running student code: loading it, calling it, and timing it."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from bayeslab.engine.errors import GraderError
from bayeslab.engine.running import wire
from bayeslab.engine.running.local import Local, ThisProcess
from bayeslab.engine.running.protocol import (
    Call,
    Callback,
    DataRead,
    LinesRun,
    Message,
    Process,
    Program,
    Refused,
    Reply,
    Running,
    Skipped,
    Step,
    Stopped,
    Target,
    Tracing,
)
from bayeslab.engine.running.proxies import StandIns, Twin
from bayeslab.engine.running.runtime import Runtime, load
from bayeslab.engine.settings import Limits

if TYPE_CHECKING:  # students do not get the sandbox
    from bayeslab.engine.sandbox.fork_server import ServerAddress

type Host = ThisProcess | ServerAddress  # where a runner gets its process

MAX_RELOADS = 10
MAX_NOTICES = 20  # of each kind
SMALL_RESULT_BYTES = 2**20
IMPATIENCE = 16  # code that has hung before gets the usual time divided by this
MORE_IMPATIENCE = 64  # for a function that has hung twice, and has never returned


@dataclass
class Budget:
    """The time that all versions of one submission may spend on one part."""

    limits: Limits
    seconds_allowed: float = float("inf")
    seconds_spent: float = 0
    running: Process | None = None  # the one that is not paused

    @property
    def seconds_left(self) -> float:
        return self.seconds_allowed - self.seconds_spent

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """A search for a repair is our doing. It gets as much time again, which is not charged."""
        spent, self.seconds_spent = self.seconds_spent, 0
        try:
            yield
        finally:
            self.seconds_spent = spent


@dataclass
class Log:
    """What a version's code has done, beside returning values."""

    skipped: dict[str, str] = field(default_factory=dict)  # statements that failed, and why
    hung: dict[str, int] = field(default_factory=dict)  # functions, and whether once or twice
    returned: dict[str, str] = field(default_factory=dict)  # the type that each function first gave
    # The versions of one submission share these two.
    stopped: dict[str, str] = field(default_factory=dict)  # statements that hung or ended a process
    notices: list[Refused | DataRead] = field(default_factory=list)

    def for_another_version(self) -> "Log":
        return Log(stopped=self.stopped, notices=self.notices)

    def note(self, notice: Refused | DataRead) -> None:
        alike = [other for other in self.notices if type(other) is type(notice)]
        if notice not in alike and len(alike) < MAX_NOTICES:
            self.notices.append(notice)

    @property
    def hung_once(self) -> dict[str, int]:
        """For a version that will probably hang as this one did: it gets a short wait at once."""
        return dict.fromkeys(self.hung, 1)


@dataclass
class Trial:
    """Makes a version's runs quick, for trying one edit after another, and collects their cost."""

    tracing: Tracing | None
    calls: list[LinesRun] = field(default_factory=list)
    stopped_processes: int = 0


@dataclass(eq=False)
class Runner:
    """A process with a program in it. A new one is started whenever student code wrecks it."""

    program: Program
    host: Host
    budget: Budget
    log: Log = field(default_factory=Log)
    stand_ins: StandIns = ()
    solution: "Runner | None" = None  # answers for the stand-ins
    trial: Trial | None = None

    def __post_init__(self) -> None:
        self.deadline = 0.0
        self.checks_served = 0  # by the process that is running now
        self._process: Process | None = None
        self._is_loaded = False
        self._steps: dict[str, Step] = {}  # while loading
        self._step: Step | None = None
        self.begin_check(slow=False)

    def begin_check(self, *, slow: bool) -> None:
        """The calls of one check share one time limit."""
        limits = self.budget.limits
        self.functions: dict[str, Callable[..., Any]] = {}  # those that it gives as arguments
        self.stand_ins_called: set[str] = set()
        self.answers_by_twins = 0
        self._slow = slow
        self._seconds = limits.slow_check_seconds if slow else limits.check_seconds
        self._check_deadline: float | None = None
        self._bytes_received = 0
        if self.solution:
            self.solution.begin_check(slow=True)

    def switch_to(self, program: Program, log: Log) -> None:
        """Go on with another program in the same process, which is quicker than a new one."""
        self.program, self.log, self._is_loaded = program, log, False

    def ask(self, label: str, function: Callable[..., Reply], argument: object) -> Reply:
        """Have a method of `Runtime` called. `label` names the student's function in messages."""
        if not (trial := self.trial):
            return self._ask(label, function, argument)
        if trial.tracing:
            function, argument = Runtime.traced, (function, argument, trial.tracing)
        try:
            reply = self._ask(label, function, argument)
        except Stopped:
            trial.stopped_processes += 1
            raise
        if reply.lines_run:
            trial.calls.append(reply.lines_run)
        return reply

    def receive(self, message: Message) -> bytes:
        """Student code can forge any of these, so none may gain points or reveal hidden input."""
        match message:
            case Callback():
                return self._answer(message)
            case Running(where) if where in self._steps:
                self._step = self._steps[where]
                self._allow(self._statement_seconds(self._step))
            # Only while loading, when the process has seen no hidden input that it could tell.
            case Skipped(where, raised) if where in self._steps:
                if raised.kind != "NotImplementedError":
                    self.log.skipped[where] = f"{raised.kind}: {raised.text}"[:300]
            case Refused():
                self.log.note(message)
            case DataRead() if not self._step or self._step.is_needed:  # experiments may read it
                self.log.note(message)
        return b""

    def close(self) -> None:
        if self._process:
            self._process.close()
            if self.budget.running is self._process:
                self.budget.running = None
        self._process, self._is_loaded, self.checks_served = None, False, 0

    def _ask(self, label: str, function: Callable[..., Reply], argument: object) -> Reply:
        max_bytes = wire.MAX_BYTES if self._slow else SMALL_RESULT_BYTES
        process, seconds = self._loaded_process(), self._call_seconds(label)
        try:
            if self._check_deadline is None:
                self._request(self._seconds, Runtime.begin_check)
                self._check_deadline = process.spent() + self._seconds
                self.checks_served += 1
            left = self._check_deadline - process.spent()
            reply = self._request(min(left, seconds), function, argument, max_bytes)
            self._bytes_received += len(reply.value) + len(reply.console)
            if len(reply.value) > max_bytes or self._bytes_received > 4 * max_bytes:
                raise Stopped("error", "returned far more than the check asks for")
        except Stopped as stop:
            self.close()
            self._require_time()
            if stop.status != "timeout":
                raise Stopped(stop.status, f"{label} {stop}.") from None
            if not self._slow:  # too slow for a whole corpus is not yet hanging
                self.log.hung[label] = 2 if label in self.log.hung else 1
            cause = "an endless loop, a wait, or code that is far too slow"
            raise Stopped("timeout", f"{label} {stop} after {seconds:g} s: {cause}.") from None
        self.log.returned.setdefault(label, reply.type_name)
        return reply

    def _answer(self, callback: Callback) -> bytes:
        """A pickle of the result and None, or of None and an error for student code to raise."""
        try:
            args, kwargs = wire.decode(callback.arguments)
            name, _, method = callback.name.partition(".")
            match next((each for each in self.stand_ins if each.name == name), None):
                case None:
                    value = self.functions[callback.name](*args, **kwargs)
                case Twin() as twin:
                    value = self._ask_twin(twin, method, list(args), {**kwargs})
                case _:
                    self.stand_ins_called.add(name)
                    value = self._ask_solution(Call(Target(name), list(args), {**kwargs}))
            return pickle.dumps((value, None))
        except (Stopped, ValueError, TypeError, LookupError, RecursionError) as error:
            return pickle.dumps((None, str(error) or "bad arguments"))

    def _ask_twin(self, twin: Twin, method: str, args: list[Any], kwargs: dict[str, Any]) -> Any:
        """The first argument is the twin's number. Only a method that it answers gives a result."""
        number, *args = args
        if method == "__init__":
            made = self._ask_solution(Call(Target(twin.name), args, kwargs, keep_result=True))
            return made.number
        if method not in twin.methods or type(number) is not int:
            return None
        call = Call(Target(method, number), args, kwargs)
        if method not in twin.answers:
            with suppress(ValueError):  # the student's method is to refuse bad arguments itself
                self._ask_solution(call)
            return None
        self.stand_ins_called.add(f"{twin.name}.{method}")
        self.answers_by_twins += 1
        return self._ask_solution(call)

    def _ask_solution(self, call: Call) -> Any:
        assert self.solution
        name, budget = call.target.name, self.solution.budget
        if self.budget.seconds_left <= 0:
            raise ValueError("the submission as a whole has used up its time")
        before = budget.seconds_spent
        try:
            reply = self.solution.ask(name, Runtime.call, call)
        finally:  # or a student could keep the solution busy for free
            self.budget.seconds_spent += budget.seconds_spent - before
        if reply.raised:
            raise ValueError(
                f"the reference's {name} refuses these arguments ({reply.raised.kind})"
            )
        return wire.decode(reply.value)

    def _loaded_process(self) -> Process:
        for _ in range(MAX_RELOADS):
            self._require_time()
            is_new = self._process is None
            process = self._process = self._process or _start(self.host)
            self._is_loaded = self._is_loaded or self._load(is_new=is_new)
            if self._is_loaded:
                return process
        raise Stopped("error", "The file's top-level statements keep ending the process.")

    def _load(self, *, is_new: bool) -> bool:
        """False if a statement had to be stopped. The next try then goes without it."""
        self._steps = {step.where: step for steps in self.program.steps.values() for step in steps}
        stopped, seconds = self.log.stopped, self.budget.limits.slow_check_seconds
        try:
            reply = self._request(seconds, load, self.program, set(stopped), self.stand_ins)
            if reply.raised and is_new and not self._step:  # no student code has run here yet
                cause = f"{reply.raised.kind}: {reply.raised.text}"
                raise GraderError(f"the submission could not be set up: {cause}")
            if reply.raised:
                raise Stopped("error", "broke the grader's loading of the file")
        except Stopped as stop:
            self.close()
            if self._step and self.budget.seconds_left > 0:
                too_long = f"it ran for more than {self._statement_seconds(self._step):g} s"
                stopped[self._step.where] = too_long if stop.status == "timeout" else f"it {stop}"
            return False
        finally:
            self._steps, self._step = {}, None
        return True

    def _call_seconds(self, label: str) -> float:
        """A function that hangs on every input must not cost a long wait in every check."""
        hangs, has_returned = self.log.hung.get(label, 0), label in self.log.returned
        if not hangs or (self._slow and has_returned):  # one that hangs only on [] may still train
            return self._seconds
        is_hopeless = hangs == 2 and not has_returned
        return self.budget.limits.check_seconds / (MORE_IMPATIENCE if is_hopeless else IMPATIENCE)

    def _statement_seconds(self, step: Step) -> float:
        """Once something has hung, the experiments that call it are likely to hang too."""
        seconds = self.budget.limits.statement_seconds
        if step.is_experiment and not step.is_needed and (self.log.hung or self.log.stopped):
            return seconds / IMPATIENCE
        return seconds

    def _request(self, seconds: float, *request: object) -> Reply:
        process, budget = self._process, self.budget
        assert process
        # A process that holds hidden input never runs beside one whose output a student sees.
        if budget.running and budget.running is not process:
            budget.running.pause()
        budget.running = process
        self._clock = process.spent()
        self._allow(seconds)
        try:
            return process.request(pickle.dumps(request), self)
        finally:
            self._allow(0)

    def _allow(self, seconds: float) -> None:
        """Charge the time since the last call to the budget, and set the next deadline."""
        assert self._process
        now = self._process.spent()
        self.budget.seconds_spent += now - self._clock
        self._clock, self.deadline = now, now + min(seconds, self.budget.seconds_left)

    def _require_time(self) -> None:
        if self.budget.seconds_left <= 0:
            raise Stopped("timeout", "The submission as a whole has used up its time.")


def _start(host: Host) -> Process:
    if isinstance(host, ThisProcess):
        return Local(host)
    from bayeslab.engine.sandbox.child import Child

    return Child.fork(host)

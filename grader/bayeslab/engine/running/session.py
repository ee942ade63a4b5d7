"""The trusted side of running student code: loading it, calling it, and timing it."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from bayeslab.engine.errors import GraderError
from bayeslab.engine.running import wire
from bayeslab.engine.running.protocol import (
    Callback,
    DataRead,
    Message,
    Program,
    Refused,
    Reply,
    Runner,
    Running,
    Skipped,
    Step,
    Stopped,
)
from bayeslab.engine.running.runtime import Patch, Runtime, load
from bayeslab.engine.settings import Limits

MAX_RELOADS = 10
MAX_NOTICES = 20
SMALL_RESULT_BYTES = 2**20
IMPATIENCE = 16  # code that has hung before gets the usual time divided by this

Handler = Callable[[bytes], bytes]  # from a callback's arguments to its result


def handler_for(function: Callable[..., Any]) -> Handler:
    def handle(arguments: bytes) -> bytes:
        args, kwargs = wire.decode(arguments)
        return pickle.dumps((function(*args, **kwargs), None))

    return handle


@dataclass
class Account:
    """What one submission may spend, and what it has done, over all of its processes."""

    launch: Callable[[], Runner]
    limits: Limits
    seconds_allowed: float = float("inf")
    seconds_spent: float = 0
    stopped: dict[str, str] = field(default_factory=dict)  # statements not to try again, and why
    refusals: list[Refused] = field(default_factory=list)
    running: "Session | None" = None  # the one that is not paused

    @property
    def seconds_left(self) -> float:
        return self.seconds_allowed - self.seconds_spent


@dataclass
class History:
    """What one version of the code has shown, in its public and its hidden process."""

    skipped: dict[str, str] = field(default_factory=dict)  # statements that failed, and why
    hung: set[str] = field(default_factory=set)  # functions
    returned: dict[str, str] = field(default_factory=dict)  # the type that each function first gave
    data_reads: list[DataRead] = field(default_factory=list)


class Session:
    """A program in a runner. It is loaded again whenever the student's code wrecks the runner."""

    def __init__(
        self,
        program: Program,
        account: Account,
        history: History,
        patch: Patch | None = None,
    ) -> None:
        self.program = program
        self.account = account
        self.history = history
        self.patch = patch
        self.handlers: dict[str, Handler] = {}
        self.called_back: set[str] = set()  # during this check
        self.deadline = 0.0
        self._runner: Runner | None = None
        self._is_loaded = False
        self._steps: dict[str, Step] = {}  # while loading
        self._step: Step | None = None
        self.begin_check(slow=False)

    def begin_check(self, *, slow: bool) -> None:
        """The calls of one check share one time limit."""
        self._slow = slow
        self._seconds = self.check_seconds(slow=slow)
        self._check_deadline: float | None = None
        self._bytes_received = 0
        self.called_back.clear()

    def check_seconds(self, *, slow: bool) -> float:
        return self.account.limits.slow_check_seconds if slow else self.account.limits.check_seconds

    def replace(self, program: Program) -> None:
        """Go on with another version of the code, in the same process."""
        self.program, self._is_loaded = program, False

    def ask(self, label: str, function: Callable[..., Reply], argument: object) -> Reply:
        """Have a method of `Runtime` called. `label` names the student's function in messages."""
        max_bytes = wire.MAX_BYTES if self._slow else SMALL_RESULT_BYTES
        runner, seconds, history = self._loaded_runner(), self._seconds, self.history
        try:
            if self._check_deadline is None:
                self._request(seconds, Runtime.begin_check)
                self._check_deadline = runner.spent() + seconds
            left = self._check_deadline - runner.spent()
            if label in history.hung and not (self._slow and label in history.returned):
                seconds = self.account.limits.check_seconds / IMPATIENCE
            reply = self._request(min(left, seconds), function, argument, max_bytes)
            self._bytes_received += len(reply.value)
            if len(reply.value) > max_bytes or self._bytes_received > 4 * max_bytes:
                raise Stopped("error", "returned far more than the check asks for")
        except Stopped as stop:
            self.close()
            self._require_time()
            if stop.status != "timeout":
                raise Stopped(stop.status, f"{label} {stop}.") from None
            if not self._slow:  # too slow for a whole corpus is not yet hanging
                history.hung.add(label)
            cause = "an endless loop, a wait, or code that is far too slow"
            raise Stopped("timeout", f"{label} {stop} after {seconds:g} s: {cause}.") from None
        history.returned.setdefault(label, reply.type_name)
        return reply

    def receive(self, message: Message) -> bytes:
        """Student code can forge any of these, so none is believed beyond the harm to itself."""
        match message:
            case Callback():
                return self._handle(message)
            case Running(where) if where in self._steps:
                self._step = self._steps[where]
                self._allow(self._statement_seconds(self._step))
            # Only while loading, when the process has seen no hidden input that it could tell.
            case Skipped(where, raised) if where in self._steps:
                if raised.kind != "NotImplementedError":
                    self.history.skipped[where] = f"{raised.kind}: {raised.text}"[:300]
            case Refused():
                _note(self.account.refusals, message)
            case DataRead() if not self._step or self._step.is_needed:
                _note(self.history.data_reads, message)
        return b""

    def close(self) -> None:
        if self._runner:
            self._runner.close()
        self._runner, self._is_loaded = None, False

    def _handle(self, callback: Callback) -> bytes:
        try:
            handler = self.handlers[callback.name]
            self.called_back.add(callback.name)
            return handler(callback.arguments)
        except (Stopped, ValueError, TypeError, LookupError, RecursionError) as error:
            return pickle.dumps((None, str(error) or "bad arguments"))

    def _loaded_runner(self) -> Runner:
        for _ in range(MAX_RELOADS):
            self._require_time()
            runner = self._runner = self._runner or self.account.launch()
            self._is_loaded = self._is_loaded or self._load(self.program)
            if self._is_loaded:
                return runner
        raise Stopped("error", "The file's top-level statements keep ending the process.")

    def _load(self, program: Program) -> bool:
        """False if a statement had to be stopped. The next try then goes without it."""
        self._steps = {step.where: step for steps in program.steps.values() for step in steps}
        stopped, seconds = self.account.stopped, self.account.limits.slow_check_seconds
        try:
            reply = self._request(seconds, load, program, set(stopped), self.patch)
            if reply.raised and not self._step:  # no student code has run yet
                raise GraderError(f"the submission could not be set up: {reply.raised.text}")
            if reply.raised:
                raise Stopped("error", "broke the grader's loading of the file")
        except Stopped as stop:
            self.close()
            if self._step and self.account.seconds_left > 0:
                too_long = f"it ran for more than {self._statement_seconds(self._step):g} s"
                stopped[self._step.where] = too_long if stop.status == "timeout" else f"it {stop}"
            return False
        finally:
            self._steps, self._step = {}, None
        return True

    def _statement_seconds(self, step: Step) -> float:
        """Once something has hung, the experiments that call it are likely to hang too."""
        is_suspect = step.is_experiment and not step.is_needed
        has_hung = self.history.hung or self.account.stopped
        return self.account.limits.statement_seconds / (
            IMPATIENCE if is_suspect and has_hung else 1
        )

    def _request(self, seconds: float, *request: object) -> Reply:
        runner, account = self._runner, self.account
        assert runner
        # A process that holds hidden input never runs beside one whose output a student sees.
        if account.running and account.running is not self and account.running._runner:
            account.running._runner.pause()
        account.running = self
        self._clock = runner.spent()
        self._allow(seconds)
        try:
            return runner.request(pickle.dumps(request), self)
        finally:
            self._allow(0)

    def _allow(self, seconds: float) -> None:
        """Charge the time since the last call to the submission, and set the next deadline."""
        assert self._runner
        now = self._runner.spent()
        self.account.seconds_spent += now - self._clock
        self._clock, self.deadline = now, now + min(seconds, self.account.seconds_left)

    def _require_time(self) -> None:
        if self.account.seconds_left <= 0:
            raise Stopped("timeout", "The submission as a whole has used up its time.")


def _note(notices: list[Any], notice: Refused | DataRead) -> None:
    if notice not in notices and len(notices) < MAX_NOTICES:
        notices.append(notice)

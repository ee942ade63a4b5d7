"""The trusted side of running student code: loading it, calling it, and timing it."""

import pickle
from collections.abc import Callable
from typing import Any

from bayeslab.engine.errors import GraderError
from bayeslab.engine.running import wire
from bayeslab.engine.running.history import Account, History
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

MAX_RELOADS = 10
SMALL_RESULT_BYTES = 2**20
IMPATIENCE = 16  # code that has hung before gets the usual time divided by this
MORE_IMPATIENCE = 64  # for a function that has hung twice, and has never returned

Handler = Callable[[bytes], bytes]  # from a callback's arguments to its result


def handler_for(function: Callable[..., Any]) -> Handler:
    def handle(arguments: bytes) -> bytes:
        args, kwargs = wire.decode(arguments)
        return pickle.dumps((function(*args, **kwargs), None))

    return handle


class Session:
    """A program in a runner. It is loaded again whenever the student's code wrecks the runner."""

    def __init__(self, program: Program, account: Account) -> None:
        self.program = program
        self.account = account
        self.patch: Patch | None = None
        self.handlers: dict[str, Handler] = {}
        self.deadline = 0.0
        self._runner: Runner | None = None
        self._is_loaded = False
        self._loading = History()  # what the top-level statements did, which every check shares
        self._steps: dict[str, Step] = {}  # while loading
        self._step: Step | None = None
        self.begin_check(History(), slow=False)

    def begin_check(self, history: History, *, slow: bool) -> None:
        """The calls of one check share one time limit, and write what they do into `history`."""
        self.history = history
        self.called_back: set[str] = set()
        self._slow = slow
        self._seconds = self.check_seconds(slow=slow)
        self._check_deadline: float | None = None
        self._bytes_received = 0

    def check_seconds(self, *, slow: bool) -> float:
        return self.account.limits.slow_check_seconds if slow else self.account.limits.check_seconds

    def replace(self, program: Program) -> None:
        """Go on with another version of the code, in the same process."""
        self.program, self._is_loaded, self._loading = program, False, History()

    def ask(self, label: str, function: Callable[..., Reply], argument: object) -> Reply:
        """Have a method of `Runtime` called. `label` names the student's function in messages."""
        max_bytes = wire.MAX_BYTES if self._slow else SMALL_RESULT_BYTES
        runner, seconds = self._loaded_runner(), self._call_seconds(label)
        try:
            if self._check_deadline is None:
                self._request(self._seconds, Runtime.begin_check)
                self._check_deadline = runner.spent() + self._seconds
            left = self._check_deadline - runner.spent()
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
                self.history.hung[label] = 2 if label in self.history.hung else 1
            cause = "an endless loop, a wait, or code that is far too slow"
            raise Stopped("timeout", f"{label} {stop} after {seconds:g} s: {cause}.") from None
        self.history.returned.setdefault(label, reply.type_name)
        return reply

    def receive(self, message: Message) -> bytes:
        """Student code can forge any of these, so none is believed beyond the harm to itself."""
        history = self._loading if self._steps else self.history
        match message:
            case Callback():
                return self._handle(message)
            case Running(where) if where in self._steps:
                self._step = self._steps[where]
                self._allow(self._statement_seconds(self._step))
            # Only while loading, when the process has seen no hidden input that it could tell.
            case Skipped(where, raised) if where in self._steps:
                if raised.kind != "NotImplementedError":
                    history.skipped[where] = f"{raised.kind}: {raised.text}"[:300]
            case Refused():
                history.note(message)
            case DataRead() if not self._step or self._step.is_needed:  # experiments may read it
                history.note(message)
        return b""

    def close(self) -> None:
        if self._runner:
            self._runner.close()
            if self.account.running is self._runner:
                self.account.running = None
        self._runner, self._is_loaded = None, False

    def _handle(self, callback: Callback) -> bytes:
        try:
            handler = self.handlers[callback.name]
            self.called_back.add(callback.name)
            return handler(callback.arguments)
        except (Stopped, ValueError, TypeError, LookupError, RecursionError) as error:
            return pickle.dumps((None, str(error) or "bad arguments"))

    def _loaded_runner(self) -> Runner:
        try:
            for _ in range(MAX_RELOADS):
                self._require_time()
                is_new = self._runner is None
                runner = self._runner = self._runner or self.account.launch()
                self._is_loaded = self._is_loaded or self._load(self.program, is_new=is_new)
                if self._is_loaded:
                    return runner
        finally:
            self.history.add(self._loading)
        raise Stopped("error", "The file's top-level statements keep ending the process.")

    def _load(self, program: Program, *, is_new: bool) -> bool:
        """False if a statement had to be stopped. The next try then goes without it."""
        self._steps = {step.where: step for steps in program.steps.values() for step in steps}
        stopped, seconds = self.history.stopped, self.account.limits.slow_check_seconds
        try:
            reply = self._request(seconds, load, program, set(stopped), self.patch)
            if reply.raised and is_new and not self._step:  # no student code has run here yet
                cause = f"{reply.raised.kind}: {reply.raised.text}"
                raise GraderError(f"the submission could not be set up: {cause}")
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

    def _call_seconds(self, label: str) -> float:
        """A function that hangs on every input must not cost a long wait in every check."""
        hangs, has_returned = self.history.hung.get(label, 0), label in self.history.returned
        if not hangs or (self._slow and has_returned):  # one that hangs only on [] may still train
            return self._seconds
        is_hopeless = hangs == 2 and not has_returned
        return self.account.limits.check_seconds / (MORE_IMPATIENCE if is_hopeless else IMPATIENCE)

    def _statement_seconds(self, step: Step) -> float:
        """Once something has hung, the experiments that call it are likely to hang too."""
        seconds, has_hung = self.account.limits.statement_seconds, self.history.hung
        if step.is_experiment and not step.is_needed and (has_hung or self.history.stopped):
            return seconds / IMPATIENCE
        return seconds

    def _request(self, seconds: float, *request: object) -> Reply:
        runner, account = self._runner, self.account
        assert runner
        # A process that holds hidden input never runs beside one whose output a student sees.
        if account.running and account.running is not runner:
            account.running.pause()
        account.running = runner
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

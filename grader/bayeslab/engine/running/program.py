"""A plan loaded into a runner, and loaded again whenever the student's code wrecks it."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bayeslab.engine.errors import GraderError
from bayeslab.engine.reading.plan import Plan
from bayeslab.engine.running import wire
from bayeslab.engine.running.protocol import Callback, Form, Reply, Runner, Stopped, Target, Watch
from bayeslab.engine.settings import Limits

UNWATCHED = Watch()
MAX_RELOADS = 10
SMALL_RESULT_BYTES = 2**20
IMPATIENCE = 16  # a function that hung before gets the usual time divided by this

Answerer = Callable[[bytes], bytes]  # from a callback's arguments to its answer


def answer(function: Callable[..., Any], arguments: bytes) -> bytes:
    args, kwargs = wire.decode(arguments)
    return pickle.dumps((function(*args, **kwargs), None))


class StandIn(NamedTuple):
    answerer: Answerer
    form: Form


@dataclass
class History:
    """What all programs of one submission have learnt, so that no wait is repeated."""

    skipped: dict[int, str] = field(default_factory=dict)  # steps that failed, and why
    fatal: set[int] = field(default_factory=set)  # steps that must not be tried again
    hung: set[str] = field(default_factory=set)
    returned: dict[str, Form] = field(default_factory=dict)  # by function, what it first gave


class Program:
    def __init__(
        self,
        plan: Plan,
        launch: Callable[[], Runner],
        limits: Limits,
        history: History,
        stand_ins: dict[str, StandIn] | None = None,
    ) -> None:
        self.plan = plan
        self.launch = launch
        self.limits = limits
        self.history = history
        self.stand_ins = stand_ins or {}
        self.callbacks = {name: each.answerer for name, each in self.stand_ins.items()}
        self.called_back: set[str] = set()
        self.runner: Runner | None = None
        self.has_objects = False
        self.begin(slow=False)

    def begin(self, *, slow: bool) -> None:
        """Start a check, whose calls share one time budget."""
        self.slow = slow
        self.seconds = self.limits.slow_check_seconds if slow else self.limits.check_seconds
        self.until: float | None = None
        self.received = 0
        self.called_back.clear()

    def call(
        self, label: str, target: Target, args: Any, kwargs: Any, watch: Watch = UNWATCHED
    ) -> Reply:
        """Call a function on behalf of the check. `label` names it in messages."""
        return self._ask(label, "call", target, args, kwargs, watch)

    def value(self, name: str) -> Reply:
        return self._ask(name, "value", Target(name))

    def _ask(self, label: str, method: str, *arguments: Any) -> Reply:
        max_bytes = wire.MAX_BYTES if self.slow else SMALL_RESULT_BYTES
        runner = self.runner or self._load()
        seconds, history = self.seconds, self.history
        try:
            if self.until is None:
                if self.has_objects:
                    self._send(runner, runner.spent() + seconds, "forget")
                self.until, self.has_objects = runner.spent() + seconds, False
            until = self.until
            if label in history.hung and not (self.slow and label in history.returned):
                seconds = self.limits.check_seconds / IMPATIENCE
                until = min(until, runner.spent() + seconds)
            reply = self._send(runner, until, method, max_bytes, *arguments)
            self.received += len(reply.value)
            if len(reply.value) > max_bytes or self.received > 4 * max_bytes:
                raise Stopped("error", "returned far more than the check asks for")
        except Stopped as stop:
            self.close()
            if stop.status != "timeout":
                raise Stopped(stop.status, f"{label} {stop}.") from None
            if not self.slow:  # too slow for a whole corpus is not yet hanging
                history.hung.add(label)
            cause = "an endless loop, a wait, or code that is far too slow"
            raise Stopped("timeout", f"{label} {stop} after {seconds:g} s: {cause}.") from None
        history.returned.setdefault(label, reply.form)
        self.has_objects |= reply.is_object
        return reply

    def pause(self) -> None:
        if self.runner:
            self.runner.pause()

    def close(self) -> None:
        if self.runner:
            self.runner.close()
        self.runner = None

    def _send(self, runner: Runner, until: float, *request: Any) -> Reply:
        return runner.request(pickle.dumps(request), until, self._answer)

    def _answer(self, callback: Callback) -> bytes:
        try:
            function = self.callbacks[callback.name]
            self.called_back.add(callback.name)
            return function(callback.arguments)
        except (Stopped, ValueError, TypeError, LookupError, RecursionError) as error:
            return pickle.dumps((None, str(error) or "bad arguments"))

    def _load(self) -> Runner:
        plan = self.plan
        homes = {name: home.module for name, home in plan.homes.items()}
        forms = {name: stand_in.form for name, stand_in in self.stand_ins.items()}
        start = "start", homes, plan.siblings, plan.sources, plan.files, forms, plan.called
        for _ in range(MAX_RELOADS):
            runner = self.runner = self.launch()
            self.has_objects = False
            try:
                reply = self._send(runner, runner.spent() + self.limits.slow_check_seconds, *start)
                if reply.raised:  # no student code has run yet
                    self.close()
                    raise GraderError(f"the submission could not be set up: {reply.raised.text}")
                self._run_steps(runner)
                self._send(runner, runner.spent() + self.seconds, "finish", plan.borrowed)
                return runner
            except Stopped:
                self.close()
        raise Stopped("error", "The file's top-level statements keep ending the process.")

    def _run_steps(self, runner: Runner) -> None:
        history, seconds = self.history, self.limits.statement_seconds
        all_done = runner.spent() + 3 * seconds
        for number, step in enumerate(self.plan.steps):
            if number in history.fatal:
                continue
            patient = len(history.fatal) < 3 and runner.spent() < all_done
            budget = seconds if patient else seconds / IMPATIENCE
            try:
                if runner.spent() > 2 * all_done:
                    raise Stopped("timeout", "was stopped")
                reply = self._send(runner, runner.spent() + budget, "run", step.module, step.code)
            except Stopped as stop:
                history.fatal.add(number)
                too_long = f"it ran for more than {budget:g} s"
                history.skipped[number] = too_long if stop.status == "timeout" else f"it {stop}"
                raise
            if reply.raised and reply.raised.kind != "NotImplementedError" and not self.stand_ins:
                history.skipped[number] = f"{reply.raised.kind}: {reply.raised.text}"[:300]

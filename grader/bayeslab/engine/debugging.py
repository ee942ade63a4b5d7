"""Marking for a student who is at the keyboard, and has asked for some of the checks."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.checking.checker import CodeUnderTest
from bayeslab.engine.checking.failure import Failure
from bayeslab.engine.checking.mistakes import Signature
from bayeslab.engine.marking import Marker
from bayeslab.engine.result import Result
from bayeslab.engine.running.console import Console
from bayeslab.engine.running.history import History

_EVERY_CALL = range(10**9)


@dataclass
class Wishes:
    """What the student has asked for, mostly in pytest's options."""

    checks: list[CheckFunction]  # the others run in silence, to give scores and name mistakes
    shows_prints: bool = False  # -s
    debugs_failures: bool = False  # --pdb
    debugs_every_call: bool = False  # --trace
    max_failures: int = 0  # -x; 0 is for no limit
    names_mistakes: bool = True  # which takes all of a task's checks


class DebuggingMarker(Marker):
    def __init__(self, wishes: Wishes, console: Console, code: CodeUnderTest) -> None:
        super().__init__(code)
        self.wishes = wishes
        self.console = console
        self.failures = 0

    def mark(self, tasks: Iterable[str]) -> Result:
        return super().mark(takewhile(lambda _: not self._has_seen_enough(), tasks))

    def attempt(self, check: CheckFunction) -> Attempt:
        wishes, console = self.wishes, self.console
        if check not in wishes.checks or self._has_seen_enough():
            return super().attempt(check)
        console.heading, console.calls = f"{check.task}: {check.title}", 0
        console.shows_prints, console.heeds_breakpoints = wishes.shows_prints, True
        console.stops_at_calls = _EVERY_CALL if wishes.debugs_every_call else ()
        try:
            attempt = super().attempt(check)
            if failure := attempt.smallest_failure:
                self.failures += 1
                if wishes.debugs_failures and failure.status != "unwritten":
                    self._debug(check, failure)
        finally:
            console.fall_silent()
        return attempt

    def matching_signatures(self, task: str, attempts: list[Attempt]) -> list[Signature]:
        return super().matching_signatures(task, attempts) if self.wishes.names_mistakes else []

    def _has_seen_enough(self) -> bool:
        return 0 < self.wishes.max_failures <= self.failures

    def _debug(self, check: CheckFunction, failure: Failure) -> None:
        """Run the check again. A wrong result has no traceback, so stop where its calls begin."""
        console, calls = self.console, failure.calls or _EVERY_CALL
        if console.is_unattended:
            return
        console.fall_silent()
        console.calls = 0
        console.write(f"{failure.message}\n")
        if failure.status == "failed":
            console.stops_at_calls = calls
            console.write("n runs a line, p NAME shows a value, c goes on, q quits.\n")
        else:
            console.stops_at_errors = calls
            console.write("p NAME shows a value, u goes up to the caller, c goes on, q quits.\n")
        self.code.run(check, self.checker.expected(check).values, History())

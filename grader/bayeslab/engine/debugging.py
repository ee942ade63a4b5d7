"""Attempting checks for a student who is at the keyboard: their prints, and a debugger."""

from collections.abc import Collection
from dataclasses import dataclass, field

from bayeslab.engine.checking.attempt import Attempt, Failure
from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.version import Version
from bayeslab.engine.running.console import Console
from bayeslab.engine.running.local import ThisProcess

_EVERY_CALL = range(10**9)


@dataclass
class DebugOptions:
    """What the student has asked for, mostly in pytest's options."""

    checks: list[Check] = field(default_factory=list)  # the others run in silence
    shows_prints: bool = False  # -s
    debugs_failures: bool = False  # --pdb
    debugs_every_call: bool = False  # --trace
    max_failures: int = 0  # -x; 0 is for no limit
    names_mistakes: bool = True  # which takes all of a task's checks

    def has_seen_enough(self, failed: Collection[str]) -> bool:
        """`failed` has the ids of the checks that have failed so far."""
        return 0 < self.max_failures <= sum(check.id in failed for check in self.checks)


def attempt_in_view(version: Version, check: Check, options: DebugOptions) -> Attempt:
    host = version.host
    is_asked_for = check in options.checks and not options.has_seen_enough(version.failed_checks)
    if not is_asked_for or not isinstance(host, ThisProcess):
        return version.attempt(check)
    console = host.console
    console.heading, console.calls = f"{check.task}: {check.title}", 0
    console.shows_prints, console.heeds_breakpoints = options.shows_prints, True
    console.stops_at_calls = _EVERY_CALL if options.debugs_every_call else ()
    try:
        attempt = version.attempt(check)
        failure = attempt.smallest_failure
        if failure and options.debugs_failures and failure.status != "unwritten":
            _debug(version, check, failure, console)
    finally:
        console.fall_silent()
    return attempt


def _debug(version: Version, check: Check, failure: Failure, console: Console) -> None:
    """Run the check again. A wrong result has no traceback, so stop where its calls begin."""
    if console.is_unattended:
        return
    console.fall_silent()
    console.calls, calls = 0, failure.calls or _EVERY_CALL
    console.write(f"{failure.message}\n")
    if failure.status == "failed":
        console.stops_at_calls = calls
        console.write("n runs a line, p NAME shows a value, c goes on, q quits.\n")
    else:
        console.stops_at_errors = calls
        console.write("p NAME shows a value, u goes up to the caller, c goes on, q quits.\n")
    version.run(check)

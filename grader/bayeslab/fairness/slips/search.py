"""Trying edits, the likeliest first, until one makes every check of the task pass.

An edit is first screened: it is loaded into a process that is kept for the purpose, and the checks
stop at their first failure. One that gets through is confirmed in fresh processes.
"""

import ast
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from math import inf

from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.checking.checker import CodeUnderTest
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.cells import Unreadable
from bayeslab.engine.running.history import History
from bayeslab.fairness.slips.edit import Edit
from bayeslab.fairness.slips.evidence import Evidence
from bayeslab.fairness.slips.ranking import likeliest_edits
from bayeslab.fairness.slips.screen import EFFORT_PER_PROCESS, LINES_BEFORE_A_HANG, Screen
from bayeslab.fairness.stand_in_proxy import StandIn
from bayeslab.fairness.stand_ins import WithStandIns

# In the units of `screen.py`, of about 1 ms each.
EFFORT_PER_PART = 900
LEAST_EFFORT = 80  # for a task whose turn comes when the rest is spent
_EFFORT_PER_EDIT = 3
_EFFORT_PER_NEAR_MISS = 15  # an edit that passes the first check
_MOST_SECONDS = 8  # the count cannot see a slow top-level statement, which every edit runs again
_SMALL_INPUT_BYTES = 2000


@dataclass
class Outcome:
    """Of one search. Checks go by their fingerprints."""

    checks: list[str]  # all that an edit had to pass, in order
    objectors: set[str] = field(default_factory=set)  # those that rejected some edit
    edit: Edit | None = None
    effort: float = 0

    def holds_for(self, checks: list[str]) -> bool:
        """To turn off a check that rejected no edit changes nothing, so no search is needed."""
        return self.objectors <= set(checks) and checks == [c for c in self.checks if c in checks]


class SlipSearch:
    """For one submission. Its tasks share the effort."""

    def __init__(self, kit: Kit) -> None:
        self.kit = kit
        self.effort_left = dict.fromkeys(kit.parts, float(EFFORT_PER_PART))

    def find(
        self,
        code: CodeUnderTest,
        stand_ins: tuple[StandIn, ...],
        failed: list[CheckFunction],
        proven_names: set[str],
    ) -> Edit | None:
        """`failed` are checks of one task. `proven_names` are functions that passed their own."""
        checks = _in_screening_order(code, failed)
        first = checks[0]
        if first.slow or first not in failed or not self._may_have_slip(code, first):
            return None
        allowed = max(self.effort_left[first.part], LEAST_EFFORT)
        hangs = sorted(code.account.history.stopped), sorted(code.history.hung)
        outcome = code.memory.recall(
            code,
            (first.fingerprint, sorted(proven_names), allowed, hangs),
            Outcome,
            partial(_search, code, stand_ins, checks, proven_names, allowed),
            still_holds=lambda known: known.holds_for([check.fingerprint for check in checks]),
        )
        self.effort_left[first.part] -= outcome.effort
        return outcome.edit

    def _may_have_slip(self, code: CodeUnderTest, check: CheckFunction) -> bool:
        """Only a function or a class: to say that a number is nearly right is to give it away."""
        names = self.kit.tasks[check.task].names
        definitions = map(code.checker.specification(check.part).definition, names)
        is_code = any(isinstance(each, ast.FunctionDef | ast.ClassDef) for each in definitions)
        was_timed_out = self.effort_left[check.part] == -inf
        return is_code and bool(code.reading.code.modules) and not was_timed_out


def _in_screening_order(code: CodeUnderTest, failed: list[CheckFunction]) -> list[CheckFunction]:
    """A failed check with a small input rejects the most edits in the least time."""

    def rank(check: CheckFunction) -> tuple[bool, bool, bool]:
        if check not in failed:
            return check.slow, True, False
        return check.slow, False, code.attempt(check).failures[0].input_size > _SMALL_INPUT_BYTES

    return sorted(code.checker.checks_of(failed[0].task), key=rank)


def _search(
    code: CodeUnderTest,
    stand_ins: tuple[StandIn, ...],
    checks: list[CheckFunction],
    proven_names: set[str],
    allowed: float,
) -> Outcome:
    outcome = Outcome([check.fingerprint for check in checks])
    with (
        code.account.off_the_record() as account,
        closing(Screen(code, checks[0].part, stand_ins, account)) as screen,
        suppress(Unreadable, RecursionError, ValueError),  # code too tangled to take apart
    ):
        deadline = account.seconds_spent + min(_MOST_SECONDS, account.seconds_left / 4)
        for edit in likeliest_edits(_evidence(screen, code, checks[0], proven_names)):
            if screen.trace.effort >= allowed:
                break
            # A statement that hung under another edit may run well under this one.
            account.history = History(stopped=dict(code.account.history.stopped))
            if not (objector := _objector(edit, code, screen, checks)):
                outcome.edit = edit
                break
            outcome.objectors.add(objector.fingerprint)
            if account.seconds_spent > deadline:
                screen.trace.effort = inf  # which ends the part's later searches too
    outcome.effort = screen.trace.effort
    return outcome


def _evidence(
    screen: Screen, code: CodeUnderTest, check: CheckFunction, proven_names: set[str]
) -> Evidence:
    """Run the first failed check once more, to see which lines it runs."""
    trace = screen.trace
    failure = code.attempt(check).failures[0]
    if failure.status == "timeout" or "memory" in failure.headline:
        screen.attempt(check)
    else:  # the code does end, so an edit may run a few times as many lines as it does
        trace.line_limit = 50 * LINES_BEFORE_A_HANG
        screen.attempt(check)
        trace.line_limit = max(LINES_BEFORE_A_HANG, 5 * trace.most_lines)
    trace.in_detail = False
    return Evidence(
        reading=code.reading,
        specification=code.checker.specification(check.part),
        names=code.checker.kit.tasks[check.task].names,
        proven_names=proven_names,
        failure=failure,
        skipped=code.history.skipped,
        lines=set().union(*trace.lines),
        last_lines=next(filter(None, reversed(trace.lines)), set()),
        kinds=dict(trace.kinds),
        attributes=[name for name in trace.attributes if name.isidentifier()],
    )


def _objector(
    edit: Edit, code: CodeUnderTest, screen: Screen, checks: list[CheckFunction]
) -> CheckFunction | None:
    """The first check that the edit does not put right."""
    trace, first = screen.trace, checks[0]
    trace.effort += _EFFORT_PER_EDIT
    screen.replace(edit.applied_to(code.reading))
    if not code.reading.program.homes.items() <= screen.reading.program.homes.items():
        return first  # it only hands the task to another file
    trace.is_on = True
    if screen.first_failed([first]):
        return first
    trace.is_on = False
    trace.effort += _EFFORT_PER_NEAR_MISS
    if objector := screen.first_failed([check for check in checks if not check.slow]):
        return objector
    fresh = WithStandIns(code, screen.reading, screen.part, screen.stand_ins, screen.account)
    with closing(fresh):
        objector = fresh.first_failed(checks)
    if len(fresh.history.skipped) > len(code.history.skipped):
        objector = first  # to make a harmful statement crash is not to mend it
    if objector:
        trace.effort += EFFORT_PER_PROCESS
    return objector

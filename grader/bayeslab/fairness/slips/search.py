"""Trying edits, the likeliest first, until one makes every check of the task pass.

An edit is first screened: it is loaded into a process that is kept for the purpose, and the checks
stop at their first failure. One that gets through is confirmed in fresh processes.
"""

import ast
from contextlib import closing
from functools import partial
from itertools import takewhile
from math import inf

from bayeslab.engine.checking.checker import CodeUnderTest
from bayeslab.engine.checking.suite import CheckFunction
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.cells import Unreadable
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
_EFFORT_PER_NEAR_MISS = 10  # an edit that passes the first check
_MOST_SECONDS = 8  # the count cannot see a slow top-level statement, which every edit runs again
_SMALL_INPUT_BYTES = 2000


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
        passed_tasks: list[str],
    ) -> Edit | None:
        """`failed` are checks of one task. The screening starts with one whose input is small."""
        task, part = failed[0].task, failed[0].part
        failed = sorted(
            failed, key=lambda c: code.attempt(c).failures[0].input_size > _SMALL_INPUT_BYTES
        )
        quick = [c for c in dict.fromkeys([*failed, *code.checker.checks_of(task)]) if not c.slow]
        if not quick or quick[0] not in failed or not code.reading.code.modules:
            return None
        kinds = map(code.checker.specification(part).definition, self.kit.tasks[task].names)
        if not any(isinstance(kind, ast.FunctionDef | ast.ClassDef) for kind in kinds):
            return None  # to say that a number is nearly right is to give it away
        if self.effort_left[part] == -inf:  # an earlier search was ended by the clock
            return None
        allowed = max(self.effort_left[part], LEAST_EFFORT)
        checks = [*quick, *code.checker.checks_of(task)]
        question = [check.fingerprint for check in checks], passed_tasks, allowed
        search = partial(self._search, code, stand_ins, quick, passed_tasks, allowed)
        edit, effort = code.memory.recall(code, question, tuple[Edit | None, float], search)
        self.effort_left[part] -= effort
        return edit

    def _search(
        self,
        code: CodeUnderTest,
        stand_ins: tuple[StandIn, ...],
        quick: list[CheckFunction],
        passed_tasks: list[str],
        allowed: float,
    ) -> tuple[Edit | None, float]:
        account = code.account
        deadline = account.seconds_spent + min(_MOST_SECONDS, account.seconds_left / 4)
        refusals, stopped = list(account.refusals), dict(account.stopped)
        with closing(Screen(code, quick[0].part, stand_ins)) as screen:
            try:
                edits = likeliest_edits(self._evidence(screen, code, quick[0], passed_tasks))
                for edit in takewhile(lambda _: screen.trace.effort < allowed, edits):
                    account.stopped = dict(stopped)
                    if _repairs(edit, code, screen, quick):
                        return edit, screen.trace.effort
                    if account.seconds_spent > deadline:
                        return None, inf
            except (Unreadable, RecursionError, ValueError):  # code too tangled to take apart
                pass
            finally:  # what an edit made the code do is not the student's doing
                account.refusals, account.stopped = refusals, stopped
        return None, screen.trace.effort

    def _evidence(
        self, screen: Screen, code: CodeUnderTest, check: CheckFunction, passed_tasks: list[str]
    ) -> Evidence:
        """Run the first failed check once more, to see which lines it runs."""
        trace = screen.trace
        failure = code.attempt(check).failures[0]
        did_hang = failure.status == "timeout" or "memory" in failure.headline
        trace.line_limit *= 1 if did_hang else 50
        screen.attempt(check)
        trace.in_detail = False
        trace.line_limit = max(LINES_BEFORE_A_HANG, 0 if did_hang else 5 * trace.most_lines)
        return Evidence(
            reading=code.reading,
            specification=code.checker.specification(check.part),
            names=self.kit.tasks[check.task].names,
            proven_names={
                name
                for task in passed_tasks
                for name in self.kit.settings.part[check.part].tasks[task].names
            },
            failure=failure,
            skipped=code.history.skipped,
            lines=set().union(*trace.lines),
            last_lines=next(filter(None, reversed(trace.lines)), set()),
            kinds=dict(trace.kinds),
            attributes=[name for name in trace.attributes if name.isidentifier()],
        )


def _repairs(edit: Edit, code: CodeUnderTest, screen: Screen, quick: list[CheckFunction]) -> bool:
    trace = screen.trace
    trace.effort += _EFFORT_PER_EDIT
    screen.replace(edit.applied_to(code.reading))
    if not code.reading.program.homes.items() <= screen.reading.program.homes.items():
        return False  # it only hands the task to another file
    trace.is_on = True
    if not screen.passes(quick[:1]):
        return False
    trace.is_on = False
    trace.effort += _EFFORT_PER_NEAR_MISS
    if not screen.passes(quick):
        return False
    with closing(WithStandIns(code, screen.reading, screen.part, screen.stand_ins)) as fresh:
        is_confirmed = fresh.passes(code.checker.checks_of(quick[0].task))
        # To make a harmful statement crash is not to mend it.
        is_confirmed &= len(fresh.history.skipped) <= len(code.history.skipped)
    trace.effort += 0 if is_confirmed else EFFORT_PER_PROCESS
    return is_confirmed

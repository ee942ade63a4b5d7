"""Trying edits, the likeliest first, until one makes every check of the task pass.

An edit is first screened: it is loaded into a process that is kept for the purpose, and the checks
stop at their first failure. One that gets through is confirmed in fresh processes.
"""

import ast
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from math import inf
from typing import Any

import msgspec

from bayeslab.engine.checking.checker import CodeUnderTest, Memory
from bayeslab.engine.checking.suite import CheckFunction
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.cells import Unreadable
from bayeslab.engine.reading.readings import Reading
from bayeslab.engine.running.protocol import Reply, Stopped
from bayeslab.engine.running.session import Session, handler_for
from bayeslab.fairness.slips import tracing
from bayeslab.fairness.slips.edit import Edit
from bayeslab.fairness.slips.evidence import Evidence
from bayeslab.fairness.slips.ranking import likeliest_edits
from bayeslab.fairness.stand_in_proxy import StandIn
from bayeslab.fairness.stand_ins import WithStandIns

# Effort is counted, never timed, so that a busy machine finds the same slips. A unit is about 1 ms.
EFFORT_PER_PART = 900
LEAST_EFFORT = 80  # for a task whose turn comes when the rest is spent
_EFFORT_PER_EDIT, _EFFORT_PER_CALL, _EFFORT_PER_LINE = 3.0, 0.8, 0.0005
_EFFORT_PER_NEAR_MISS = 10  # an edit that passes the first check
_EFFORT_PER_PROCESS = 200  # that was stopped, or that confirmed nothing

_LINES_BEFORE_A_HANG = 20_000  # in one call, unless the code as handed in ran more
_MOST_SECONDS = 8  # the count cannot see a slow top-level statement, which every edit runs again
_SMALL_INPUT_BYTES = 2000
_CALL_SECONDS = 1  # for a hang that no line shows, such as 10 ** 10 ** 10


@dataclass
class _Trace:
    effort: float = 0
    line_limit: int = _LINES_BEFORE_A_HANG
    most_lines: int = 0  # in one call
    lines: list[set[tuple[str, int]]] = field(default_factory=list)  # of each call
    kinds: dict[str, str] = field(default_factory=dict)
    attributes: list[str] = field(default_factory=list)
    in_detail: bool = True
    is_on: bool = True  # only for the first check: few edits get past it, and others may be long

    def add(self, *report: Any) -> None:
        shape = tuple[int, list[tuple[str, int]], dict[str, str], list[str]]
        count, lines, kinds, self.attributes = msgspec.convert(report, shape)
        self.effort += max(count, 0) * _EFFORT_PER_LINE
        self.most_lines = max(self.most_lines, count)
        self.lines.append(set(lines))
        self.kinds |= kinds


class _TracedSession(Session):
    trace: _Trace

    def ask(self, label: str, function: Callable[..., Reply], argument: object) -> Reply:
        self.trace.effort += _EFFORT_PER_CALL
        self.history.hung.clear()  # another edit's hang says nothing of this one
        try:
            if not self.trace.is_on:
                return super().ask(label, function, argument)
            request = function, argument, self.trace.line_limit, self.trace.in_detail
            return super().ask(label, tracing.traced, request)
        except Stopped:
            self.trace.effort += _EFFORT_PER_PROCESS
            raise

    def check_seconds(self, *, slow: bool) -> float:
        return min(_CALL_SECONDS, self.account.limits.check_seconds)


class _Screen(WithStandIns):
    session_type = _TracedSession
    stop_at_first_failure = True
    trace: _Trace

    def new_session(self, *, hidden: bool) -> Session:
        session = super().new_session(hidden=hidden)
        assert isinstance(session, _TracedSession)
        session.trace = self.trace
        session.handlers[tracing.REPORT] = handler_for(self.trace.add)
        return session

    def forbidden(self, part: str) -> list[str]:
        return []  # looking for those would take the tracer's place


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
    ) -> tuple[Edit, CodeUnderTest] | None:
        """The edit, and the code with that edit made. `failed` are checks of one task."""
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
        if self.effort_left[part] == -inf:
            return None
        allowed = max(self.effort_left[part], LEAST_EFFORT)
        checks = [*quick, *code.checker.checks_of(task)]
        question = [check.fingerprint for check in checks], passed_tasks, allowed
        search = partial(self._search, code, stand_ins, quick, passed_tasks, allowed)
        edit, effort = code.memory.recall(code, question, tuple[Edit | None, float], search)
        self.effort_left[part] -= effort
        if not edit:
            return None
        return edit, WithStandIns(code, _edited(code.reading, edit), part, stand_ins)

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
        with closing(_Screen(code, code.reading, quick[0].part, stand_ins)) as screen:
            screen.memory, screen.trace = Memory(), _Trace()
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
        self, screen: _Screen, code: CodeUnderTest, check: CheckFunction, passed_tasks: list[str]
    ) -> Evidence:
        """Run the first failed check once more, to see which lines it runs."""
        trace = screen.trace
        failure = code.attempt(check).failures[0]
        did_hang = failure.status == "timeout" or "memory" in failure.headline
        trace.line_limit *= 1 if did_hang else 50
        screen.attempt(check)
        trace.in_detail = False
        trace.line_limit = max(_LINES_BEFORE_A_HANG, 0 if did_hang else 5 * trace.most_lines)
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


def _repairs(edit: Edit, code: CodeUnderTest, screen: _Screen, quick: list[CheckFunction]) -> bool:
    trace = screen.trace
    trace.effort += _EFFORT_PER_EDIT
    screen.replace(_edited(code.reading, edit))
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
    trace.effort += 0 if is_confirmed else _EFFORT_PER_PROCESS
    return is_confirmed


def _edited(reading: Reading, edit: Edit) -> Reading:
    return Reading(reading.code.edited(edit.path, edit.origin, edit.edited), reading.is_whole)

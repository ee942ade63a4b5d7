"""Trying many edits quickly: checks stop at their first failure, and the effort is counted."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import msgspec

from bayeslab.engine.checking.checker import CodeUnderTest, Memory
from bayeslab.engine.reading.readings import Reading
from bayeslab.engine.running.history import Account
from bayeslab.engine.running.protocol import Program, Reply, Stopped
from bayeslab.engine.running.session import Session, handler_for
from bayeslab.fairness.slips import tracing
from bayeslab.fairness.stand_in_proxy import StandIn
from bayeslab.fairness.stand_ins import WithStandIns

# Effort is counted, never timed, so that a busy machine finds the same slips. A unit is about 1 ms.
EFFORT_PER_PROCESS = 200  # that was stopped, or that confirmed nothing
_EFFORT_PER_CALL = 0.8
_EFFORT_PER_LINE = 0.0005
LINES_BEFORE_A_HANG = 20_000  # in one call, unless the code as handed in ran more
_CALL_SECONDS = 1  # for a hang that no line shows, such as 10 ** 10 ** 10


@dataclass
class Trace:
    """What the screening has cost, and which lines ran."""

    effort: float = 0
    line_limit: int = LINES_BEFORE_A_HANG
    most_lines: int = 0  # in one call
    lines: list[set[tuple[str, int]]] = field(default_factory=list)  # of each call
    kinds: dict[str, str] = field(default_factory=dict)
    attributes: list[str] = field(default_factory=list)
    in_detail: bool = True
    is_on: bool = True  # only for the first check: few edits get past it, and others may be long

    def add(self, *report: Any) -> None:
        shape = tuple[int, list[tuple[str, int]], dict[str, str], list[str]]
        count, lines, kinds, self.attributes = msgspec.convert(report, shape)
        self.effort += _EFFORT_PER_CALL + max(count, 0) * _EFFORT_PER_LINE
        self.most_lines = max(self.most_lines, count)
        self.lines.append(set(lines))
        self.kinds |= kinds


class _TracedSession(Session):
    def __init__(self, program: Program, account: Account, trace: Trace) -> None:
        super().__init__(program, account)
        self.trace = trace
        self.handlers[tracing.REPORT] = handler_for(trace.add)

    def ask(self, label: str, function: Callable[..., Reply], argument: object) -> Reply:
        try:
            if not self.trace.is_on:
                return super().ask(label, function, argument)
            request = function, argument, self.trace.line_limit, self.trace.in_detail
            return super().ask(label, tracing.traced, request)
        except Stopped:
            self.trace.effort += EFFORT_PER_PROCESS
            raise

    def check_seconds(self, *, slow: bool) -> float:
        return min(_CALL_SECONDS, self.account.limits.check_seconds)


class Screen(WithStandIns):
    """Takes one edit after another in the same processes, and remembers none of them."""

    stop_at_first_failure = True

    def __init__(
        self, code: CodeUnderTest, part: str, stand_ins: tuple[StandIn, ...], account: Account
    ) -> None:
        super().__init__(code, code.reading, part, stand_ins, account)
        self.memory = Memory()
        self.trace = Trace()
        self._hung = dict.fromkeys(code.history.hung, 1)
        self.replace(code.reading)

    def replace(self, reading: Reading) -> None:
        super().replace(reading)
        self.history.hung |= self._hung  # most edits leave a loop as endless as it was

    def new_session(self, *, hidden: bool) -> Session:
        session = _TracedSession(self.reading.program, self.account, self.trace)
        return self.with_proxies(session, hidden=hidden)

    def forbidden(self, part: str) -> list[str]:
        return []  # looking for those would take the tracer's place

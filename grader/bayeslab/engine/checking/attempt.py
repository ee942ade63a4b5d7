"""What happened in one check: its failures, and the calls that led to each."""

import re
from collections import deque
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from bayeslab.engine.checking.difference import TOLERANCE, difference, show
from bayeslab.engine.result import Status
from bayeslab.engine.running import wire
from bayeslab.engine.running.protocol import Call, Raised
from bayeslab.engine.text import printable

CALLS_SHOWN = 8
_RESIDUE = 1e-9  # two spellings of one bug leave different rounding errors around 0


@dataclass
class Failure(Exception):
    """Why a check failed: as a message for a person, and as a symptom to match mistakes by."""

    status: Status
    headline: str
    symptom: list[Any]
    facts: dict[str, str] = field(default_factory=dict)  # input, expected, got and the like
    final: bool = False  # the check cannot go on
    place: tuple[str, int] | None = None  # the student's own line
    died: bool = False  # its process is gone, which may not be the student's doing
    input_size: int = 0  # of a check's failures, the one with the smallest input is shown
    calls: tuple[int, ...] = ()  # which of the check's calls led to it, for a debugger's stops

    @property
    def message(self) -> str:
        lines = [self.headline] if self.headline else []
        for name, text in self.facts.items():
            if text.strip():
                lines.append(f"{name + ':':<9} " + text.strip("\n").replace("\n", "\n" + " " * 10))
        return printable("\n".join(lines))


def from_exception(label: str, raised: Raised, printed: str) -> Failure:
    kind, text = raised.kind[:100], raised.text[:500]
    if kind == "NotImplementedError":
        return Failure(
            "unwritten",
            f"{label} reaches a stub: {text}".removesuffix(": "),
            ["unwritten"],
            final=True,
        )
    line = f"{raised.origin[:200]}, line {raised.line}: {raised.source[:200]}"
    facts = {"raised at": line if raised.line else "", "printed": printed[:300]}
    # Only the first words: the rest of a message differs between versions of Python.
    symptom = ["raised", kind, re.findall(r"[^\W\d]+", text)[:3]]
    headline = f"{label} raised {kind}{': ' if text else ''}{text}"
    return Failure("error", headline, symptom, facts, place=(raised.origin, raised.line))


@dataclass
class Attempt:
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    leaderboard: dict[str, float] = field(default_factory=dict)
    stand_ins: list[str] = field(default_factory=list)  # the solution's functions that were called
    packed_symptoms: list[bytes] = field(default_factory=list)  # a wrong result can be large
    recorded: list[Any] = field(default_factory=list)  # the solution's values, in its own attempt
    # Each method whose own result was found right, with a hash of that result.
    right_answers: set[tuple[str, int]] = field(default_factory=set)

    def fail(self, failure: Failure) -> None:
        self.packed_symptoms.append(wire.encode(failure.symptom))
        self.failures.append(replace(failure, symptom=[]))

    def succeed(self) -> None:
        self.packed_symptoms.append(wire.encode(None))

    def symptoms(self) -> list[Any]:
        """For each comparison, None or what went wrong."""
        return [wire.decode(symptom) for symptom in self.packed_symptoms]

    def goes_like(self, symptoms: list[Any]) -> bool:
        """Whether it passes and fails as another attempt did, with the same wrong values."""
        return not difference(symptoms, self.symptoms(), TOLERANCE, _RESIDUE)

    @property
    def smallest_failure(self) -> Failure | None:
        return min(self.failures, key=lambda failure: failure.input_size, default=None)

    @property
    def message(self) -> str:
        failure = self.smallest_failure
        return "\n".join([*([failure.message] if failure else []), *map(printable, self.notes)])


class _ShownCall(NamedTuple):
    call: Call | str  # or a line of a docstring's example
    made: int | None = None  # the number of the new object that it returned


class Transcript:
    """The calls that led to a result, as a student could type them."""

    def __init__(self) -> None:
        self._entries: deque[_ShownCall] = deque(maxlen=CALLS_SHOWN)

    def add(self, call: Call | str) -> None:
        self._entries.append(_ShownCall(call))

    def last_made(self, number: int) -> None:
        self._entries[-1] = self._entries[-1]._replace(made=number)

    def clear(self) -> None:
        self._entries.clear()

    def input_size(self) -> int:
        """Of the whole arguments, since a long list is cut short where it is shown."""
        calls = (entry.call for entry in self._entries)
        return sum(len(c if isinstance(c, str) else wire.encode([c.args, c.kwargs])) for c in calls)

    def __len__(self) -> int:
        return len(self._entries)

    def __str__(self) -> str:
        variables: dict[int, str] = {}  # for the objects: model, model2 and so on
        return "\n".join(_line(entry, variables) for entry in self._entries)


def _line(entry: _ShownCall, variables: dict[int, str]) -> str:
    call = entry.call
    if isinstance(call, str):
        return call
    named = (f"{key}={show(value)}" for key, value in call.kwargs.items())
    text = f"{call.target.name}({', '.join([*map(show, call.args), *named])})"
    if call.target.owner is not None:
        owner = variables.get(call.target.owner, "model")
        text = f"{owner}.{text}" if call.target.name else owner + text
    if call.typed:
        text += f"  # with {show(call.typed.splitlines())} left to type"
    if entry.made is not None:
        noun = "model" if call.keep_result else "result"
        earlier = sum(variable.startswith(noun) for variable in variables.values())
        variables[entry.made] = f"{noun}{earlier + 1 if earlier else ''}"
        return f"{variables[entry.made]} = {text}"
    return text

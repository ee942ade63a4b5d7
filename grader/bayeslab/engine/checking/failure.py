"""Why a check failed: as a message for a person, and as a symptom to match mistakes by."""

import re
from dataclasses import dataclass, field
from typing import Any

from bayeslab.engine.result import Status
from bayeslab.engine.running.protocol import Raised
from bayeslab.engine.text import printable


@dataclass
class Failure(Exception):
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
        return Failure("unwritten", f"{label} reaches a stub: {text}", ["unwritten"], final=True)
    line = f"{raised.origin[:200]}, line {raised.line}: {raised.source[:200]}"
    facts = {"raised at": line if raised.line else "", "printed": printed[:300]}
    # Only the first words: the rest of a message differs between versions of Python.
    symptom = ["raised", kind, re.findall(r"[^\W\d]+", text)[:3]]
    headline = f"{label} raised {kind}{': ' if text else ''}{text}"
    return Failure("error", headline, symptom, facts, place=(raised.origin, raised.line))

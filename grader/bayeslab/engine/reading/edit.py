"""One small change to the text of a cell."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bayeslab.engine.reading.modules import Statement
from bayeslab.engine.text import printable


@dataclass(frozen=True)
class Edit:
    path: str
    origin: str  # the cell
    source: str  # the cell's text before the edit
    start: int
    end: int
    new: str  # takes the place of source[start:end]
    kind: str  # what the student did, such as "a wrong operator"
    weight: float  # how often students do that, beside other kinds
    blamed_line: int | None = None  # where that is not the edit's own, as for a missing import

    @property
    def old(self) -> str:
        return self.source[self.start : self.end]

    @property
    def edited(self) -> str:
        return self.source[: self.start] + self.new + self.source[self.end :]

    @property
    def line(self) -> int:
        return self.blamed_line or self.lines[0]

    @cached_property
    def lines(self) -> range:
        """Those that it changes."""
        first = self.source.count("\n", 0, self.start) + 1
        return range(first, first + self.old.count("\n") + 1)

    @property
    def whole_lines(self) -> tuple[list[str], list[str]]:
        """Those that it changes, before and after."""
        head = self.source[self.source.rfind("\n", 0, self.start) + 1 : self.start]
        end = self.source.find("\n", self.end)
        tail = self.source[self.end : None if end < 0 else end]
        return (head + self.old + tail).split("\n"), (head + self.new + tail).split("\n")

    @property
    def diff(self) -> str:
        lines = difflib.unified_diff(self.source.split("\n"), self.edited.split("\n"), n=0)
        changed = [line for line in list(lines)[2:] if not line.startswith("@@")]
        return printable("\n".join(f"{line[0]} {line[1:200]}" for line in changed[:12]))

    def line_before(self, earlier: Sequence["Edit"]) -> int:
        """Its line as it was handed in: an earlier edit may have added a line above it."""
        line = self.line
        for edit in reversed(earlier):
            if edit.origin == self.origin and edit.lines[0] < line:
                line -= edit.new.count("\n") - edit.old.count("\n")
        return line

    def is_in(self, statement: Statement) -> bool:
        first, last = statement.node.lineno, statement.node.end_lineno or 0
        return statement.origin == self.origin and first <= self.line <= last

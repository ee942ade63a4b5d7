"""Leaving out of a long file what no edit concerns, so that trying an edit costs what it does in a
short one. An edit that passes is then confirmed in the file as it is.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, replace

from bayeslab.engine.reading.edit import Edit
from bayeslab.engine.reading.modules import Module, Statement, parse_module
from bayeslab.engine.reading.names import reachable
from bayeslab.engine.reading.reading import Reading, needs

LONG_FILE_CHARACTERS = 20_000


@dataclass
class Abridged:
    reading: Reading
    # By cell, where each cut ends in the full text, and how much has been cut up to there.
    _cuts: dict[str, list[tuple[int, int]]]

    @classmethod
    def of(cls, reading: Reading, edits: list[Edit]) -> "Abridged":
        modules, cuts = dict(reading.modules), {}
        for path, module in reading.modules.items():
            if size_of(module) > LONG_FILE_CHARACTERS:
                unconcerned = _unconcerned(reading, module, edits)
                cells = []
                for cell in (cell for cell in module.cells if cell.is_code):
                    source, cuts[cell.origin] = _without_lines(
                        cell.source, unconcerned[cell.origin]
                    )
                    if source.strip() or any(edit.origin == cell.origin for edit in edits):
                        cells.append(cell._replace(source=source))
                modules[path] = parse_module(path, cells or module.cells[:1], reading.starter)
        return cls(replace(reading, modules=modules), cuts)

    def edited(self, edit: Edit) -> Reading:
        if cuts := self._cuts.get(edit.origin):
            _, gone = cuts[bisect_right(cuts, edit.start, key=lambda cut: cut[0]) - 1]
            source = self.reading.sources[edit.origin]
            edit = replace(edit, source=source, start=edit.start - gone, end=edit.end - gone)
        return self.reading.edited(edit)


def size_of(module: Module) -> int:
    return sum(len(cell.source) for cell in module.cells if cell.is_code)


def _unconcerned(reading: Reading, module: Module, edits: list[Edit]) -> dict[str, set[int]]:
    """By cell, the lines of the statements that do not run, and that no edit touches or names."""
    touched = {(edit.origin, line) for edit in edits for line in edit.lines}
    words = {word for edit in edits for word in re.findall(r"\w+", edit.new)}
    concerned = [s for s in reading.statements if s.path == module.path]
    concerned += [s for word in words for s in module.look_up(word)]
    # One that is indented lies in a main block, which must not be left empty.
    concerned += [
        s
        for s in module.statements
        if s.node.col_offset or any((s.origin, line) in touched for line in _lines(s))
    ]
    kept = reachable(concerned, lambda statement: needs(statement, module))
    lines: dict[str, set[int]] = defaultdict(set)
    for statement in module.statements:
        lines[statement.origin].update(_lines(statement))
    for statement in kept:
        lines[statement.origin].difference_update(_lines(statement))
    return lines


def _lines(statement: Statement) -> range:
    node = statement.node
    first = [*getattr(node, "decorator_list", []), node][0]
    return range(first.lineno, (node.end_lineno or 0) + 1)


def _without_lines(source: str, numbers: set[int]) -> tuple[str, list[tuple[int, int]]]:
    """The blank lines after a line that is cut go with it."""
    kept, cuts, position, is_cut = [], [(0, 0)], 0, False
    for number, line in enumerate(source.split("\n"), 1):
        position += len(line) + 1
        if is_cut := number in numbers or (is_cut and not line and position <= len(source)):
            cuts.append((position, cuts[-1][1] + len(line) + 1))
        else:
            kept.append(line)
    return "\n".join(kept), cuts

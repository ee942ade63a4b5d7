"""Edits of a line that does not parse. Only those that make it parse are worth running."""

import keyword
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import accumulate

from bayeslab.engine.reading import remarks
from bayeslab.engine.reading.cells import Cell
from bayeslab.engine.reading.edit import Edit
from bayeslab.engine.reading.syntax import CONFLICT
from bayeslab.engine.repairs.slips.evidence import TOKEN, Evidence

MAX_TOKENS = 60  # of one line
_MEANT = {
    "=": ["==", ":"],
    "==": ["="],
    "=>": [">="],
    "=<": ["<="],
    "&&": ["and"],
    "||": ["or"],
    "!": ["not "],
    "++": [" += 1"],
    ";": [":"],
    ",": [":"],
    ":": [",", "="],
    ")": ["]", "}"],
    "]": [")", "}"],
    "}": [")", "]"],
}
_MISSING = {
    ":": "colon",
    ",": "comma",
    " in ": "keyword",
    **dict.fromkeys("=*", "operator"),
    **dict.fromkeys(")]}([", "bracket"),
    **dict.fromkeys("\"'", "quotation mark"),
    "+": "operator",
}
_DEFINITION = re.compile(r"([ \t]*)(def|class)\b")

Change = tuple[int, int, str, str, float]  # start and end in a line, new text, kind and weight


def edits(evidence: Evidence) -> Iterator[Edit]:
    reading = evidence.reading
    errors = remarks.syntax_errors(reading)
    errors.sort(key=lambda error: not remarks.is_graded_code(reading, *error[1:]))
    for path, cell, broken in errors[:3]:
        yield from _conflict_sides(path, cell)
        yield from _edits_near(path, cell, broken.line)
        # Python complains only at the next method, whose indent then fits nothing.
        for method in re.finditer(r"(?m)^(?=def \w+\(self\b)", cell.source):
            yield Edit(path, cell.origin, cell.source, *method.span(), "    ", "a wrong indent", 9)


def _conflict_sides(path: str, cell: Cell) -> Iterator[Edit]:
    for conflict in CONFLICT.finditer(cell.source):
        for side in conflict.groups():
            padding = conflict[0].count("\n") - side.count("\n") - 1  # so that no line moves
            kept = "\n" + side + "\n" * padding
            yield Edit(
                path, cell.origin, cell.source, *conflict.span(), kept, "a merge conflict", 9
            )


def _edits_near(path: str, cell: Cell, error_line: int) -> Iterator[Edit]:
    """Python often notices only on the next line, and names the `if` above a missing indent."""
    lines = cell.source.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    written = [i for i, line in enumerate(lines) if line.strip()]
    upwards = [i for i in reversed(written) if i < error_line]
    below = [i for i in written if i >= error_line]
    for distance, i in enumerate([*upwards[:2], *below[:1]]):
        for start, end, new, kind, weight in _changes(lines, i):
            if _parses(lines, i, lines[i][:start] + new + lines[i][end:]):
                span, weight = (starts[i] + start, starts[i] + end), 9 * weight / (1 + distance)
                yield Edit(path, cell.origin, cell.source, *span, new, kind, weight)


def _changes(lines: list[str], number: int) -> Iterator[Change]:
    line = lines[number]
    margin = len(line) - len(line.lstrip())
    near = lines[max(0, number - 30) : number + 3]
    margins = {other[: len(other) - len(other.lstrip())] for other in near if other.strip()}
    for other in sorted({*margins, *(f"{each}    " for each in margins)} - {line[:margin]}):
        yield 0, margin, other, "a wrong indent", 1 / (1 + abs(len(other) - margin) / 8)
    found = [token for token in TOKEN.finditer(line) if token[0][0] != "#"][:MAX_TOKENS]
    if wrong := re.search(r"\belse +if\b", line):
        yield *wrong.span(), "elif", "a misspelt keyword", 2
    if python_2 := re.match(r"\s*print (.*)", line):
        yield margin, len(line), f"print({python_2[1]})", "a missing bracket", 2
    for place, token in enumerate(found):
        for meant in _MEANT.get(token[0], []):
            yield *token.span(), meant, "a wrong operator", 1
        if token[0].isalpha() and not keyword.iskeyword(token[0]):
            for meant in get_close_matches(token[0].lower(), keyword.kwlist, 1, 0.65):
                yield *token.span(), meant, "a misspelt keyword", 1
        yield *token.span(), "", "a stray character", 0.5
        for new, what in _MISSING.items():
            weight = 2 if token is found[-1] else 0.2 + 0.3 * place / len(found)
            yield token.end(), token.end(), new, f"a missing {what}", weight


def _parses(lines: list[str], number: int, changed: str) -> bool:
    """Whether the function around a line parses once the line is changed."""
    lines = [*lines[:number], changed, *lines[number + 1 :]]
    above = (i for i in range(number, -1, -1) if _DEFINITION.match(lines[i]))
    first = next(above, number)
    if not lines[number][:1].isspace():
        first = number
    margin = len(lines[first]) - len(lines[first].lstrip())
    ends = (
        i for i in range(number + 1, len(lines)) if re.match(rf"[ \t]{{0,{margin}}}[\w@]", lines[i])
    )
    text = "\n".join(lines[first : next(ends, len(lines))])
    try:
        compile(f"if 1:\n{text}" if margin else text, "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True

"""Undoing Colab's export to a script.

It comments out each line that starts with %, and the whole of a %% cell:

    # Commented out IPython magic to ensure Python compatibility.
    # %%time
    # def graded(tokens): ...
"""

import re

from bayeslab.engine.reading.magics import RUN_THEIR_BODY

_NOTICE = "# Commented out IPython magic"
_CELL = re.compile(rf"^{_NOTICE}.*\n(?P<head># %%(?P<magic>\w+).*\n)(?P<body>(?:#.*\n?)*)", re.M)
_LINE = re.compile(r"^# ([ \t]*%(?!%).*)", re.M)
_MAGIC_WITH_AN_EFFECT = re.compile(r"\s*%(time|run|cd|env|aimport|pylab)\b")


def before_export(source: str) -> str:
    """Bring back the code that was commented out. Every line keeps its number."""
    if _NOTICE not in source:
        return source
    return _LINE.sub(_restored_line, _CELL.sub(_restored_cell, source))


def magic_cells(source: str) -> list[str]:
    """The %% cells of a script, as they were in the notebook."""
    return [_uncommented(cell["head"] + cell["body"]) for cell in _CELL.finditer(source)]


def _restored_cell(cell: re.Match[str]) -> str:
    if cell["magic"] in RUN_THEIR_BODY:
        return "\n\n" + _uncommented(cell["body"])
    return "\n" * cell[0].count("\n")


def _restored_line(line: re.Match[str]) -> str:
    """In open brackets, `%` is an operator. Elsewhere "# % of all" is a real comment."""
    paragraph = line.string[: line.start()].rpartition("\n\n")[2]
    above = re.sub("#.*", "", paragraph)
    open_brackets = sum(map(above.count, "([{")) - sum(map(above.count, ")]}"))
    is_continuation = open_brackets > 0 or above.endswith("\\\n")
    return line[1] if is_continuation or _MAGIC_WITH_AN_EFFECT.match(line[1]) else line[0]


def _uncommented(lines: str) -> str:
    return re.sub(r"(?m)^# ?", "", lines)

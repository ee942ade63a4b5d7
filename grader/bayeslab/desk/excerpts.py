"""The few lines of a submission that a marker needs, to see how it fails one task."""

import re

from bayeslab.classroom.grades.graded_class import GradedClass
from bayeslab.reports.markup import coloured_lines

_DOCSTRING = re.compile(r'(?ms)^ +r?""".*?"""')


def excerpt(graded: GradedClass, key: str, task: str) -> dict[str, dict[int, str]]:
    """The lines round the task's slip, or else its definitions without their docstrings."""
    result = graded.stored_result(key).result
    names = "|".join(map(re.escape, graded.kit.tasks[task].names))
    # A line that defines one of the names, and the indented or empty lines after it.
    definition = re.compile(
        rf"(?m)^(?:(?:def|class) +)?(?:{names})\b *[(:=].*(?:\n(?:[ \t)].*|$))*"
    )
    wanted: dict[str, set[int]] = {}
    for file, source in result.code.items():
        docstrings = {n for text in _DOCSTRING.finditer(source) for n in _line_numbers(text)}
        if lines := {n for found in definition.finditer(source) for n in _line_numbers(found)}:
            wanted[file] = lines - docstrings
    for slip in result.slips:
        if slip.tasks[:1] == [task] and slip.file in result.code:
            wanted = {slip.file: set(range(slip.line - 4, slip.line + 5))}
    shown = {}
    for file, lines in wanted.items():
        coloured = enumerate(coloured_lines(result.code[file]), 1)
        shown[file] = {n: line for n, line in coloured if n in lines and line.strip()}
    return shown


def _line_numbers(match: re.Match[str]) -> range:
    first = match.string.count("\n", 0, match.start()) + 1
    return range(first, first + match[0].count("\n") + 1)

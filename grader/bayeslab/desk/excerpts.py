"""The few lines of a submission that a marker needs, to see how it fails one task."""

import re

from bayeslab.classroom.graded_class import GradedClass
from bayeslab.classroom.report_files import markup_of

_DOCSTRING = re.compile(r'(?ms)^ +r?""".*?"""')


def excerpt(graded: GradedClass, key: str, task: str) -> dict[str, dict[int, str]]:
    """The lines round the task's slip, or else its definitions without their docstrings."""
    result = graded.record(key).result
    coloured = markup_of(graded, key, result).code
    names = "|".join(map(re.escape, graded.kit.tasks[task].names))
    definition = re.compile(
        rf"(?m)^(?:(?:def|class) +)?(?:{names})\b *[(:=].*(?:\n(?:[ \t)].*|$))*"
    )
    wanted: dict[str, set[int]] = {}
    for file, source in result.code.items():
        docstrings = {n for text in _DOCSTRING.finditer(source) for n in _line_numbers(text)}
        if lines := {n for found in definition.finditer(source) for n in _line_numbers(found)}:
            wanted[file] = lines - docstrings
    for slip in result.slips:
        if slip.tasks[:1] == [task] and slip.file in coloured:
            wanted = {slip.file: set(range(slip.line - 4, slip.line + 5))}
    return {
        file: {n: line for n, line in enumerate(coloured[file], 1) if n in lines and line.strip()}
        for file, lines in wanted.items()
    }


def _line_numbers(match: re.Match[str]) -> range:
    first = match.string.count("\n", 0, match.start()) + 1
    return range(first, first + match[0].count("\n") + 1)

"""Putting scores into a gradebook, without a guess and without touching another's entry."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bayeslab.classroom.download import Download, HandIn
from bayeslab.classroom.gradebook import Column, Gradebook, Person
from bayeslab.classroom.matching import match
from bayeslab.tables import Row, number

_NO_GRADE = re.compile(r"-?|needs (grading|marking)|in progress", re.I)


class Grade(NamedTuple):
    work: HandIn
    score: float | None
    out_of: float
    withheld: str = "the grader broke"  # why there is no score


@dataclass
class Filled:
    data: bytes = b""
    files: dict[str, bytes] = field(default_factory=dict)  # what to write, by name
    entered: int = 0
    problems: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def fill(
    book: Gradebook,
    column: Column,
    download: Download,
    scores: dict[str, tuple[float | None, int]],
    ours: dict[str, list[float]],
    overwrite: bool,
) -> Filled:
    grades = [Grade(work, *scores[work.key]) for work in download.works]
    return fill_gradebook(book, column, grades, ours, overwrite)


def fill_gradebook(
    book: Gradebook,
    column: Column,
    grades: Sequence[Grade],
    ours: dict[str, list[float]],
    overwrite: bool,
) -> Filled:
    """`ours` has what earlier runs entered, and grows."""
    filled, points, mark = Filled(), book.points(column), book.decimal_mark
    matches = match(book, [grade.work for grade in grades])
    values: list[tuple[Row, str]] = []

    def enter(student: str, person: Person, value: float) -> None:
        cell = person.row.cell(column.place)
        old = number(cell, f"{book.table.path}, line {person.row.line}")
        earlier = ours.setdefault(_entry(book, column, person), [])
        if old is not None and old in earlier:
            del earlier[: earlier.index(old)]  # this one was uploaded, so those before are past
        if old != value and not _NO_GRADE.fullmatch(cell):
            change = f"{student} (has {cell}, graded {value:g})"
            if not (overwrite or old in earlier):
                filled.problems["Kept as someone entered it; --overwrite replaces it"].append(
                    change
                )
                return
            filled.problems["Replaced"].append(change)
        if old != value:
            values.append((person.row, f"{value:.2f}".replace(".", mark)))
            earlier[:] = [*(other for other in earlier if other != value), value]
        filled.entered += 1

    for work, score, most, withheld in grades:
        if not (people := matches.people.get(work.key)):
            filled.problems[matches.unmatched[work.key]].append(work.student)
        elif score is None:
            filled.problems[f"Not entered: {withheld}"].append(work.student)
        elif any(person.locked for person in people):
            filled.problems["Not entered: locked in the LMS"].append(work.student)
        else:
            value = round(score * points / most if points and most else score, 2)
            if book.lms == "moodle" and points and value > points:
                filled.problems["Cut to the maximum: Moodle takes no more"].append(work.student)
                value = points
            for person in people:
                enter(work.student, person, value)
    for person in matches.without_work:
        earlier = ours.get(_entry(book, column, person))
        # In an export from before the last upload, Canvas would take this blank to erase it.
        if book.lms == "canvas" and earlier and not person.row.cell(column.place):
            filled.problems["Not in this download: earlier grade entered again"].append(person.name)
            enter(person.name, person, earlier[-1])
        else:
            filled.problems["In the gradebook but not in the download"].append(person.name)
    filled.data = book.table.with_cells(column.place, values)
    filled.files = {"gradebook.csv": filled.data}
    return filled


def _entry(book: Gradebook, column: Column, person: Person) -> str:
    """Names a cell by ids where there are any, since columns and people get renamed."""
    column_id = re.search(r"[(|] *(\d+)\)?$", book.table.header.cells[column.place])
    known_as = person.own_id or " ".join(person.ids) or person.name
    return f"{column_id[1] if column_id else column.title}, {known_as}"

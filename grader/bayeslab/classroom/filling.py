"""Putting scores into a gradebook, without a guess and without touching another's entry."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from bayeslab.classroom.download import Download
from bayeslab.classroom.gradebook import Column, Gradebook, Person
from bayeslab.classroom.matching import Matcher
from bayeslab.tables import Row, number

_NO_GRADE = re.compile(r"-?|needs (grading|marking)|in progress", re.I)


@dataclass
class Filled:
    data: bytes = b""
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
    """`scores` and their maxima go by key. `ours` has what earlier runs entered, and grows."""
    filled, points, mark = Filled(), book.points(column), book.decimal_mark
    matcher = Matcher(book, download)
    matches = [(work, matcher.team(work), matcher.candidates(work)) for work in download.works]
    claims = Counter(person.row.line for _, team, people in matches for person in team or people)
    values: list[tuple[Row, str]] = []

    def enter(student: str, person: Person, value: float) -> None:
        cell = person.row.cell(column.place)
        old = number(cell, f"{book.table.path}, line {person.row.line}")
        entry = f"{book.table.header.cells[column.place]}, {person.name} {person.own_id}"
        earlier = ours.setdefault(entry, [])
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
            earlier += [] if value in earlier else [value]
        filled.entered += 1

    for work, team, people in matches:
        people, (score, most) = team or people, scores[work.key]
        if not people:
            filled.problems["In the download but not in the gradebook"].append(work.student)
        elif (people[1:] and not team) or any(claims[person.row.line] > 1 for person in people):
            filled.problems["Not entered: cannot be told from a namesake"].append(work.student)
        elif score is None:
            filled.problems["Not entered: the grader broke"].append(work.student)
        elif any(person.locked for person in people):
            filled.problems["Not entered: locked in the LMS"].append(work.student)
        else:
            for person in people:
                enter(
                    work.student,
                    person,
                    round(score * points / most if points and most else score, 2),
                )
    if absent := [person.name for person in book.people if not claims[person.row.line]]:
        filled.problems["In the gradebook but not in the download"] = absent
    filled.data = book.table.with_cells(column.place, values)
    return filled

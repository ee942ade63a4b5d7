"""Putting grades into a gradebook, without a guess and without touching a person's entry."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bayeslab.classroom.enrolment.gradebook import Gradebook
from bayeslab.classroom.enrolment.matching import match
from bayeslab.classroom.lms.base import Column
from bayeslab.classroom.lms.hand_in import HandIn
from bayeslab.classroom.lms.roster import RosterRow

# For each cell, the grades that runs have entered, oldest first. Any may have been uploaded, so
# an export that holds one is ours to replace. Those before an uploaded one are dropped.
EnteredGrades = dict[str, list[float]]


class GradeToEnter(NamedTuple):
    work: HandIn
    score: float | None
    out_of: float
    withheld: str = "the grader broke"  # why there is no score


class Filled(NamedTuple):
    data: bytes  # the file to upload
    entered: int
    problems: dict[str, list[str]]  # lists of students, by heading


def fill_gradebook(
    book: Gradebook,
    column: Column,
    grades: Sequence[GradeToEnter],
    ours: EnteredGrades,
    overwrite: bool,
) -> Filled:
    """`ours` has what earlier runs entered, and is brought up to date."""
    cells = _Cells(book, column, ours, overwrite)
    matches = match(book, [grade.work for grade in grades])
    for work, score, out_of, withheld in grades:
        if possible := matches.could_be.get(work.key):
            rows = "; ".join(f"{person.name}, line {person.row.line}" for person in possible)
            heading = "Not entered: a namesake or another id fits too"
            cells.problems[heading].append(f"{work.student} (could be {rows})")
        elif work.key not in matches.people:
            cells.problems["In the download but not in the gradebook"].append(work.student)
        elif score is None:
            cells.problems[f"Not entered: {withheld}"].append(work.student)
        else:
            value, team = cells.scaled(work, score, out_of), matches.people[work.key]
            for person in team:
                student = f"{person.name} of {work.student}" if len(team) > 1 else work.student
                cells.enter(student, person, value, work.late)
    for person in matches.without_work:
        cells.keep(person)
    others = book.lms.other_marks(book.table, column)
    data = book.table.edited(column.place, cells.values, without=others)
    return Filled(data, cells.entered, cells.problems)


class _Cells:
    """The column while it is being filled."""

    def __init__(
        self, book: Gradebook, column: Column, ours: EnteredGrades, overwrite: bool
    ) -> None:
        self.book, self.column, self.ours, self.overwrite = book, column, ours, overwrite
        self.points = book.points(column)
        self.values: dict[int, str] = {}  # by line
        self.entered = 0
        self.problems: dict[str, list[str]] = defaultdict(list)

    def scaled(self, work: HandIn, score: float, out_of: float) -> float:
        if not self.points or not out_of:
            return round(score, 2)
        value = round(score * self.points / out_of, 2)
        if value > self.points and not self.book.lms.takes_extra_credit:
            self.problems["Cut to the maximum: the LMS takes no more"].append(work.student)
            return self.points
        return value

    def enter(self, student: str, person: RosterRow, value: float, late: bool) -> None:
        lms, problems = self.book.lms, self.problems
        cell, found = person.row.cell(self.column.place), self.book.grade(person, self.column)
        change = f"{student} (has {cell}, graded {value:g})"
        earlier = self._earlier(person)
        if person.locked:
            problems["Not entered: locked in the LMS"].append(student)
            return
        if lms.is_excused(cell):
            problems["Kept as excused"].append(change)
            return
        if found is not None and found in earlier:
            del earlier[: earlier.index(found)]  # the LMS has this one, so none before it counts
            if found != value:
                problems["Replaced"].append(change)
        elif found is not None and lms.is_automatic(found, earlier, late, self.points or 0):
            problems["Replaced: it looks like the LMS's own mark for late work"].append(change)
            # Say we entered 18, and the LMS made it 16. Count the 16 as ours, so that a rerun on
            # this export replaces it too. It cannot have come from an entry below 16: drop those.
            earlier[:] = [found, *(other for other in earlier if other > found)]
        elif found != value and lms.grade_in(cell):
            if not self.overwrite:
                problems["Kept as someone entered it; --overwrite replaces it"].append(change)
                return
            problems["Replaced"].append(change)
        self.entered += 1
        if found != value or cell != lms.grade_in(cell):
            self.values[person.row.line] = f"{value:.2f}".replace(".", self.book.table.decimal_mark)
        if found != value or value in earlier:  # a person's grade that equals ours stays theirs
            earlier[:] = [*(other for other in earlier if other != value), value]

    def keep(self, person: RosterRow) -> None:
        """In an export from before the last upload, a blank would erase what that upload gave."""
        earlier = self._earlier(person)
        if self.book.lms.blank_erases and earlier and not person.row.cell(self.column.place):
            self.problems["Not in this download: earlier grade entered again"].append(person.name)
            self.enter(person.name, person, earlier[-1], late=False)
        else:
            self.problems["In the gradebook but not in the download"].append(person.name)

    def _earlier(self, person: RosterRow) -> list[float]:
        """A cell is named by ids where there are any, since columns and people get renamed."""
        return self.ours.setdefault(f"{self.column.id or self.column.title}, {person.identity}", [])

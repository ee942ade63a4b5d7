"""The instructor's exported gradebook: its students, and the one column to fill."""

from dataclasses import dataclass
from pathlib import Path

from bayeslab.classroom.lms import SYSTEMS
from bayeslab.classroom.lms.base import Column, Lms
from bayeslab.classroom.lms.roster import RosterRow
from bayeslab.engine.errors import UsageError
from bayeslab.tables import Row, Table, number, read_table, simplified


@dataclass
class Gradebook:
    table: Table
    lms: Lms
    columns: list[Column]
    people: list[RosterRow]

    def choose(self, wanted: str | None, title: str) -> Column:
        """By --column, or by the download's own title, or because there is no other."""
        usual = self.lms.usual_columns(self.table, self.columns)
        name = wanted or title
        choices = self._called(name) if name else usual
        if len(choices) != 1:
            listed = "; ".join(map(self._heading, choices or usual or self.columns))
            trouble = "several columns could hold the grade" if choices else "no such grade column"
            raise UsageError(
                f"{self.table.path}: {trouble}. Name one with --column: "
                + (listed or "add the assignment in the LMS, and export again")
            )
        for person in self.people:  # a doubtful cell stops the run now, before any grading
            self.grade(person, choices[0])
        return choices[0]

    def points(self, column: Column) -> float | None:
        """What the column is out of. None means that scores go in as they are."""
        return self.lms.points(self.table, column)

    def grade(self, person: RosterRow, column: Column) -> float | None:
        """The number in a person's cell, if it holds one."""
        where = f"{self.table.path}, line {person.row.line}, column {column.title}"
        grade = self.lms.grade_in(person.row.cell(column.place))
        return number(grade, where, self.table.decimal_mark)

    def _heading(self, column: Column) -> str:
        return self.table.header.cells[column.place]

    def _called(self, name: str) -> list[Column]:
        titles = [(column, (column.title, self._heading(column))) for column in self.columns]
        return (
            [column for column, known in titles if name in known]
            or [column for column, known in titles if simplified(name) in map(simplified, known)]
            or [column for column in self.columns if name == column.id]
        )


def read_gradebook(path: Path) -> Gradebook:
    if table := read_table(path, _is_header):
        for lms in SYSTEMS:
            if (columns := lms.columns(table)) is not None:
                return Gradebook(table, lms, columns, lms.people(table, columns))
    raise UsageError(
        f"{path} is no gradebook of Canvas, Moodle, Blackboard or Brightspace: no row of "
        "headings names the students (Student, ID, Identifier, Username or OrgDefinedId)"
    )


def _is_header(row: Row, below: list[Row]) -> bool:
    return any(lms.is_header(row, below) for lms in SYSTEMS)

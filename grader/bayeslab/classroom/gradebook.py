"""The instructor's exported gradebook: its students, and the one column to fill."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from bayeslab.engine.errors import UsageError
from bayeslab.tables import Row, Table, number, read_table, simplified

_IDS = (
    *("id", "sisuserid", "sisloginid", "integrationid", "username", "studentid", "orgdefinedid"),
    *("idnumber", "sid", "email", "emailaddress"),
)
_NAMES = ("student", "fullname", "name")
_PARTICIPANT = re.compile(r"[^\W\d][^\d,;|\t]*?(\d+)")  # Moodle's "Participant 7734", localised
_HEADINGS = {
    "canvas": re.compile(r"(?P<title>.+) \(\d+\)"),
    "blackboard": re.compile(r"(?P<title>.+?) *\[[^\]:]*: *(?P<points>[\d.,]+)[^\]]*\] *\| *\d+"),
    "brightspace": re.compile(
        r"(?P<title>.+?) Points Grade(?: *<.*?(?:MaxPoints: *(?P<points>[\d.,]+).*)?>)?", re.I
    ),
}


class Column(NamedTuple):
    place: int
    title: str
    points: str  # as written; empty if the file does not say


class Person(NamedTuple):
    row: Row
    name: str
    own_id: str  # the one that this LMS's downloads carry
    ids: list[str]  # those that other systems may know too
    group: str
    locked: bool
    submitted_at: datetime | None = None  # Moodle tells these here, and not in the download
    late: bool = False


@dataclass
class Gradebook:
    table: Table
    lms: str
    columns: list[Column]
    people: list[Person]

    def choose(self, wanted: str | None, title: str) -> Column:
        """By --column, or by the download's own title, or because there is no other."""
        headings = self.table.header.cells
        name = simplified(wanted or title)
        exact = [
            c for c in self.columns if name in (simplified(c.title), simplified(headings[c.place]))
        ]
        by_id = [c for c in self.columns if re.search(rf"[(|]{name}\)?$", headings[c.place])]
        if wanted:
            unlisted = [Column(i, h, "") for i, h in enumerate(headings) if simplified(h) == name]
            choices = exact or by_id or (unlisted if self.lms == "other" else [])
        else:
            choices = exact if title else self.columns
        if len(choices) != 1:
            listed = "; ".join(headings[column.place] for column in choices or self.columns)
            trouble = "several columns could hold the grade" if choices else "no such grade column"
            raise UsageError(
                f"{self.table.path}: {trouble}. Name one with --column: "
                + (listed or "add the assignment in the LMS, and export again")
            )
        return choices[0]

    def points(self, column: Column) -> float | None:
        """What the column is out of. None means that scores go in as they are."""
        if self.lms == "other":
            return None
        where = f"{self.table.path}, column {column.title}"
        if not (points := number(column.points, where)):
            raise UsageError(
                f"{where}: cannot tell how many points it is out of, from `{column.points}`. "
                "Use the export as it came, with its Points Possible or maximum grade"
                + ", or end the heading in <Numeric MaxPoints:N>"
                * (self.lms == "brightspace")
            )
        return points

    @property
    def decimal_mark(self) -> str:
        numbers = [column.points for column in self.columns]
        numbers += [cell for row in self.table.rows for cell in row.cells]
        marks = (re.fullmatch(r"\d+([.,])(\d{1,2}|\d{5})", text) for text in numbers)
        return next((mark[1] for mark in marks if mark), ",."[self.table.separator != ";"])


def read_gradebook(path: Path) -> Gradebook:
    if not (table := read_table(path, _is_header)):
        raise UsageError(
            f"{path} is no gradebook of Canvas, Moodle, Blackboard or Brightspace: no row of "
            "headings names the students (Student, ID, Identifier, Username or OrgDefinedId)"
        )
    lms, columns = _grade_columns(table)
    id_columns = [i for i, heading in enumerate(table.header.cells) if simplified(heading) in _IDS]
    if lms != "other":  # there, ID is the LMS's own number
        id_columns = [i for i in id_columns if i != table.column("id")]
    own = table.column({"canvas": "id"}.get(lms, "username"))
    full, changeable = table.column(*_NAMES), table.column("gradecanbechanged")
    first, last = table.column("firstname"), table.column("lastname", "surname")
    identifier, group = table.column("identifier"), table.column("group")
    if lms == "moodle" and identifier is None:  # in another language, places must do
        identifier, full, group = 0, 1, columns[0].place - 1
        if {row.cell(group) for row in table.rows} & {row.cell(full) for row in table.rows}:
            group = None  # these are people, such as markers
    people = []
    for row in table.rows:
        name = row.cell(full) or f"{row.cell(first)} {row.cell(last)}".strip()
        ids = [row.cell(i).lstrip("#'") for i in id_columns if row.cell(i)]
        own_id = row.cell(own).lstrip("#'")
        if lms == "moodle":
            participant = _PARTICIPANT.fullmatch(row.cell(identifier))
            own_id = participant[1] if participant else ""
        if ids or own_id or (name and lms == "other"):
            locked = simplified(row.cell(changeable)) == "no"
            people.append(
                Person(row, name or (ids or [own_id])[0], own_id, ids, row.cell(group), locked)
            )
    return Gradebook(table, lms, columns, people)


def _is_header(row: Row, below: list[Row]) -> bool:
    headings = set(map(simplified, row.cells))
    if len(headings) > 1 and headings.intersection([*_IDS, *_NAMES, "identifier"]):
        return not below or any(len(other.cells) > 1 for other in below)
    return sum(map(bool, row.cells)) > 4 and _are_participants(below[:3])


def _are_participants(rows: list[Row]) -> bool:
    return bool(rows) and all(_PARTICIPANT.fullmatch(row.cells[0]) for row in rows)


def _grade_columns(table: Table) -> tuple[str, list[Column]]:
    possible = (row for row in table.rows if "pointspossible" in map(simplified, row.cells))
    points_row = next(possible, Row(0, [], []))
    for lms, pattern in _HEADINGS.items():
        columns = [
            Column(i, match["title"], match.groupdict().get("points") or points_row.cell(i))
            for i, heading in enumerate(table.header.cells)
            if (match := pattern.fullmatch(heading))
        ]
        calculated = ("total", "weightedtotal")
        columns = [
            c
            for c in columns
            if simplified(c.title) not in calculated and "read only" not in c.points
        ]
        if columns and (lms != "canvas" or table.column("id") is not None):
            return lms, columns
    grade, most = table.column("grade", "score"), table.column("maximumgrade")
    if most is not None and grade is not None and table.rows:
        return "moodle", [Column(grade, table.header.cells[grade], table.rows[0].cell(most))]
    if _are_participants(table.rows) and grade is None:
        # In any language, the grade stands before the one number that every row shares.
        shared = [
            Column(i - 1, table.header.cell(i - 1), cell)
            for i, cell in enumerate(table.rows[0].cells)
            if re.fullmatch(r"\d+[.,]\d+", cell) and all(row.cell(i) == cell for row in table.rows)
        ]
        if shared:
            return "moodle", [c for c in shared if c.place + 2 not in [d.place + 1 for d in shared]]
    return "other", [] if grade is None else [Column(grade, table.header.cells[grade], "")]

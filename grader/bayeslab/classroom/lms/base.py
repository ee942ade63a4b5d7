"""What every LMS module answers. The answers given here are the usual ones."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from bayeslab.classroom.lms.hand_in import Download, HandIn, PathFacts
from bayeslab.classroom.lms.roster import Candidates, Roster, RosterRow
from bayeslab.engine.errors import UsageError
from bayeslab.engine.reading.entries import Entry
from bayeslab.tables import Row, Table, number, simplified

ID_HEADINGS = ("id", "username", "studentid", "idnumber", "sid", "email", "emailaddress")
NAME_HEADINGS = ("student", "fullname", "name")

StudentFiles = list[tuple[PathFacts, Entry]]  # of one student


class Contents(NamedTuple):
    """What a download was sorted from."""

    files: list[StudentFiles]  # of each work in turn
    others: list[Entry]  # those of nobody
    known_ids: Collection[str]  # the gradebook's


class Column(NamedTuple):
    place: int
    title: str
    points: str  # as written; empty if the file does not say
    id: str = ""  # the LMS's own, which outlasts a change of title


class Lms:
    name: str
    id_headings: tuple[str, ...] = ID_HEADINGS  # of the ids that other systems may know too
    own_id_heading = "username"
    ids_are_private = False  # whether the id in a file's name means nothing to other systems
    blank_erases = False  # whether uploading an empty cell removes a grade
    takes_extra_credit = True
    how_to_get_points = "Use the export as it came"

    # The download

    def label(self, path: str, known_ids: Collection[str]) -> PathFacts | None:
        """What a file's path says. `known_ids` settle a path that can be read in two ways."""
        raise NotImplementedError

    def owner(self, label: PathFacts) -> tuple[str, str]:
        """Files with the same owner are one work. A name can change between two attempts."""
        return (label.id, "") if label.id else ("", label.name)

    def could_have_made(self, labels: list[PathFacts]) -> bool:
        """Whether these paths are this LMS's, and do not merely look so."""
        return True

    def complete(self, download: Download, contents: Contents) -> None:
        """Add what no one path tells."""

    # Whose work it is

    def shared_ids(self, work: HandIn) -> list[str]:
        return work.ids[1:] if self.ids_are_private else work.ids

    def find(self, work: HandIn, roster: Roster) -> Candidates:
        if roster.lms == self.name:
            return self.find_in_own_gradebook(work, roster)
        return Candidates(roster.with_ids_or_name(self.shared_ids(work), work.name))

    def find_in_own_gradebook(self, work: HandIn, roster: Roster) -> Candidates:
        return Candidates(roster.with_own_id(work.ids[0]))

    # The gradebook

    def is_header(self, row: Row, below: list[Row]) -> bool:
        headings = set(map(simplified, row.cells))
        is_table = len(headings) > 1 and (not below or any(other.cells[1:] for other in below))
        return is_table and not headings.isdisjoint([*self.id_headings, *NAME_HEADINGS])

    def columns(self, table: Table) -> list[Column] | None:
        """Those that could take a grade, or None if the table is not this LMS's gradebook."""
        return None

    def usual_columns(self, table: Table, columns: list[Column]) -> list[Column]:
        """Those among which to choose when none is named."""
        return columns

    def people(self, table: Table, columns: list[Column]) -> list[RosterRow]:
        own_id = table.column(self.own_id_heading)
        everyone = named_rows(table, self.id_headings, own_id)
        return [person for person in everyone if person.own_id or person.ids]

    def points(self, table: Table, column: Column) -> float | None:
        """What the column is out of. None means that scores go in as they are."""
        where = f"{table.path}, column {column.title}"
        if points := number(column.points, where):
            return points
        raise UsageError(
            f"{where}: cannot tell how many points it is out of, from `{column.points}`. "
            f"{self.how_to_get_points}"
        )

    # Its cells

    def grade_in(self, cell: str) -> str:
        """A cell without what the LMS adds to it. Empty if it holds no grade."""
        return "" if cell == "-" else cell

    def is_excused(self, cell: str) -> bool:
        return bool(re.match(r"(?i)ex(cused|empt|empted)?\b", cell))

    def is_automatic(self, found: float, ours: Sequence[float], late: bool, points: float) -> bool:
        """Whether the LMS made this grade by itself, from nothing or from one of `ours`."""
        return False

    # The upload

    def other_marks(self, table: Table, column: Column) -> set[int]:
        """The other columns that an upload would apply, undoing all changes since the export."""
        return set()

    def upload_names(self, table: Table) -> list[str]:
        return ["gradebook.csv"]

    def feedback_file(self, work: HandIn, page: str, text: str) -> tuple[str, bytes]:
        """The name and content of a member of feedback.zip, for a work that has a route."""
        return f"{work.route}feedback.html", page.encode()


def named_rows(table: Table, id_headings: Collection[str], own_id: int | None) -> list[RosterRow]:
    """Each row as a person, also those that turn out to be none, such as a row of maxima."""
    headings = map(simplified, table.header.cells)
    id_columns = [place for place, heading in enumerate(headings) if heading in id_headings]
    full = table.column(*NAME_HEADINGS)
    first, last = table.column("firstname"), table.column("lastname", "surname")
    people = []
    for row in table.rows:
        # Brightspace puts # before an id, and a spreadsheet ', to keep its leading zeros.
        own, *ids = (row.cell(place).lstrip("#'") for place in (own_id, *id_columns))
        ids = [known for known in ids if known]
        name = row.cell(full) or f"{row.cell(first)} {row.cell(last)}".strip()
        an_id = ids[0] if ids else own
        people.append(RosterRow(row, name or an_id, own, ids))
    return people

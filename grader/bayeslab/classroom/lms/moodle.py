"""Moodle.

    Mira Veld_7734_assignsubmission_file/hw.py      name, participant number
    Mira Veld_7734_assignsubmission_file_hw.py      downloaded without folders
    Lab 3_12_assignsubmission_file/hw.py            a team, with the team's own number
    Default group_assignsubmission_file/hw.py       all who are in no team
    Lab 3-Mira Veld_7734_assignsubmission_file_/    a team in older versions: once per member

Read against github.com/moodle/moodle, under mod/assign: classes/downloader.php, gradingtable.php,
feedback/offline/locallib.php and feedback/file/importziplib.php.
"""

import html
import re
import unicodedata
from collections.abc import Collection
from datetime import datetime

from dateutil import parser as dates

from bayeslab.classroom.lms.base import Column, Lms, named_rows
from bayeslab.classroom.lms.hand_in import HandIn, PathFacts
from bayeslab.classroom.lms.names import words
from bayeslab.classroom.lms.roster import Candidates, Roster, RosterRow
from bayeslab.engine.errors import UsageError
from bayeslab.engine.text import printable
from bayeslab.tables import Row, Table, simplified

_PATH = re.compile(r"([^/]*?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_?/|_)(.*)")
_PARTICIPANT = re.compile(r"([^\W\d][^\d,;|\t]*?)(\d+)")  # "Participant 7734", in any language
_MAXIMUM = re.compile(r"\d+[.,]\d+")  # 20.00


class Moodle(Lms):
    name = "moodle"
    id_headings = ("username", "idnumber", "email", "emailaddress")
    ids_are_private = True
    takes_extra_credit = False  # it would skip the row
    how_to_get_points = "Use the worksheet as it came, with its column Maximum Grade"

    def label(self, path: str, known_ids: Collection[str]) -> PathFacts | None:
        if not (match := _PATH.fullmatch(path)):
            return None
        route = path[: match.start(3)] if match[2] else ""  # feedback goes by the number
        return PathFacts(match[1], match[2] or "", match[3], route=route)

    def find_in_own_gradebook(self, work: HandIn, roster: Roster) -> Candidates:
        """Teams and participants are numbered alike, so with teams the name must fit too."""
        numbered = roster.with_own_id(work.ids[0]) if work.ids else []
        members = roster.in_team(work.name)
        is_own_name = any(words(p.name) == words(work.name) and p not in members for p in numbered)
        if members and not is_own_name:
            teams = {person.teams[work.name] for person in members}  # Lab_1 is spelt as Lab 1 is
            return Candidates(members, one_team=len(teams) == 1)
        return Candidates([p for p in numbered if not p.teams or _is_called(p, work.name)])

    def is_header(self, row: Row, below: list[Row]) -> bool:
        if sum(map(bool, row.cells)) > 4 and (_are_participants(below[:3]) or _are_dated(below)):
            return True
        return len(row.cells) > 1 and "identifier" in map(simplified, row.cells)

    def columns(self, table: Table) -> list[Column] | None:
        _refuse_other_exports(table)
        grade, most = table.column("grade", "score"), table.column("maximumgrade")
        if grade is not None and (most is not None or _is_worksheet(table)) and table.rows:
            return [Column(grade, table.header.cells[grade], table.rows[0].cell(most))]
        if grade is not None or not _are_participants(table.rows):
            return None
        # In any language the grade stands before the maximum, a number that every row shares.
        shared = [place for place, cell in _shared(table) if _MAXIMUM.fullmatch(cell)]
        maxima = [place for place in shared if place + 1 not in shared]
        first = table.rows[0]
        return [Column(i - 1, table.header.cell(i - 1), first.cell(i)) for i in maxima] or None

    def people(self, table: Table, columns: list[Column]) -> list[RosterRow]:
        identifier, changeable = table.column("identifier"), table.column("gradecanbechanged")
        status, time = table.column("status"), table.column("lastmodifiedsubmission")
        name, team_columns = table.column("fullname"), [table.column("group")]
        if identifier is None:  # in another language, places must do
            identifier, grade = 0, columns[0].place
            name = 1 if grade > 2 else None  # blind marking leaves only the status between them
            team_columns = [place for place in (grade - 2, grade - 1) if place > 1]  # or a marker
        people = []
        for person in named_rows(table, self.id_headings, None):
            row = person.row
            if participant := _PARTICIPANT.fullmatch(row.cell(identifier)):
                teams = filter(None, map(row.cell, team_columns))
                people.append(
                    person._replace(
                        name=row.cell(name) or person.name or row.cell(identifier),
                        own_id=participant[2],
                        teams={spelt: team for team in teams for spelt in _in_a_path(team)},
                        locked=simplified(row.cell(changeable)) == "no",
                        submitted_at=_time(row.cell(time)),
                        late="late" in words(row.cell(status)),
                    )
                )
        return people


def _refuse_other_exports(table: Table) -> None:
    """Neither says how many points there are, so no score could be scaled."""
    if _has_scale(table):
        raise UsageError(
            f"{table.path}: this Moodle assignment is graded on a scale, which takes no numbers. "
            "Set its grade type to Point, and download the grading worksheet again"
        )
    has_items = any(re.search(r"\((Real|Percentage|Letter)\)$", h) for h in table.header.cells)
    is_dated = table.column("lastdownloadedfromthiscourse") is not None or _are_dated(table.rows)
    if has_items or is_dated:
        raise UsageError(
            f"{table.path} is Moodle's whole gradebook, which tells no maximum grade. Use the "
            "assignment's own grading worksheet: turn on Offline grading worksheet in its settings"
        )


def _has_scale(table: Table) -> bool:
    """In another language, each row lists the scale's steps in lines, and has no maximum."""
    if _is_worksheet(table):
        return table.column("scale") is not None
    cells = [cell for _, cell in _shared(table)] if _are_participants(table.rows) else []
    return any("\n" in cell for cell in cells) and not any(map(_MAXIMUM.fullmatch, cells))


def _is_worksheet(table: Table) -> bool:
    return table.column("identifier") is not None and _are_participants(table.rows)


def _are_participants(rows: list[Row]) -> bool:
    return bool(rows) and all(_PARTICIPANT.fullmatch(row.cells[0]) for row in rows)


def _are_dated(rows: list[Row]) -> bool:
    """In any language, each row of the whole gradebook ends in the Unix time of the export."""
    endings = {row.cells[-1] for row in rows}
    return len(rows) > 1 and len(endings) == 1 and bool(re.fullmatch(r"[12]\d{9}", endings.pop()))


def _shared(table: Table) -> list[tuple[int, str]]:
    """The cells that are the same in every row, with their places."""
    first = enumerate(table.rows[0].cells)
    return [(i, cell) for i, cell in first if all(row.cell(i) == cell for row in table.rows)]


def _in_a_path(team: str) -> set[str]:
    """What the download makes of a team's name. Some versions first turn & into &amp;."""
    spellings = (team, html.escape(team, quote=False))
    cleaned = (re.sub(r"""[&<>"`|':\\/]""", "", name).replace("_", " ") for name in spellings)
    return {" ".join(printable(unicodedata.normalize("NFC", name)).split()) for name in cleaned}


def _is_called(person: RosterRow, name: str) -> bool:
    """A username or a team may stand before the name. Blind marking has only "Participant"."""
    names = [*_in_a_path(person.name), _PARTICIPANT.sub(r"\1", person.row.cells[0])]
    return any(set(words(name)) >= set(words(own)) for own in names)


def _time(cell: str) -> datetime | None:
    """As in "Monday, 14 September 2026, 9:05 PM". A spreadsheet's 3/5/26 could be either day."""
    try:
        return dates.parse(cell) if re.match(r"[A-Za-z]{3}|\d{4}-", cell) else None
    except ValueError, OverflowError:
        return None

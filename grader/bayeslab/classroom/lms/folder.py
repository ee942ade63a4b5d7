"""No LMS: a folder with a file, an archive or a folder per student, and a table of one's own."""

import re
from collections.abc import Collection

from bayeslab.classroom.lms.base import ID_HEADINGS, Column, Lms, named_rows
from bayeslab.classroom.lms.hand_in import PLAIN_FOLDER, HandIn, PathFacts
from bayeslab.classroom.lms.names import without_copy_number
from bayeslab.classroom.lms.roster import Candidates, Roster, RosterRow, distinct
from bayeslab.tables import Table

_NOT_A_STUDENT = re.compile(r"\.(csv|tsv|xlsx?|ya?ml|toml|md|txt|log|ini|db|json)$|^index\.", re.I)
_TWO_SUFFIXES = re.compile(r"([^/]+)\.(py|ipynb|tar)\.\w+", re.I)  # ana.py.txt, ana.tar.gz


class Folder(Lms):
    name = PLAIN_FOLDER
    id_headings = (*ID_HEADINGS, "sisuserid", "sisloginid", "orgdefinedid")

    def label(self, path: str, known_ids: Collection[str]) -> PathFacts | None:
        if match := _TWO_SUFFIXES.fullmatch(path):
            return PathFacts(match[1], "", path)
        top, slash, rest = path.partition("/")
        if top in ("", "..") or (not slash and _NOT_A_STUDENT.search(top)):
            return None
        return (
            PathFacts(top, "", rest) if slash else PathFacts(top.rpartition(".")[0] or top, "", top)
        )

    def find(self, work: HandIn, roster: Roster) -> Candidates:
        name = without_copy_number(work.name)
        by_id = distinct(roster.with_id(name), roster.with_own_id(name))
        return Candidates(by_id or distinct(roster.named(work.name), roster.named(name)))

    def columns(self, table: Table) -> list[Column]:
        headings = enumerate(table.header.cells)
        return [Column(place, heading, "") for place, heading in headings if heading]

    def usual_columns(self, table: Table, columns: list[Column]) -> list[Column]:
        return [column for column in columns if column.place == table.column("grade", "score")]

    def people(self, table: Table, columns: list[Column]) -> list[RosterRow]:
        everyone = named_rows(table, self.id_headings, table.column(self.own_id_heading))
        return [person for person in everyone if person.name]

    def points(self, table: Table, column: Column) -> None:
        return None

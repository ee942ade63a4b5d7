"""The people of a gradebook, and the ways to look one up."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from bayeslab.classroom.lms.names import NameIndex
from bayeslab.tables import Row, plain_id


class RosterRow(NamedTuple):
    row: Row
    name: str
    own_id: str  # the one that this LMS goes by
    ids: list[str]  # those that other systems may know too
    teams: Mapping[str, str] = {}  # each name that a download may give their team -> the real one
    locked: bool = False
    submitted_at: datetime | None = None  # Moodle tells these two here, and not in the download
    late: bool = False

    @property
    def identity(self) -> str:
        """An id where there is one, since people get renamed."""
        return self.own_id or " ".join(self.ids) or self.name


class Candidates(NamedTuple):
    """The people whose work this could be. Unless they are one team, several mean doubt."""

    people: list[RosterRow]
    one_team: bool = False


class Roster:
    """`handed_in_ids` are the ids of the whole download that other systems may know too."""

    def __init__(self, lms: str, people: list[RosterRow], handed_in_ids: Iterable[str]) -> None:
        self.lms = lms
        self._people = people
        self._index: dict[tuple[str, str], list[RosterRow]] = defaultdict(list)
        for person in people:
            for key in _keys(person):
                self._index[key].append(person)
        self._kinds_in_use = _kinds(known for known in handed_in_ids if self.with_id(known))

    def with_identity(self, identity: str) -> list[RosterRow]:
        return self._find("identity", identity)

    def with_own_id(self, known: str) -> list[RosterRow]:
        return self._find("own id", known.casefold()) or self._find("plain own id", plain_id(known))

    def with_id(self, known: str) -> list[RosterRow]:
        return self._find("id", known.casefold()) or self._find("plain id", plain_id(known))

    def in_team(self, name: str) -> list[RosterRow]:
        return self._find("team", name)

    def named(self, name: str) -> list[RosterRow]:
        return distinct(self._names.find(name))

    def with_ids_or_name(self, ids: list[str], name: str) -> list[RosterRow]:
        """For work from another system, where a person may have typed the ids."""
        by_name, by_id = self.named(name), [self.with_id(known) for known in ids]
        if people := distinct(*by_id):
            confirmed = sum(map(bool, by_id)) > 1 or any(person in by_name for person in people)
            # A lone id may be mistyped: if the name is another row's, either could be meant.
            return people if confirmed else people + by_name
        # Where classmates match by such an id, a namesake with another one is another person.
        telling = self._kinds_in_use & _kinds(ids)
        return [person for person in by_name if not telling & _kinds(person.ids)]

    def _find(self, kind: str, text: str) -> list[RosterRow]:
        return self._index.get((kind, text), []) if text else []

    @cached_property
    def _names(self) -> NameIndex[RosterRow]:
        """Made only if it is needed, since most downloads are matched by id alone."""
        return NameIndex((person.name, person) for person in self._people)


def distinct(*groups: list[RosterRow]) -> list[RosterRow]:
    return list({person.row.line: person for group in groups for person in group}.values())


def _keys(person: RosterRow) -> set[tuple[str, str]]:
    keys = {("identity", person.identity)}
    keys |= {("own id", person.own_id.casefold()), ("plain own id", plain_id(person.own_id))}
    for known in person.ids:
        keys |= {("id", known.casefold()), ("plain id", plain_id(known))}
    return keys | {("team", spelling) for spelling in person.teams}


def _kinds(ids: Iterable[str]) -> set[str]:
    return {"address" if "@" in known else "other" for known in ids}

"""The people of a gradebook, and the ways to look one up."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from bayeslab.engine.text import printable
from bayeslab.tables import Row, is_letter, plain_id, simplified

Key = tuple[str, str]  # a kind of spelling, and the text


class Person(NamedTuple):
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

    people: list[Person]
    one_team: bool = False


class Roster:
    """`handed_in_ids` are the ids of the whole download that other systems may know too."""

    def __init__(self, lms: str, people: list[Person], handed_in_ids: Iterable[str]) -> None:
        self.lms = lms
        self._people = people
        self._by_id = _index(people, _id_keys)
        self._kinds_in_use = _kinds(known for known in handed_in_ids if self.with_id(known))

    def with_identity(self, identity: str) -> list[Person]:
        return self._find("identity", identity)

    def with_own_id(self, known: str) -> list[Person]:
        return self._find("own id", known.casefold()) or self._find("plain own id", plain_id(known))

    def with_id(self, known: str) -> list[Person]:
        return self._find("id", known.casefold()) or self._find("plain id", plain_id(known))

    def in_team(self, name: str) -> list[Person]:
        return self._find("team", name)

    def named(self, name: str) -> list[Person]:
        """All whom the name fits, whatever its case, punctuation and order of words."""
        keys = [("words", spelling) for spelling in _in_any_order(name)]
        # "abaraada" is Ada Abara, but "Ana Li" is not An Ali: one side must lack the spaces.
        kind = "run together" if len(_parts(name)) == 1 else "one word"
        keys += [(kind, spelling) for spelling in _run_together(name)]
        return distinct(*(self._by_name.get(key, []) for key in keys))

    def with_ids_or_name(self, ids: list[str], name: str) -> list[Person]:
        """For work from another system, where a person may have typed the ids."""
        by_name, by_id = self.named(name), [self.with_id(known) for known in ids]
        if people := distinct(*by_id):
            confirmed = sum(map(bool, by_id)) > 1 or any(person in by_name for person in people)
            # A lone id may be mistyped: if the name is another row's, either could be meant.
            return people if confirmed else people + by_name
        # Where classmates match by such an id, a namesake with another one is another person.
        telling = self._kinds_in_use & _kinds(ids)
        return [person for person in by_name if not telling & _kinds(person.ids)]

    def _find(self, kind: str, text: str) -> list[Person]:
        return self._by_id.get((kind, text), [])

    @cached_property
    def _by_name(self) -> dict[Key, list[Person]]:
        """Made only if it is needed, since most downloads are matched by id alone."""
        return _index(self._people, _name_keys)


def distinct(*groups: list[Person]) -> list[Person]:
    return list({person.row.line: person for group in groups for person in group}.values())


def words(name: str) -> list[str]:
    """For "Li-Ong, Ana", these are li, ong and ana."""
    spaced = "".join(sign if is_letter(sign) else " " for sign in printable(name))
    return unicodedata.normalize("NFKC", spaced).casefold().split()


def _index(people: list[Person], keys: Callable[[Person], set[Key]]) -> dict[Key, list[Person]]:
    index = defaultdict(list)
    for person in people:
        for kind, text in keys(person):
            if text:
                index[kind, text].append(person)
    return index


def _id_keys(person: Person) -> set[Key]:
    keys = {("identity", person.identity)}
    keys |= {("own id", person.own_id.casefold()), ("plain own id", plain_id(person.own_id))}
    for known in person.ids:
        keys |= {("id", known.casefold()), ("plain id", plain_id(known))}
    return keys | {("team", spelling) for spelling in person.teams}


def _name_keys(person: Person) -> set[Key]:
    keys = {("words", spelling) for spelling in _in_any_order(person.name)}
    keys |= {("run together", spelling) for spelling in _run_together(person.name)}
    if len(parts := _parts(person.name)) == 1:
        keys.add(("one word", parts[0]))
    return keys


def _parts(name: str) -> list[str]:
    """For "Li-Ong, Ana", these are liong and ana."""
    return [part for part in map(simplified, re.split(r"[\s,_]+", printable(name))) if part]


def _in_any_order(name: str) -> set[str]:
    """Numbers keep their order, since "Lab 1 2" is not "Lab 2 1"."""
    numbers = re.findall(r"\d+", unicodedata.normalize("NFKC", name))
    readings = [_parts(name), words(name)] if words(name) else [[name]]
    return {" ".join([*sorted(reading), *numbers]) for reading in readings}


def _run_together(name: str) -> set[str]:
    """As written, and with the family name first."""
    parts = _parts(name)
    orders = [parts] if re.search(r"\d", name) else [parts, parts[-1:] + parts[:-1]]
    return {simplified(" ".join(order)) for order in orders}


def _kinds(ids: Iterable[str]) -> set[str]:
    return {"address" if "@" in known else "other" for known in ids}

"""Which rows of a gradebook each student's work could belong to."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bayeslab.classroom.download import HandIn
from bayeslab.classroom.gradebook import Gradebook, Person
from bayeslab.engine.storage import file_name
from bayeslab.tables import plain_id, simplified

_OWN_IDS = ("canvas", "moodle", "brightspace")  # their downloads' ids mean nothing elsewhere
_COPY = re.compile(r" ?\(\d\)$")  # a resubmission or a namesake


@dataclass
class Matches:
    people: dict[str, list[Person]]  # by a work's key, where it is certain; a team has several
    unmatched: dict[str, str]  # by the key of every other work, why not
    without_work: list[Person]


def match(book: Gradebook, works: Sequence[HandIn]) -> Matches:
    matcher, matches = Matcher(book, works), Matches({}, {}, [])
    found = [(work, matcher.team(work), matcher.candidates(work)) for work in works]
    claims = Counter(person.row.line for _, team, people in found for person in team or people)
    for work, team, people in found:
        people = team or people
        if not people:
            matches.unmatched[work.key] = "In the download but not in the gradebook"
        elif (people[1:] and not team) or any(claims[person.row.line] > 1 for person in people):
            matches.unmatched[work.key] = "Not entered: a namesake or another id fits too"
        else:
            matches.people[work.key] = people
    matches.without_work = [person for person in book.people if not claims[person.row.line]]
    return matches


def hand_in_for(book: Gradebook, person: Person) -> HandIn:
    """Stands for someone who is in no download, so that they can be listed and given a grade."""
    ids = [known for known in (person.own_id, *person.ids) if known]
    key = file_name(" ".join([person.name[:40], *ids[:1]]))
    return HandIn(person.name, ids, lms=book.lms, student=person.name, key=key)


class Matcher:
    def __init__(self, book: Gradebook, works: Sequence[HandIn]) -> None:
        self.book = book
        self.index: dict[tuple[str, str], dict[int, Person]] = defaultdict(dict)
        for person in book.people:
            keys = [("own", plain_id(person.own_id)), ("team", simplified(person.group))]
            keys += [("id", plain_id(known)) for known in person.ids]
            for key in [*keys, *(("name", spelling) for spelling in _spellings(person.name))]:
                self.index[key][person.row.line] = person
        ids = (known for work in works for known in self._ids(work))
        self.shared_kinds = _kinds([known for known in ids if self._find("id", [known])])

    def team(self, work: HandIn) -> list[Person]:
        """The members, if this is a Moodle team's work."""
        return self._find("team", [simplified(work.name)]) if work.lms == "moodle" else []

    def candidates(self, work: HandIn) -> list[Person]:
        lms = work.lms
        if self.book.lms == lms != "brightspace":
            people = self._find("own", [plain_id(work.ids[0])])
            # Moodle numbers teams as it does participants, so the name must fit too.
            return [p for p in people if lms != "moodle" or _named_in(work.name, p)]
        if lms == "folder":
            known = [plain_id(_COPY.sub("", work.name))]
            by_id = self._find("id", known) + self._find("own", known)
            return list({p.row.line: p for p in by_id}.values()) or self._by_name(work)
        by_name = self._by_name(work)
        if by_id := self._find("id", self._ids(work)):
            # An id may be mistyped: if the name is another row's, either could be meant.
            return by_id if any(person in by_name for person in by_id) else by_id + by_name
        # Where others match by such an id, a namesake with another one is another person.
        telling = self.shared_kinds & _kinds(self._ids(work))
        return [person for person in by_name if not telling & _kinds(person.ids)]

    def _ids(self, work: HandIn) -> list[str]:
        return [plain_id(known) for known in work.ids[work.lms in _OWN_IDS :]]

    def _by_name(self, work: HandIn) -> list[Person]:
        return self._find("name", _spellings(_COPY.sub("", work.name)))

    def _find(self, kind: str, texts: list[str]) -> list[Person]:
        found = (self.index.get((kind, text), {}) for text in texts if text)
        return list({line: person for people in found for line, person in people.items()}.values())


def _kinds(ids: list[str]) -> set[str]:
    return {"address" if "@" in known else "other" for known in ids}


def _words(name: str) -> list[str]:
    words = re.split(r"[\s,_]+", unicodedata.normalize("NFC", name))
    return [word for word in map(simplified, words) if word]


def _named_in(name: str, person: Person) -> bool:
    """Blind marking has only "Participant", which is in the row's first cell."""
    row = simplified(person.name + person.row.cells[0])
    return any(word in row for word in _words(name) if len(word) > 1) or name == person.name


def _spellings(name: str) -> list[str]:
    """The words in any order, and run together with the family name first, as Canvas has them."""
    words = _words(name)
    return [" ".join(sorted(words)), "".join(words), "".join(words[-1:] + words[:-1])]

"""Which rows of a gradebook each student's work belongs to. In doubt, it belongs to none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from bayeslab.classroom.enrolment.gradebook import Gradebook
from bayeslab.classroom.lms import system_of
from bayeslab.classroom.lms.hand_in import HandIn, key_for
from bayeslab.classroom.lms.roster import Candidates, Roster, RosterRow


@dataclass
class Matches:
    """The tables go by each work's key. A work that is in neither is not in the gradebook."""

    people: dict[str, list[RosterRow]] = field(default_factory=dict)  # a team has several
    could_be: dict[str, list[RosterRow]] = field(default_factory=dict)  # where there is doubt
    without_work: list[RosterRow] = field(default_factory=list)


def match(book: Gradebook, works: Sequence[HandIn]) -> Matches:
    shared_ids = [known for work in works for known in system_of(work).shared_ids(work)]
    roster = Roster(book.lms.name, book.people, shared_ids)
    found = {work.key: _candidates(work, roster) for work in works}
    certain = {key: people for key, (people, team) in found.items() if team or len(people) == 1}
    claims = Counter(person.row.line for people in certain.values() for person in people)
    matches = Matches()
    for key, (people, _) in found.items():
        if key in certain and all(claims[person.row.line] == 1 for person in people):
            matches.people[key] = people
        elif people:
            matches.could_be[key] = people
    mentioned = {person.row.line for people, _ in found.values() for person in people}
    matches.without_work = [person for person in book.people if person.row.line not in mentioned]
    return matches


def hand_in_for(book: Gradebook, person: RosterRow) -> HandIn:
    """Stands for someone who is in no download, so that they can be listed and given a grade."""
    ids = list(dict.fromkeys(filter(None, [person.own_id, *person.ids])))
    work = HandIn(person.name, ids, lms=book.lms.name, row=person.identity, student=person.name)
    work.key = key_for(work)
    return work


def _candidates(work: HandIn, roster: Roster) -> Candidates:
    if work.row:
        return Candidates(roster.with_identity(work.row))
    return system_of(work).find(work, roster)

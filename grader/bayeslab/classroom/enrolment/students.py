"""Who is in the class: those in the download, in added/ and in the gradebook, and their names."""

import dataclasses
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from msgspec import Struct

from bayeslab.classroom.enrolment.gradebook import Gradebook
from bayeslab.classroom.enrolment.matching import hand_in_for, match
from bayeslab.classroom.lms.hand_in import HandIn
from bayeslab.classroom.lms.names import NameIndex, without_copy_number
from bayeslab.classroom.lms.roster import RosterRow
from bayeslab.engine.errors import UsageError
from bayeslab.engine.storage import numbered
from bayeslab.engine.text import printable
from bayeslab.tables import plain_id

Source = Literal[
    "download",
    "added",  # their work is in added/
    "gradebook",  # they handed in nothing
    "absent",  # an earlier run graded them, but this download lacks them
]


class Student(Struct, kw_only=True):
    """Who it is and what they handed in. `matching.py` finds their row of the gradebook."""

    hand_in: HandIn
    source: Source
    name: str  # the gradebook's, where there is one
    ids: list[str]
    former_names: list[str] = []
    former_keys: list[str] = []  # under which the desk may have recorded decisions

    @property
    def key(self) -> str:
        return self.hand_in.key

    @property
    def has_work(self) -> bool:
        return self.source in ("download", "added")

    @property
    def names(self) -> set[str]:
        return {self.name, self.hand_in.student, self.hand_in.name, *self.former_names}

    @classmethod
    def of(cls, hand_in: HandIn, source: Source) -> Student:
        return cls(hand_in=hand_in, source=source, name=hand_in.student, ids=list(hand_in.ids))


class StudentIndex:
    """Finds a student by whatever a person would type for them."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._students = list(students)
        self._exactly: dict[str, list[Student]] = defaultdict(list)
        self._folded: dict[str, list[Student]] = defaultdict(list)
        for student in self._students:
            for name in {*student.names, student.key, *student.former_keys, *student.ids}:
                self._exactly[name].append(student)
                self._folded[folded(name)].append(student)

    def find(self, name: str, where: str) -> Student | None:
        found = self._exactly.get(name) or self._folded.get(folded(name)) or self._names.find(name)
        keys = dict.fromkeys(student.key for student in found)
        if len(keys) > 1:
            raise UsageError(f"{where}: `{name}` could be {' or '.join(keys)}")
        return found[0] if found else None

    @cached_property
    def _names(self) -> NameIndex[Student]:
        return NameIndex((name, student) for student in self._students for name in student.names)


def folded(name: str) -> str:
    """As a spreadsheet may have changed it: in case, in spaces, or with 0042 turned into 42.0."""
    return plain_id(" ".join(unicodedata.normalize("NFC", name).lstrip("'").split()))


def enrol(works: list[HandIn], book: Gradebook | None) -> list[Student]:
    """The download's students under their real names, and then those who handed in nothing."""
    students = [Student.of(work, "download") for work in works]
    if not book:
        return students
    matches = match(book, works)
    for student in students:
        people = matches.people.get(student.key, [])
        if len(people) == 1:  # a team keeps its own name
            _identify(student, book, people[0])
        if people and not student.hand_in.submitted_at and people[0].submitted_at:
            student.hand_in.submitted_at = people[0].submitted_at
            student.hand_in.submitted = str(people[0].submitted_at)
        student.hand_in.late |= any(person.late for person in people)
    keys = Counter(student.key.casefold() for student in students)
    for person in matches.without_work:
        hand_in = hand_in_for(book, person)
        hand_in.key = numbered(hand_in.key, keys)
        students.append(Student.of(hand_in, "gradebook"))
        _identify(students[-1], book, person)
    namesakes = Counter(student.name for student in students)
    for student in students:
        if namesakes[student.name] > 1:
            student.former_names.append(student.name)
            student.name += f" ({student.ids[0] if student.ids else student.key})"
    return students


def _identify(student: Student, book: Gradebook, person: RosterRow) -> None:
    student.name = " ".join(printable(person.name).split())
    ids = (*student.ids, person.own_id, *person.ids)
    student.ids = list(dict.fromkeys(printable(known) for known in ids if known))
    # An extension may have been given before they handed in, when only the gradebook knew them.
    student.former_keys.append(hand_in_for(book, person).key)


def add_work(students: list[Student], added: list[HandIn]) -> list[str]:
    """Give each entry of added/ to its student, in place of what they had handed in.

    Returns the names of those that are nobody's so far, and so count as new students.
    """
    index, keys = StudentIndex(students), Counter(s.key.casefold() for s in students)
    new = []
    for work in added:
        where = f"added/{work.name}"
        student = index.find(work.name, where)
        student = student or index.find(without_copy_number(work.name), where)
        if not student:
            new.append(work.name)
            work.key = numbered(work.key, keys)
            student = Student.of(work, "gradebook")
            students.append(student)
        if student.source == "added":
            raise UsageError(f"{where}: another entry there is {student.name}'s too")
        how = "in place of what was in the download" if student.has_work else "to the class"
        student.source = "added"
        notes = [f"The staff added this work {how}."]
        # The download's time, notes and flags were about other files.
        student.hand_in = dataclasses.replace(
            student.hand_in,
            entries=work.entries,
            submitted="",
            submitted_at=None,
            late=False,
            notes=notes,
            flags=[],
        )
    return new


def link_earlier(students: list[Student], earlier: list[HandIn]) -> list[str]:
    """Add the students whom earlier runs graded under other keys.

    One who is here under a new name, with the same id, keeps their decisions. The rest are absent.
    Returns a line for each new name.
    """
    known_by: dict[str, list[Student]] = defaultdict(list)
    for student in students:
        own = [] if student.has_work else [student.key, *student.ids]
        for name in (student.hand_in.name, *student.hand_in.ids, *own):
            known_by[name].append(student)
    renamed = []
    for before in earlier:
        found = (student for name in before.ids or [before.name] for student in known_by[name])
        same = {student.key: student for student in found if _agree(before, student)}
        if len(same) != 1:
            students.append(Student.of(before, "absent"))
            continue
        (student,) = same.values()
        student.former_keys.append(before.key)
        student.former_names.append(before.name)
        if student.has_work:
            renamed.append(f"{before.name} -> {student.hand_in.student}")
        else:
            student.source = "absent"
    return renamed


def _agree(before: HandIn, student: Student) -> bool:
    """One shared id is not enough: two students can both have typed N/A for theirs."""
    ids, ids_now = set(before.ids), set(student.hand_in.ids)
    return before.name == student.hand_in.name or ids <= ids_now or ids_now <= ids

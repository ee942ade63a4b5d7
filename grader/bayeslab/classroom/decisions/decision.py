"""What people decide about a class, and which of their decisions are in force.

A row of overrides.csv and a click at the marking desk both become a Decision. No decision is
ever changed: a later one names those that it replaces. So files from several markers can be read
in any order, and two people who decided one thing without seeing each other are in conflict.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from bayeslab.engine.kit import Kit
from bayeslab.reports.final_grade import Place

Kind = Literal[
    "score",  # `points` or `ticks`, for a task, a written question or, with no question, the total
    "adjust",  # `points` on top of a task or the grade; a percentage of it if `percent`
    "due",  # an extension, to the ISO time in `text`
    "partner",  # the student shares the grade of the one whose key is in `text`
    "comment",  # `text`, on the whole, on a question or at a `place`
    "seen",  # someone has looked into the concern in `text`
    "item",  # a question's rubric has this `item`, with these `points` and this `text`
    "remove",  # takes back the decisions in `replaces`, and puts nothing in their place
    "undo",  # the action whose id is in `text` never happened
]


class Basis(Struct, frozen=True, omit_defaults=True):
    """How things stood when a score was given, which is what lets it outlive a regrade."""

    scale: str = ""  # what it was out of, as in "100 for core"
    was: float | None = None  # the score that it replaced
    covers: tuple[str, ...] = ()  # of a total: the written questions whose marks are in it
    answer: str = ""  # of a mark: a hash of the answer that was marked
    is_noted: bool = True  # False for a new row of the overrides, until it meets a result


class Decision(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str = ""
    action: str = ""  # shared by all that one click decided, which are undone together
    by: str = ""
    at: str = ""  # an ISO time; empty for a row of the overrides
    kind: Kind
    student: str = ""  # a key
    question: str = ""
    item: str = ""  # of a rubric; or a number that tells one adjustment from the next
    points: float | None = None
    percent: bool = False
    ticks: tuple[str, ...] = ()
    text: str = ""
    place: Place | None = None
    basis: Basis | None = None
    replaces: tuple[str, ...] = ()

    @property
    def is_row(self) -> bool:
        """Whether it comes from the overrides file, and not from the desk."""
        return not self.at

    @property
    def adjusts_the_grade(self) -> bool:
        return self.kind == "adjust" and not self.question

    @property
    def subject(self) -> Subject:
        """What it decides about its student."""
        adds_up = self.kind in ("comment", "seen")  # two comments are two comments, not a clash
        return Subject(self.kind, self.question, self.id if adds_up else self.item)

    @property
    def value(self) -> tuple[object, ...]:
        return self.points, self.percent, frozenset(self.ticks), self.text


class Subject(NamedTuple):
    kind: Kind
    question: str = ""
    detail: str = ""


class Rulings(NamedTuple):
    """One student's decisions, sorted into those that count and those that clash."""

    agreed: dict[Subject, list[Decision]]
    conflicts: dict[Subject, list[Decision]]

    def one(self, kind: Kind, question: str = "") -> Decision | None:
        return next(iter(self.agreed.get(Subject(kind, question), [])), None)

    def adjustments(self, question: str = "") -> list[Decision]:
        return [decision for decision in self.of_kind("adjust") if decision.question == question]

    def of_kind(self, kind: Kind) -> list[Decision]:
        return [d for subject, found in self.agreed.items() if subject.kind == kind for d in found]


def lasting_hash(text: str, length: int) -> str:
    """For a name that decisions refer to, and that no later version may therefore change."""
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def undone(decisions: Iterable[Decision]) -> set[str]:
    return {decision.text for decision in decisions if decision.kind == "undo"}


def in_force(decisions: Sequence[Decision]) -> list[Decision]:
    """Those that were neither undone nor replaced, oldest first."""
    cancelled = undone(decisions)
    by_id = {decision.id: decision for decision in decisions}  # a copied file repeats its lines
    made = [decision for decision in by_id.values() if decision.action not in cancelled]
    replaced: set[str] = set()
    pending = [earlier for decision in made for earlier in decision.replaces]
    while pending:  # if C replaced B, which replaced A, then undoing B does not bring A back
        earlier = pending.pop()
        if earlier in by_id and earlier not in replaced:
            replaced.add(earlier)
            pending += by_id[earlier].replaces
    kept = (d for d in made if d.id not in replaced and d.kind not in ("remove", "undo"))
    return sorted(kept, key=lambda decision: (decision.at, decision.action))


def rulings(decisions: Iterable[Decision]) -> Rulings:
    """Of decisions that are in force. Where several say the same, the first speaks for them."""
    subjects: dict[Subject, list[Decision]] = defaultdict(list)
    for decision in decisions:
        subjects[decision.subject].append(decision)
    ruled = Rulings({}, {})
    for subject, found in subjects.items():
        in_one_file = all(d.is_row and d.by == found[0].by for d in found)
        if subject.kind == "adjust" and in_one_file:
            ruled.agreed[subject] = found  # a penalty in one row, and a bonus in another
        elif len({decision.value for decision in found}) == 1:
            ruled.agreed[subject] = found[:1]
        else:
            ruled.conflicts[subject] = found
    return ruled


def scale(kit: Kit, question: str, covers: Sequence[str] = ()) -> str:
    """What a score is out of, as in "15 for word_features" or "100 for core"."""
    if question:
        return f"{kit.tasks[question].points} for {question}"
    written = sum(kit.tasks[name].points for name in covers if name in kit.tasks)
    return f"{kit.max_score + written} for {', '.join(kit.parts)}"

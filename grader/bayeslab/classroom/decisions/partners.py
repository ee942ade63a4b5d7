"""Students who share one grade, because one of them handed in the work of both."""

from collections.abc import Mapping

from msgspec.structs import replace

from bayeslab.classroom.decisions.decision import Decision
from bayeslab.classroom.enrolment.students import Student
from bayeslab.engine.errors import UsageError

ByStudent = Mapping[str, list[Decision]]


def share_grade(student: Student, partner: Student, where: str) -> Decision:
    """The student gets the partner's grade, unless only the student handed something in."""
    if student.key == partner.key or not (student.has_work or partner.has_work):
        raise UsageError(f"{where}: partners are two students, of whom one has handed in work")
    if not partner.has_work:
        student, partner = partner, student
    return Decision(kind="partner", student=student.key, text=partner.key)


def chain(key: str, decisions: ByStudent, students: Mapping[str, Student]) -> list[str]:
    """This student, the partner whose grade they share, that one's partner, and so on."""
    keys = [key]
    while True:
        named = {d.text for d in decisions.get(keys[-1], []) if d.kind == "partner"}
        partner = students.get(named.pop()) if len(named) == 1 else None
        if not partner:
            return keys
        if partner.key in keys:  # if Ana names Bo and Bo names Ana, Ana's work counts for both
            circle = keys[keys.index(partner.key) :]
            return keys[: keys.index(min(circle)) + 1]
        if not partner.has_work:
            return keys
        keys.append(partner.key)


def shared_decisions(keys: list[str], decisions: ByStudent) -> list[Decision]:
    """Of a chain: the first student's own, and their partners' on all that those leave open.

    A bonus for one of them does not cancel the pair's penalty: adjustments of the grade add
    up, but one that both were given counts once.
    """
    found = list(decisions.get(keys[0], []))
    for partner in keys[1:]:
        decided = {decision.subject for decision in found}
        adjustments = {decision.value for decision in found if decision.adjusts_the_grade}
        for decision in decisions.get(partner, []):
            if decision.adjusts_the_grade:
                if decision.value not in adjustments:
                    found.append(replace(decision, item=f"{partner} {decision.item}"))
            elif decision.subject not in decided:
                found.append(decision)
    return found

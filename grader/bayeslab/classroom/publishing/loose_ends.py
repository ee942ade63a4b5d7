"""What the instructor must know of a class, and that its grades do not show."""

from collections import defaultdict

from bayeslab.classroom.decisions.decision import Decision
from bayeslab.classroom.grades.graded_class import GradedClass


def loose_ends(graded: GradedClass) -> dict[str, list[str]]:
    """Lists of students, by heading. No decision is passed over without appearing here."""
    lists = defaultdict(list, {heading: list(items) for heading, items in graded.run.lists.items()})
    students = graded.students

    def note(heading: str, name: str, decision: Decision) -> None:
        item = f"{name} ({decision.question})" if decision.question else name
        if item not in lists[heading]:
            lists[heading].append(item)

    for key, decisions in graded.decisions.items():
        student = students.get(key)
        for decision in decisions:
            if not key or decision.kind == "seen":
                continue
            if not student or student.source == "absent":
                name = student.name if student else key
                note("Override not applied: not in this download", name, decision)
            elif decision.question and decision.question not in graded.kit.tasks:
                note("Override not applied: the task is off", student.name, decision)
            elif not graded.has_grade(key) and decision.kind != "due":
                note("Override not applied: no work and no score", student.name, decision)
    in_force = {decision.id for found in graded.decisions.values() for decision in found}
    for row in graded.overrides:
        if row.id not in in_force:
            note("Override replaced at the desk", students[row.student].name, row)
    for rubric in graded.rubrics.values():
        for decision in rubric.outdated:
            note("Rubric item: the kit's new value replaces the desk's", decision.by, decision)
    for final in graded.final_grades():
        if final.result.fault:
            lists["The grader broke on"].append(final.name)
        if final.problems:
            lists["No final grade until these decisions are settled"].append(final.name)
    if graded.kit.settings.late:
        lists["No late penalty could be worked out: the download tells no time"] = _untimed(graded)
    return dict(lists)


def _untimed(graded: GradedClass) -> list[str]:
    downloaded = [student for student in graded.students.values() if student.source == "download"]
    if not any(student.hand_in.submitted_at or student.hand_in.late for student in downloaded):
        return ["for anyone"]
    untimed = (student for student in downloaded if not student.hand_in.submitted_at)
    # A time that is shown but was not understood, as in 03-04-2027, may be a late one.
    return [s.name for s in untimed if graded.final_grade(s.key).late or s.hand_in.submitted]

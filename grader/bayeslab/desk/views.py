"""The desk's pages."""

from collections import Counter
from functools import partial
from itertools import groupby, islice
from typing import NamedTuple

from flask import Blueprint, abort, g, redirect, request, send_file
from werkzeug.wrappers import Response

from bayeslab.classroom.decisions.decision import Decision, rulings, undone
from bayeslab.classroom.enrolment.download import read_added
from bayeslab.classroom.publishing.publish import GRADEBOOKS
from bayeslab.desk.excerpts import excerpt
from bayeslab.desk.queue import queue_of
from bayeslab.desk.visit import Visit
from bayeslab.reports import pages
from bayeslab.reports.final_grade import FinalGrade
from bayeslab.reports.markup import answer_html
from bayeslab.reports.overview import Overview
from bayeslab.reports.questions import Question

routes = Blueprint("views", __name__)

DOWNLOADS = (*GRADEBOOKS, "feedback.zip", "grades.csv")
_MAX_EXCERPTS = 24  # on a group's page
_MAX_ACTIONS = 200  # on the page of decisions


def _steps(keys: list[str], key: str) -> pages.Neighbours:
    return pages.neighbours(keys, keys.index(key)) if key in keys else pages.Neighbours()


@routes.before_request
def ask_for_a_name() -> Response | None:
    if not g.visit.marker and request.path != "/marker":
        return redirect("/marker")
    return None


@routes.get("/marker")
def marker(visit: Visit) -> str:
    known = sorted({decision.by for decision in visit.graded.history})
    return visit.render("desk/marker.html", known=known)


@routes.get("/")
def queue(visit: Visit) -> str:
    groups = visit.workspace.groups(visit.my_students())
    return visit.render("desk/queue.html", queue=queue_of(visit), groups=groups)


@routes.get("/next")
def next_in_queue(visit: Visit) -> Response:
    return redirect(queue_of(visit).first(visit) or "/")


@routes.get("/class")
def whole_class(visit: Visit) -> str:
    graded = visit.graded
    rows = graded.final_grades()
    if not visit.shows_names:
        rows.sort(key=lambda row: visit.reference(row.key))
    overview = Overview(graded.kit, rows, visit.workspace.pairs())
    others = [key for key, student in graded.students.items() if student.source == "gradebook"]
    without_grade = [key for key in others if not graded.has_grade(key)]
    return visit.render("desk/class.html", overview=overview, without_grade=without_grade)


@routes.get("/student/<reference>")
def student(visit: Visit, reference: str) -> str:
    graded, key = visit.graded, visit.key_of(reference)
    final, decisions = graded.final_grade_in_full(key), graded.decisions_for(key)
    return visit.render(
        "desk/student.html",
        **pages.student_values(final, pages.typeset(final.result)),
        steps=_steps(visit.my_students(), key),
        pairs=[pair for pair in visit.workspace.pairs() if key in (pair.one.key, pair.other.key)],
        decisions=decisions,
        conflicts=list(rulings(decisions).conflicts.values()),
        behaviours=graded.summary(graded.author(key)).behaviours,
        has_grade=graded.has_grade(key),
    )


@routes.get("/question/<name>")
def next_answer(visit: Visit, name: str) -> Response:
    """The next that awaits a mark and that no other marker has open; `after` is where to start."""
    if not (progress := queue_of(visit).questions.get(name)):
        abort(404, "No such question is in this homework.")
    after = visit.workspace.keys.get(request.args.get("after", ""))
    start = progress.answered.index(after) + 1 if after in progress.answered else 0
    awaiting = set(progress.awaiting)
    left = [key for key in progress.answered[start:] + progress.answered[:start] if key in awaiting]
    free = [key for key in left if not _others_at(visit, name, key)]
    choices = free or left
    if not choices and not after:  # all are marked, and the marker has come to look them over
        choices = progress.answered
    return redirect(visit.answer(name, choices[0]) if choices else "/")


def _others_at(visit: Visit, question: str, key: str) -> list[str]:
    at = visit.workspace.open_answers
    return [marker for marker in at if marker != visit.marker and at[marker] == (question, key)]


@routes.get("/question/<name>/<reference>")
def answer(visit: Visit, name: str, reference: str) -> str:
    graded, key = visit.graded, visit.key_of(reference)
    final = graded.final_grade_in_full(key)
    written = next((answer for answer in final.result.answers if answer.id == name), None)
    if not written or name not in graded.rubrics:
        abort(404, "No such question is in this homework.")
    visit.workspace.open_answers[visit.marker] = name, key
    progress = queue_of(visit).questions[name]
    on_question = [d for found in graded.decisions.values() for d in found if d.question == name]
    own = [decision for decision in graded.decisions_for(key) if decision.question == name]
    marks = [decision for decision in own if decision.kind == "score"]
    return visit.render(
        "desk/answer.html",
        question=Question.of(graded.kit, name),
        rubric=graded.rubrics[name],
        final=final,
        answer=written,
        html=answer_html(written.text),
        progress=progress,
        steps=_steps(progress.answered, key),
        address=partial(visit.answer, name),
        others=_others_at(visit, name, key),
        marks=marks,
        in_conflict=bool(rulings(marks).conflicts),
        comments=[decision for decision in own if decision.kind == "comment"],
        earlier_comments=sorted({d.text for d in on_question if d.kind == "comment"}),
        item_changes=[decision for decision in on_question if decision.kind == "item"],
        ticked=Counter(tick for decision in on_question for tick in decision.ticks),
    )


@routes.get("/groups")
def groups(visit: Visit) -> str:
    return visit.render("desk/groups.html", groups=visit.workspace.groups(visit.my_students()))


class Member(NamedTuple):
    final: FinalGrade
    decisions: list[Decision]  # about the group's task
    excerpt: dict[str, dict[int, str]]  # by file and number, the lines of that task's code


@routes.get("/group/<name>")
def group(visit: Visit, name: str) -> str:
    graded, found = visit.graded, visit.workspace.groups(visit.my_students())
    behaviour = next((behaviour for behaviour in found if behaviour.id == name), None)
    if not behaviour or behaviour.task not in graded.kit.tasks:
        abort(404, "This group is no longer there.")
    members = [
        Member(
            graded.final_grade(key),
            [d for d in graded.decisions_for(key) if d.question == behaviour.task],
            excerpt(graded, key, behaviour.task) if number < _MAX_EXCERPTS else {},
        )
        for number, key in enumerate(found[behaviour])
    ]
    tasks = graded.stored_result(members[0].final.key).result.tasks
    checks = (check for task in tasks if task.id == behaviour.task for check in task.checks)
    return visit.render(
        "desk/group.html",
        behaviour=behaviour,
        members=members,
        example=next(check for check in checks if check.is_wrong),
        steps=_steps([other.id for other in found], name),
    )


@routes.get("/pair/<name>")
def pair(visit: Visit, name: str) -> str:
    pairs = {pair.id: pair for pair in visit.workspace.pairs()}
    if name not in pairs:
        abort(404, "This pair is no longer there.")
    seen, steps = visit.workspace.is_seen(pairs[name]), _steps(list(pairs), name)
    return visit.render("desk/pair.html", pair=pairs[name], seen=seen, steps=steps)


@routes.get("/decisions")
def decisions(visit: Visit) -> str:
    history = visit.graded.history
    made = sorted((d for d in history if d.kind != "undo"), key=lambda d: d.at, reverse=True)
    by_action = groupby(made, lambda decision: decision.action)
    actions = [list(found) for _, found in islice(by_action, _MAX_ACTIONS)]
    return visit.render("desk/decisions.html", actions=actions, undone=undone(history))


@routes.get("/write")
def write(visit: Visit) -> str:
    graded = visit.graded
    added = sum(student.source == "added" for student in graded.students.values())
    return visit.render(
        "desk/write.html",
        withheld=Counter(row.withheld for row in graded.final_grades()),
        ungraded=len(read_added(graded.folder.added).works) - added,
        written=visit.workspace.written,
        files=[name for name in DOWNLOADS if (graded.folder.path / name).is_file()],
    )


@routes.get("/download/<name>")
def download(visit: Visit, name: str) -> Response:
    path = visit.graded.folder.path / name
    if name not in DOWNLOADS or path.is_symlink() or not path.is_file():
        abort(404, "No such report.")
    return send_file(path.resolve(), as_attachment=True)

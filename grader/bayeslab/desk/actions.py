"""What the desk's forms do. Each answers with a sentence, and only once the disk has it."""

import secrets
from collections.abc import Iterator
from itertools import chain, count
from urllib.parse import quote

from flask import Blueprint, Response, abort, request
from msgspec.structs import replace

from bayeslab.classroom.decisions import marker_files
from bayeslab.classroom.decisions.decision import Basis, Decision, undone
from bayeslab.classroom.decisions.overrides import read_adjustment, read_deadline, read_score
from bayeslab.classroom.decisions.partners import share_grade
from bayeslab.classroom.decisions.rubric import read_rubric
from bayeslab.classroom.enrolment.students import StudentIndex
from bayeslab.classroom.grades.arithmetic import basis_now
from bayeslab.desk.visit import HIDE, MARKER, SHARE, Visit
from bayeslab.engine.errors import UsageError
from bayeslab.engine.storage import file_name
from bayeslab.engine.text import printable
from bayeslab.reports.final_grade import Place
from bayeslab.tables import number

routes = Blueprint("actions", __name__)

_YEAR = 365 * 24 * 3600
_WHERE = "Not saved"  # starts the message about a field that cannot be read


def _field(name: str) -> str:
    return printable(request.form.get(name, "").replace("\r", "")).strip()


def _said(text: str) -> Response:
    return Response(text, mimetype="text/plain")


def _question(visit: Visit) -> str:
    if (question := _field("question")) and question not in visit.graded.kit.tasks:
        raise UsageError(f"{_WHERE}: the homework has no task {question}")
    return question


def _save(visit: Visit, decisions: list[Decision], said: str = "Saved.") -> Response:
    if not visit.marker:
        raise UsageError(f"{_WHERE}: give your name first")
    if not decisions:
        raise UsageError("There is nothing to save.")
    marker_files.record(visit.graded.folder.decisions, visit.marker, decisions)
    return _said(said)


def _replacing(visit: Visit, new: Decision) -> Decision:
    """It replaces the marker's own on its subject, and those that their page showed.

    Another's decision that the marker has not seen stays in force, and makes a conflict.
    """
    shown = set(request.form.getlist("shown"))
    earlier = (d for d in visit.graded.decisions.get(new.student, []) if d.subject == new.subject)
    replaced = tuple(d.id for d in earlier if d.id in shown or d.by == visit.marker)
    return replace(new, replaces=replaced)


def _score(visit: Visit, key: str, question: str, text: str) -> Decision:
    graded = visit.graded
    points, covers = read_score(text, question, graded.kit, _WHERE)
    if covers is None:
        covers = graded.marked_questions(graded.decisions_for(key))
    basis = basis_now(graded.final_grade(key), question, graded.kit, () if question else covers)
    return Decision(kind="score", student=key, question=question, points=points, basis=basis)


@routes.post("/marker")
def set_marker(visit: Visit) -> Response:
    if not (name := " ".join(_field("name").split())[:60]):
        raise UsageError("Give your name: each decision records who made it.")
    response = _said(f"Marking as {name}.")
    cookies = {MARKER: quote(name), SHARE: _field("share"), HIDE: _field("hide")}
    for cookie, value in cookies.items():
        response.set_cookie(cookie, value, max_age=_YEAR, httponly=True, samesite="Lax")
    return response


@routes.post("/decide")
def decide(visit: Visit) -> Response:
    """Points, a comment or both, for one student or for a group."""
    keys = [visit.key_of(reference) for reference in request.form.getlist("student")]
    question, text, comment = _question(visit), _field("points"), _field("comment")

    def for_student(key: str) -> Iterator[Decision]:
        if text.startswith(("+", "-", "\N{MINUS SIGN}")) or text.endswith("%"):
            adjustment = read_adjustment(text, question, visit.graded.kit, _WHERE)
            yield _replacing(visit, _numbered(visit, replace(adjustment, student=key)))
        elif text:
            score = _score(visit, key, question, text)
            earned = score.basis.was if score.basis else None
            if len(keys) > 1 and earned and earned > (score.points or 0):
                raise UsageError(f"{_WHERE}: {visit.name(key)} earned {earned:g}. Untick them")
            yield _replacing(visit, score)
        if comment:
            yield Decision(kind="comment", student=key, question=question, text=comment)

    said = f"Saved for {len(keys)} students." if len(keys) > 1 else "Saved."
    return _save(visit, [decision for key in keys for decision in for_student(key)], said)


def _numbered(visit: Visit, adjustment: Decision) -> Decision:
    """A bonus on the grade joins a penalty that the marker could see, and does not replace it."""
    if adjustment.question:
        return adjustment  # credit for one task is given once
    shown = set(request.form.getlist("shown"))
    earlier = visit.graded.decisions.get(adjustment.student, [])
    taken = {d.item for d in earlier if d.adjusts_the_grade and d.id in shown}
    items = chain([""], map(str, count(2)))
    return replace(adjustment, item=next(item for item in items if item not in taken))


@routes.post("/tick")
def tick(visit: Visit) -> Response:
    graded, key, question = visit.graded, visit.key_of(_field("student")), _question(visit)
    ticks, rubric = tuple(request.form.getlist("tick")), graded.rubrics.get(question)
    if not rubric or set(ticks) - rubric.items.keys():
        raise UsageError(f"{_WHERE}: the rubric has changed")
    basis = basis_now(graded.final_grade(key), question, graded.kit)
    mark = Decision(kind="score", student=key, question=question, ticks=ticks, basis=basis)
    mark = _replacing(visit, mark)
    # Without its last tick an answer is unmarked again. A zero is a decision of its own.
    return _save(visit, [mark if ticks else replace(mark, kind="remove", basis=None)])


@routes.post("/rubric")
def change_rubric(visit: Visit) -> Response:
    question, item = _question(visit), _field("item") or secrets.token_hex(4)
    if question not in visit.graded.rubrics:
        abort(404, "No such question is in this homework.")
    task, points = visit.graded.kit.tasks[question], number(_field("points"), _WHERE, ".")
    if points is None or abs(points) > task.points or not _field("text"):
        raise UsageError(f"{_WHERE}: an item needs a text, and at most {task.points} points")
    in_kit = read_rubric(task.rubric).items.get(item)
    decision = Decision(
        kind="item",
        question=question,
        item=item,
        points=points,
        text=_field("text"),
        basis=Basis(was=in_kit.points if in_kit else None),
    )
    return _save(visit, [_replacing(visit, decision)], "Saved. Every mark with this item follows.")


@routes.post("/comment-on-line")
def comment_on_line(visit: Visit) -> Response:
    key, file = visit.key_of(_field("student")), request.form.get("file", "")
    lines = (
        visit.graded.stored_result(visit.graded.author(key)).result.code.get(file, "").split("\n")
    )
    line = request.form.get("line", 0, type=int)
    if not 1 <= line <= len(lines) or not _field("comment"):
        raise UsageError(f"{_WHERE}: choose a line of the code, and write a comment")
    place = Place(file, line, lines[line - 1])
    comment = Decision(kind="comment", student=key, text=_field("comment"), place=place)
    return _save(visit, [comment])


@routes.post("/seen")
def seen(visit: Visit) -> Response:
    key, concerns = visit.key_of(_field("student")), request.form.getlist("concern")
    decisions = [Decision(kind="seen", student=key, text=text) for text in concerns]
    return _save(visit, decisions, "Done.")


@routes.post("/extend")
def extend(visit: Visit) -> Response:
    due = read_deadline(_field("due"), _WHERE).isoformat()
    extension = Decision(kind="due", student=visit.key_of(_field("student")), text=due)
    return _save(visit, [_replacing(visit, extension)])


@routes.post("/partner")
def partner(visit: Visit) -> Response:
    students, name = visit.graded.students, _field("partner")
    if not (other := StudentIndex(students.values()).find(name, _WHERE)):
        raise UsageError(f"{_WHERE}: no student is called `{name}`")
    partnership = share_grade(students[visit.key_of(_field("student"))], other, _WHERE)
    return _save(visit, [_replacing(visit, partnership)])


@routes.post("/remove")
def remove(visit: Visit) -> Response:
    wanted = set(request.form.getlist("decision"))
    removals = [
        Decision(kind="remove", student=d.student, question=d.question, replaces=(d.id,))
        for d in chain(*visit.graded.decisions.values())
        if d.id in wanted
    ]
    return _save(visit, removals)


@routes.post("/undo")
def undo(visit: Visit) -> Response:
    """The action that is named, or else this marker's last."""
    history, action = visit.graded.history, _field("action")
    gone = undone(history)
    made = (d for d in history if d.kind != "undo" and d.action not in gone)
    choices = [d for d in made if (d.action == action if action else d.by == visit.marker)]
    if not choices:
        raise UsageError("There is nothing to undo.")
    last = max(choices, key=lambda decision: decision.at)
    about = f"{visit.name(last.student)}, " if last.student else ""
    said = f"Undone: {about}{visit.describe(last)}"
    return _save(visit, [Decision(kind="undo", text=last.action)], said)


@routes.post("/add-work")
def add_work(visit: Visit) -> Response:
    key, added = visit.key_of(_field("student")), visit.graded.folder.added
    if not (uploads := [upload for upload in request.files.getlist("work") if upload.filename]):
        raise UsageError(f"{_WHERE}: choose a file")
    if (added / key).exists() or visit.graded.students[key].source == "added":
        raise UsageError(f"{_WHERE}: {added} has work of this student's already. Move that first")
    (added / key).mkdir(parents=True)
    for upload in uploads:
        stem, dot, suffix = (upload.filename or "").rpartition(".")
        with (added / key / f"{file_name(stem)}{dot}{file_name(suffix)}").open("xb") as file:
            upload.save(file)
    return _said("Saved in added/. Run grade-class again to grade it.")


@routes.post("/write")
def write(visit: Visit) -> Response:
    visit.workspace.write_reports()
    return _said("The grades, gradebook and feedback are written.")

"""From the grader's result and people's decisions to a grade. Nothing here reads or writes a file.

In order: each task's score and each written answer's mark; the late policy; an overridden total;
and last the adjustments.
"""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

from msgspec.structs import replace

from bayeslab.classroom.decisions.decision import (
    Basis,
    Decision,
    Rulings,
    lasting_hash,
    rulings,
    scale,
)
from bayeslab.classroom.decisions.rubric import Rubric
from bayeslab.classroom.grades.lateness import lateness
from bayeslab.classroom.lms.hand_in import HandIn
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Result, Task, WrittenAnswer
from bayeslab.reports.final_grade import Change, Comment, FinalGrade

BROKEN = "the grader broke"
AWAITING = "written answers await marks"
UNSETTLED = "decisions clash or no longer fit; see `bayeslab review`"
_SUBJECTS = {"score": "score", "adjust": "adjustment", "due": "extension", "partner": "partner"}


def apply(
    work: HandIn,
    raw: Result,
    decisions: Iterable[Decision],
    kit: Kit,
    rubrics: Mapping[str, Rubric],
) -> FinalGrade:
    """`decisions` are those in force for this student. The grade is final unless `withheld`."""
    result = replace(raw, submission=work.student, comments=[], answers=[])
    result.notes, result.flags = [*raw.notes, *work.notes], [*raw.flags, *work.flags]
    final = FinalGrade(result=result, name=work.student, task_scores={}, submitted=work.submitted)
    decided = _usable(final, decisions, kit)

    extension = decided.one("due")
    due = datetime.fromisoformat(extension.text) if extension else None
    final.late, final.late_share = lateness(work, kit.settings, due)
    for task in raw.tasks:
        _score_task(final, task, decided)
    for answer in raw.answers:
        rubric = rubrics.get(answer.id, Rubric({}))
        result.answers.append(_marked(final, answer, decided.one("score", answer.id), rubric))
    _add_up(final, raw, decided)

    comments = (Comment(d.text, d.question, d.place) for d in decided.of_kind("comment"))
    final.comments = list(dict.fromkeys(comments))
    result.comments += [change.text for change in final.changes]
    result.comments += map(str, final.comments)
    if final.problems:
        final.withheld = UNSETTLED
    elif result.score is None:
        final.withheld = BROKEN
    elif final.awaiting:
        final.withheld = AWAITING
    return final


def basis_now(final: FinalGrade, question: str, kit: Kit, covers: Sequence[str] = ()) -> Basis:
    """What to note with a score that is given to a student who stands so."""
    result, out_of = final.result, scale(kit, question, covers)
    if not question:
        was = None if result.fault else _earned(final, covers)
        return Basis(out_of, was, tuple(covers))
    if kit.tasks[question].rubric:
        hashes = (_hash(a) for a in result.answers if a.id == question and not result.fault)
        return Basis(out_of, answer=next(hashes, ""))
    return Basis(out_of, next((task.score for task in result.tasks if task.id == question), None))


def _usable(final: FinalGrade, decisions: Iterable[Decision], kit: Kit) -> Rulings:
    """Leave out the decisions that cannot count, and note why."""
    fitting = []
    for decision in decisions:
        if decision.question and decision.question not in kit.tasks:
            continue  # the task is off, and the class's page lists this decision
        basis, points = decision.basis, decision.points
        if basis and points is not None:
            now = scale(kit, decision.question, basis.covers)
            if basis.scale != now:
                text = f"{decision.by} gave {points:g} out of {basis.scale}, which is now {now}."
                final.problems.append(text)
                continue
        fitting.append(decision)
    decided = rulings(fitting)
    for subject, differing in decided.conflicts.items():
        people = " and ".join(sorted({decision.by for decision in differing}))
        about = f" for {subject.question}" if subject.question else ""
        final.problems.append(f"{people} differ on the {_SUBJECTS[subject.kind]}{about}.")
    return decided


def _overridden(final: FinalGrade, earned: float, override: Decision) -> float:
    """An override that raised a score is a floor, and one that lowered it stands as it is."""
    given = override.points or 0
    was = override.basis.was if override.basis else earned
    if was is None or given >= was:
        return max(given, earned)
    if given < earned and (earned != was or override.is_row):
        final.concerns.append(f"An override gives {given:g} where the grader now gives {earned:g}.")
    return given


def _adjusted(score: float, adjustments: list[Decision]) -> float:
    percent = sum(decision.points or 0 for decision in adjustments if decision.percent)
    points = sum(decision.points or 0 for decision in adjustments if not decision.percent)
    return max(0, score * max(0, 1 + percent / 100) + points)


def _score_task(final: FinalGrade, task: Task, decided: Rulings) -> None:
    score: float = task.score
    if override := decided.one("score", task.id):
        score = _overridden(final, score, override)
    if adjustments := decided.adjustments(task.id):
        score = min(_adjusted(score, adjustments), task.max_score)
    score = round(score, 4)
    final.task_scores[task.id] = score
    if score != task.score:
        final.result.comments.append(f"{task.id}: changed from {task.score} to {score:g}.")


def _marked(
    final: FinalGrade, answer: WrittenAnswer, mark: Decision | None, rubric: Rubric
) -> WrittenAnswer:
    if not mark:
        is_blank = not (answer.text or answer.unreadable)
        return replace(answer, score=0) if is_blank else answer
    changed = mark.basis and mark.basis.answer not in ("", _hash(answer))
    if changed and not final.result.fault:
        final.concerns.append(
            f"The answer to {answer.id} has changed since {mark.by} marked it "
            f"(it is now version {_hash(answer)})."
        )
    if mark.points is not None:
        return replace(answer, score=mark.points)
    if unusable := [t for t in mark.ticks if t not in rubric.items or t in rubric.disputed]:
        why = "markers differ on" if unusable[0] in rubric.disputed else "the rubric has lost"
        final.problems.append(f"The mark for {answer.id} ticks an item that {why}.")
        return answer
    final.rubrics[answer.id] = [(item, n in mark.ticks) for n, item in rubric.items.items()]
    ticked = sum(rubric.items[name].points for name in mark.ticks)
    return replace(answer, score=round(min(max(ticked, 0), answer.max_score), 4))


def _earned(final: FinalGrade, questions: Sequence[str]) -> float:
    """The tasks and these written questions, less the late penalty."""
    marks = sum(a.score or 0 for a in final.result.answers if a.id in questions)
    return round((sum(final.task_scores.values()) + marks) * (1 - final.late_share), 4)


def _add_up(final: FinalGrade, raw: Result, decided: Rulings) -> None:
    result, total = final.result, decided.one("score")
    covers = total.basis.covers if total and total.basis else ()
    final.awaiting = [a.id for a in result.answers if a.score is None and a.id not in covers]
    result.max_score += sum(a.max_score for a in result.answers if a.id not in final.awaiting)
    if raw.score is None and not total:
        return
    score = sum(final.task_scores.values()) + sum(a.score or 0 for a in result.answers)

    def change(text: str, new: float) -> float:
        if round(new - score, 4):
            final.changes.append(Change(text, round(new - score, 4)))
        return new

    share = final.late_share
    score = change(f"Handed in {final.late}: -{100 * share:g}%.", score * (1 - share))
    if total:
        # Marks that came after the total add to it, so that no mark can lower the grade.
        replaced = _earned(final, covers)
        given = _overridden(final, replaced, total)
        score = change(f"The staff set the total to {given:g}.", score - replaced + given)
    if adjustments := decided.adjustments():
        amounts = " and ".join(f"{d.points:+g}{'%' if d.percent else ''}" for d in adjustments)
        score = change(f"Adjusted by {amounts}.", _adjusted(score, adjustments))
    result.score = round(score, 4)
    if total or (result.score, result.max_score) != (raw.score, raw.max_score):
        result.raw_score = raw.score


def _hash(answer: WrittenAnswer) -> str:
    return lasting_hash(" ".join(answer.text.split()), 8)

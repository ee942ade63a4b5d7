"""One student's grade once people's decisions are applied, and where its points went."""

from typing import NamedTuple

from msgspec import Struct

from bayeslab.engine.feedback.advice import Advice, advise
from bayeslab.engine.result import Result, Slip
from bayeslab.engine.settings import RubricItem


class Place(Struct, frozen=True):
    """A line of a student's code."""

    file: str  # a key of Result.code
    line: int
    code: str  # the line's text, by which it is found again after a resubmission


class Comment(NamedTuple):
    text: str
    question: str = ""  # the task or written question that it is about, if any
    place: Place | None = None

    def __str__(self) -> str:
        about = f"{self.place.file}, line {self.place.line}" if self.place else self.question
        return f"{about}: {self.text}" if about else self.text


class Change(NamedTuple):
    """Something that acts on the whole grade, such as a late penalty."""

    text: str
    points: float  # gained, or lost if negative


class Move(Struct):
    """A regrade that changed a final grade."""

    on: str  # the date
    before: str  # as in "89/100"
    after: str


class FinalGrade(Struct, kw_only=True):
    result: Result  # with the final score, the marks and the comments
    name: str
    task_scores: dict[str, float]  # final, where result.tasks has the grader's own
    key: str = ""  # names the student's files
    ids: list[str] = []
    submitted: str = ""
    late: str = ""  # as in "2 days late"; empty if on time
    late_share: float = 0  # of the grade, lost to the late policy
    rubrics: dict[str, list[tuple[RubricItem, bool]]] = {}  # each item, and if it is ticked
    comments: list[Comment] = []
    changes: list[Change] = []
    moves: list[Move] = []
    awaiting: list[str] = []  # the written questions that a person has yet to mark
    withheld: str = ""  # why the grade is not final; empty if it is
    problems: list[str] = []  # instructor only: decisions that clash or no longer fit
    concerns: list[str] = []  # instructor only: why a person should still look

    @classmethod
    def of(cls, result: Result) -> FinalGrade:
        """A result about which nobody has decided anything."""
        return cls(
            result=result,
            name=result.submission,
            task_scores={task.id: task.score for task in result.tasks},
            awaiting=[answer.id for answer in result.answers if answer.score is None],
        )


class Loss(NamedTuple):
    points: float  # negative for a gain, such as extra credit
    heading: str
    advice: Advice | None = None
    slips: tuple[Slip, ...] = ()
    question: str = ""


def losses(final: FinalGrade, result: Result) -> list[Loss]:
    """They add up to the maximum less the score. `result` is the view that the reader may see."""
    if result.fault:
        return []
    left = {task.id: task.max_score - final.task_scores[task.id] for task in result.tasks}
    task_of = {id(check): task.id for task in result.tasks for check in task.checks}
    found = []
    for advice in advise(result):
        tasks = {task_of[id(check)] for check in (advice.check, *advice.others)}
        slips = tuple(slip for slip in result.slips if tasks.intersection(slip.tasks[:1]))
        found.append(Loss(sum(left.pop(task, 0) for task in tasks), advice.heading, advice, slips))
    stubs = [t.id for t in result.tasks if any(c.status == "unwritten" for c in t.checks)]
    for heading, candidates in (("Not written", stubs), ("Not given in full", list(left))):
        if names := [task for task in candidates if left.get(task)]:
            found.append(Loss(sum(map(left.pop, names)), f"{heading}: {', '.join(names)}"))
    for answer in result.answers:
        lost = answer.max_score - (answer.score or 0)
        if lost and answer.id not in final.awaiting:
            how = "" if answer.text or answer.unreadable else " (left blank)"
            found.append(Loss(lost, f"{answer.title}{how}", question=answer.id))
    found += [Loss(-change.points, change.text) for change in final.changes]
    return [loss._replace(points=round(loss.points, 4)) for loss in found]

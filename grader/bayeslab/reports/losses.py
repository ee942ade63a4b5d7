"""Where a student's points went: each cause once, with what it cost."""

from typing import NamedTuple

from bayeslab.engine.feedback.advice import Advice, advise
from bayeslab.engine.result import Result, Slip
from bayeslab.reports.standing import Standing


class Loss(NamedTuple):
    points: float  # negative for a gain, such as extra credit
    heading: str
    advice: Advice | None = None
    slips: tuple[Slip, ...] = ()
    question: str = ""


def losses(standing: Standing, result: Result) -> list[Loss]:
    """They add up to the maximum less the score. `result` is the view that the reader may see."""
    if result.fault:
        return []
    left = {task.id: task.max_score - standing.task_scores[task.id] for task in result.tasks}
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
        if lost and answer.id not in standing.awaiting:
            how = "" if answer.text or answer.unreadable else " (left blank)"
            found.append(Loss(lost, f"{answer.title}{how}", question=answer.id))
    found += [Loss(-change.points, change.text) for change in standing.changes]
    return [loss._replace(points=round(loss.points, 4)) for loss in found]

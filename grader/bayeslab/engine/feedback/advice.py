"""What to tell a student: each cause once, the most useful first."""

from typing import NamedTuple

from bayeslab.engine.result import Check, Mistake, Result, Task

FINISHED = ("done", "answered")


class Advice(NamedTuple):
    task: Task
    check: Check  # the one that shows the cause best
    mistake: Mistake | None
    others: list[Check]  # that fail for the same cause, or in the same task

    @property
    def heading(self) -> str:
        if self.mistake:
            return f"{self.task.id}: {self.mistake.title}"
        return f'{self.task.id} fails the check "{self.check.title.removesuffix(".")}"'


def advise(result: Result) -> list[Advice]:
    """Stubs are left out, and so are tasks that wait for another: the task list shows those."""
    mistakes = {mistake.id: mistake for mistake in result.mistakes}
    causes: dict[str, Advice] = {}
    for task in result.tasks:
        wrong = [check for check in task.checks if check.is_wrong]
        if not wrong or task.waits_for:
            continue
        first = wrong[0]
        same_exception = first.status == "error" and not first.hidden and first.line
        cause = first.mistake or (f"{first.file}:{first.line}" if same_exception else task.id)
        if cause in causes:
            causes[cause].others.extend(wrong)
        else:
            causes[cause] = Advice(task, first, mistakes.get(first.mistake or ""), wrong[1:])
    return sorted(causes.values(), key=lambda advice: (not advice.mistake, advice.check.hidden))


def standing(task: Task) -> str:
    """A few words on where a task stands."""
    statuses = [check.status for check in task.checks]
    if set(statuses) <= {"passed"}:
        return "done" if task.max_score else "answered"  # its points are all hidden
    if task.waits_for:
        return f"waits for {', '.join(task.waits_for)}"
    if set(statuses) <= {"passed", "unwritten"}:
        return "partly written" if "passed" in statuses else "not written"
    return f"{len(statuses) - statuses.count('passed')} of {len(statuses)} checks fail"


def remarks_on(task: Task) -> list[str]:
    """What a passed check has to say, such as an accuracy, and what is left to write."""
    remarks = [check.message for check in task.checks if check.status == "passed" and check.message]
    unwritten = [check for check in task.checks if check.status == "unwritten"]
    if 0 < len(unwritten) < len(task.checks) and not task.waits_for:
        first = unwritten[0]
        remarks.append(f"Not written: {first.title}" if first.hidden else first.message)
    return remarks


def notes_on(result: Result) -> list[str]:
    return [*result.notes, *filter(None, [awaiting_marks(result)])]


def headline(result: Result) -> str:
    return "not graded" if result.score is None else f"{result.score:g}/{result.max_score}"


def awaiting_marks(result: Result) -> str:
    """A sentence on the written answers that are not marked yet, if there are any."""
    waiting = [answer for answer in result.answers if answer.score is None]
    if not waiting:
        return ""
    blank = [answer.id for answer in waiting if not answer.text]
    return (
        f"Awaiting marks: {len(waiting)} written, worth {sum(a.max_score for a in waiting)} points "
        "that are in neither the score nor its maximum."
    ) + (f" Left blank: {', '.join(blank)}." if blank else "")

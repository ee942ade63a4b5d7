"""What to tell a student: each cause once, the most useful first."""

from typing import Literal, NamedTuple

from bayeslab.engine.result import Mistake, Result, Task, Verdict

Colour = Literal["green", "amber", "red"]


class Advice(NamedTuple):
    task: Task
    check: Verdict  # the one that shows the cause best
    mistake: Mistake | None
    others: list[Verdict]  # that fail for the same cause, or in the same task

    @property
    def heading(self) -> str:
        if self.mistake:
            return f"{self.task.id}: {self.mistake.title}"
        if self.task.suspects:
            names = " and ".join(name.rpartition(".")[2] for name in self.task.suspects)
            other = "what is stored for" if "." in self.task.suspects[0] else "the use of"
            pronoun = "them" if len(self.task.suspects) > 1 else "it"
            return f"{self.task.id}: the fault is in {names}, or in {other} {pronoun}"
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
        cause = _cause(task, first)
        if cause in causes:
            causes[cause].others.extend(wrong)
        else:
            causes[cause] = Advice(task, first, mistakes.get(first.mistake or ""), wrong[1:])
    return sorted(causes.values(), key=lambda advice: (not advice.mistake, advice.check.hidden))


def _cause(task: Task, check: Verdict) -> str:
    """Tasks share a cause if they show the same mistake, or raise an exception at the same line."""
    if check.mistake:
        return check.mistake
    if check.status == "error" and check.line and not check.hidden:
        return f"{check.file}:{check.line}"
    return task.id


def lesson(mistake: Mistake) -> str:
    return f'{mistake.lesson} Reread "{mistake.reread}".'


def colour_of(task: Task) -> Colour:
    """Red is for a bug of its own. Amber is for a task that is unwritten, or waits for another."""
    if task.is_passed:
        return "green"
    is_wrong = any(check.is_wrong for check in task.checks)
    return "red" if is_wrong and not task.waits_for else "amber"


def state_in_words(task: Task) -> str:
    """A few words on where a task stands."""
    statuses = [check.status for check in task.checks]
    if not statuses:
        return "hidden checks only"
    if task.is_passed:
        return "done" if task.max_score else "answered"  # all its points are hidden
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
    return [*remarks, restoration(task)] if task.restored else remarks


def restoration(task: Task) -> str:
    cost = task.max_score - task.score
    return f"One bug costs at most {cost} of these {task.max_score} points."


def notes_on(result: Result) -> list[str]:
    awaiting = awaiting_marks(result)
    return [*result.notes, awaiting] if awaiting else result.notes


def headline(result: Result) -> str:
    return "not graded" if result.score is None else f"{result.score:g}/{result.max_score}"


def awaiting_marks(result: Result) -> str:
    """A sentence on the written answers that are not marked yet, if there are any."""
    waiting = [answer for answer in result.answers if answer.score is None]
    if not waiting:
        return ""
    points = sum(answer.max_score for answer in waiting)
    text = (
        f"Awaiting marks: {len(waiting)} written, worth {points} points "
        "that are in neither the score nor its maximum."
    )
    if blank := [answer.id for answer in waiting if not answer.text]:
        text += f" Left blank: {', '.join(blank)}."
    return text

"""Where a student stands with the public checks that they asked for, whatever it is shown in."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from bayeslab.engine.feedback.advice import Advice, advise, headline
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Result, Task, Verdict


@dataclass
class Progress:
    marked: Result  # with the tasks that those asked for build on
    kit: Kit
    title: str
    asked: Collection[str]  # the ids of checks
    rerun: Callable[[Verdict], str]  # what to paste to run one check again
    shows_every_failure: bool = False

    @cached_property
    def _counted(self) -> list[Task]:
        """The tasks that were asked for, and those that have no public check to ask for."""
        return [
            task
            for task in self.marked.tasks
            if not task.checks or any(check.id in self.asked for check in task.checks)
        ]

    @cached_property
    def result(self) -> Result:
        """A task that a counted one waits for is shown too, as the cause."""
        tasks, counted = self.marked.tasks, self._counted
        shown = {task.id for task in counted}
        for task in reversed(tasks):
            if task.id in shown:
                shown.update(task.waits_for)
        return replace(
            self.marked,
            submission=self.title,
            tasks=[task for task in tasks if task.id in shown],
            score=sum(task.score for task in counted),
            max_score=sum(task.max_score for task in counted),
        )

    @property
    def advice(self) -> list[Advice]:
        """Each cause once, or else every failing check that was asked for."""
        if not self.shows_every_failure:
            return advise(self.result)
        untold = {mistake.id: mistake for mistake in self.result.mistakes}
        return [
            Advice(task, check, untold.pop(check.mistake or "", None), [])
            for task in self.result.tasks
            for check in task.checks
            if check.is_wrong and check.id in self.asked
        ]

    @property
    def total(self) -> str:
        hidden = sum(self.kit.points(task.id, hidden=True) for task in self._counted)
        return f"So far: {headline(self.result)} public points. Hidden checks hold {hidden} more."

    @property
    def next_step(self) -> str:
        tasks, answers, every_task = self.result.tasks, self.result.answers, self.kit.tasks
        unfinished = [task.id for task in tasks if not task.is_passed]
        unfinished += [answer.id for answer in answers if not answer.text]
        if unfinished:
            return f"Next task: {unfinished[0]} ({every_task[unfinished[0]].title})."
        order = list(every_task)
        done = [task.id for task in tasks] + [answer.id for answer in answers]
        if later := order[max(map(order.index, done), default=-1) + 1 :]:
            return f"Next in the handout: {later[0]} ({every_task[later[0]].title})."
        return "Hidden checks try other inputs, so compare your code with each docstring."

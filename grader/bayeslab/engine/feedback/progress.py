"""Where a student stands with the public checks that they asked for, whatever it is shown in."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from bayeslab.engine.feedback.advice import FINISHED, Advice, advise, headline, standing
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Check, Result


@dataclass
class Progress:
    marked: Result  # with the tasks that those asked for build on
    kit: Kit
    title: str
    asked: Collection[str]  # the ids of checks
    rerun: Callable[[Check], str]  # what to paste to run one check again
    shows_every_failure: bool = False

    @cached_property
    def result(self) -> Result:
        """Only the tasks asked for count. One that they wait for is shown too, as the cause."""
        tasks = self.marked.tasks
        counted = [t for t in tasks if not t.checks or any(c.id in self.asked for c in t.checks)]
        shown = {task.id for task in counted}
        for task in reversed(tasks):
            shown.update(task.waits_for if task.id in shown else [])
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
        counted = (t for t in self.result.tasks if any(c.id in self.asked for c in t.checks))
        hidden = sum(self.kit.points(task.id, hidden=True) for task in counted)
        return f"So far: {headline(self.result)} public points. Hidden checks hold {hidden} more."

    @property
    def next_step(self) -> str:
        tasks, order = self.result.tasks, list(self.kit.tasks)
        unfinished = [task.id for task in tasks if standing(task) not in FINISHED]
        blank = [answer.id for answer in self.result.answers if not answer.text]
        seen = [task.id for task in tasks] + [answer.id for answer in self.result.answers]
        later = order[max(map(order.index, seen), default=-1) + 1 :]
        if upcoming := unfinished or blank or later:
            which = "Next task" if unfinished or blank else "Next in the handout"
            return f"{which}: {upcoming[0]} ({self.kit.tasks[upcoming[0]].title})."
        return "Hidden checks try other inputs, so compare your code with each docstring."

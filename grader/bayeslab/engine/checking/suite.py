"""One part's checks, with all that running them needs. It serves any number of submissions."""

import ast
from dataclasses import dataclass
from functools import cached_property

from bayeslab.engine.checking.answer_key import AnswerKey
from bayeslab.engine.checking.catalogue import Wrong, read_catalogue
from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.specification import Specification
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.settings import TaskSettings


@dataclass(eq=False)
class Suite:
    kit: Kit
    part: str
    checks: list[Check]
    starter: Starter  # of all the parts that are on
    key: AnswerKey

    @classmethod
    def of_each_part(
        cls, kit: Kit, checks: list[Check], *, in_worker: bool = False
    ) -> list["Suite"]:
        starter = Starter.of(kit)
        return [
            cls(
                kit,
                part,
                [check for check in checks if check.part == part],
                starter,
                AnswerKey.of(kit, part, in_worker=in_worker),
            )
            for part in kit.parts
        ]

    def checks_of(self, task: str, *, hidden: bool | None = None) -> list[Check]:
        """The public ones first."""
        return [c for c in self.checks if c.task == task and hidden in (None, c.hidden)]

    def tasks_with_same_names(self, task: str) -> list[str]:
        """Those on its class, say, with the task itself, in the handout's order."""
        names, tasks = set(self.tasks[task].names), self.kit.parts[self.part].tasks
        return [other for other, settings in tasks.items() if names.intersection(settings.names)]

    def asks_for_code(self, task: str) -> bool:
        """For a function or a class, and not only for a number or a text."""
        definitions = map(self.specification.definition, self.tasks[task].names)
        return any(isinstance(each, ast.FunctionDef | ast.ClassDef) for each in definitions)

    @property
    def tasks(self) -> dict[str, TaskSettings]:
        """In the handout's order, and with those that are off."""
        return self.kit.settings.part[self.part].tasks

    @cached_property
    def specification(self) -> Specification:
        return Specification.of(self.kit, self.part)

    @cached_property
    def known_mistakes(self) -> list[Wrong]:
        """A release has no catalogue. One that cannot be read is for `verify` to report."""
        try:
            return read_catalogue(self.kit, self.part).wrong
        except UsageError:
            return []

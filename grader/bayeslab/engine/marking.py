"""Marking the tasks under one reading of a submission."""

from collections.abc import Iterable

import msgspec

from bayeslab.engine.checking import mistakes
from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.checking.checker import CodeUnderTest
from bayeslab.engine.checking.failure import Failure
from bayeslab.engine.checking.mistakes import Signature
from bayeslab.engine.result import Check, Mistake, Result, Task
from bayeslab.engine.text import printable

_HIDDEN_VERDICTS = {
    "failed": "This hidden check is not met.",
    "error": "Your code raised an exception or broke a limit on a hidden input.",
    "timeout": "Your code did not finish in time on a hidden input.",
    "unwritten": "The code for this is not written yet.",
}


class Marker:
    """Marks the code as it was handed in. With the solution at hand, `FairMarker` does better."""

    def __init__(self, code: CodeUnderTest) -> None:
        self.code = code
        self.checker = code.checker
        self.kit = code.checker.kit
        self.failed: list[str] = []  # tasks
        self.result = Result(submission="", score=0, max_score=0)

    def mark(self, tasks: Iterable[str]) -> Result:
        """The result has all that the checks tell, and no notes on the files."""
        result = self.result
        try:
            for task in tasks:
                result.tasks.append(self.mark_task(task))
                if any(check.status != "passed" for check in result.tasks[-1].checks):
                    self.failed.append(task)
        finally:
            self.close()
        result.score = sum(task.score for task in result.tasks)
        result.max_score = sum(task.max_score for task in result.tasks)
        return result

    def mark_task(self, task_id: str) -> Task:
        checks = self.checker.checks_of(task_id)
        attempts = [self.attempt(check) for check in checks]
        task = self.task_from(task_id, attempts)
        task.waits_for = self._waits_for(task_id)
        if not task.waits_for and any(check.is_wrong for check in task.checks):
            self.name_mistake(task, self.matching_signatures(task_id, attempts))
        return task

    def attempt(self, check: CheckFunction) -> Attempt:
        return self.code.attempt(check)

    def close(self) -> None:
        self.code.close()

    def _waits_for(self, task: str) -> list[str]:
        """The failed tasks whose code it uses, and one with a named mistake in the same class."""
        if not self.failed:
            return []
        names = set(self.kit.tasks[task].names)
        named = [
            earlier.id for earlier in self.result.tasks if any(c.mistake for c in earlier.checks)
        ]
        same_code = [earlier for earlier in named if names & set(self.kit.tasks[earlier].names)]
        return [helper for helper in self.used_by(task) if helper in self.failed] + same_code

    def used_by(self, task: str) -> list[str]:
        """The part's earlier tasks whose functions this student's code for a task mentions."""
        tasks = self.kit.settings.part[self.kit.part_of(task)].tasks
        own = tasks[task].names
        statements = (s for s in self.code.reading.needed_for(own) if not s.is_import)
        used = {part for s in statements for use in s.names.uses for part in use.path} - set(own)
        earlier = list(tasks)[: list(tasks).index(task)]
        return [t for t in earlier if used & set(tasks[t].names)]

    def task_from(self, task_id: str, attempts: list[Attempt]) -> Task:
        pairs = zip(self.checker.checks_of(task_id), attempts, strict=True)
        checks = [self._verdict(check, attempt) for check, attempt in pairs]
        score, most = sum(c.score for c in checks), sum(c.max_score for c in checks)
        if score == most > 0 and any(check.status != "passed" for check in checks):
            # With more checks than points some are worth 0, and failing those must cost too.
            next(check for check in reversed(checks) if check.score).score -= 1
            score -= 1
        part, title = self.kit.part_of(task_id), self.kit.tasks[task_id].title
        return Task(id=task_id, part=part, title=title, score=score, max_score=most, checks=checks)

    def matching_signatures(self, task: str, attempts: list[Attempt]) -> list[Signature]:
        """The known mistakes that behave just so in the task's public checks."""
        public = attempts[: len(self.checker.checks_of(task, hidden=False))]
        return [
            each for each in self.signatures(task) if mistakes.behaves_like(each.symptoms, public)
        ]

    def signatures(self, task: str) -> list[Signature]:
        """A release's answer key has them."""
        return msgspec.convert(
            self.checker.key.get(mistakes.key_entry(task), list), list[Signature]
        )

    def name_mistake(self, task: Task, matches: list[Signature]) -> Mistake | None:
        """Only if one mistake alone fits."""
        if len({match.mistake.id for match in matches}) != 1:
            return None
        self.result.mistakes.append(mistake := matches[0].mistake)
        for check in task.checks:
            check.mistake = mistake.id if check.is_wrong else None
        return mistake

    def _verdict(self, function: CheckFunction, attempt: Attempt) -> Check:
        failure = attempt.smallest_failure
        check = Check(
            id=function.id,
            title=function.title,
            hidden=function.hidden,
            status=failure.status if failure else "passed",
            score=0 if failure else function.points,
            max_score=function.points,
            stand_ins=attempt.stand_ins,
        )
        if function.hidden:
            check.detail = attempt.message
            if failure:
                hint = "" if failure.status == "unwritten" else function.hint
                check.message = f"{_HIDDEN_VERDICTS[failure.status]} {hint}".strip()
        else:
            check.message = attempt.message
            if failure:
                check.file, check.line = self._place(function.task, failure)
        self.result.flags += map(printable, attempt.flags)
        self.result.leaderboard |= attempt.leaderboard
        return check

    def _place(self, task: str, failure: Failure) -> tuple[str | None, int | None]:
        """A file and a line of it, for an editor or a CI to point at. A notebook has no lines."""
        reading = self.code.reading
        if failure.place and failure.place[0] in reading.code.modules:
            return failure.place
        if home := reading.graded.get(self.kit.tasks[task].names[0]):
            return home.path, home.node.lineno if home.origin == home.path else None
        return None, None

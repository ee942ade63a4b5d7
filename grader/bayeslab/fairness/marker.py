"""Marking with the repairs that earlier tasks have paid for."""

from collections.abc import Iterable

from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.checking.checker import CodeUnderTest
from bayeslab.engine.checking.mistakes import Signature
from bayeslab.engine.marking import Marker
from bayeslab.engine.result import Result, Slip, Task
from bayeslab.fairness import known_mistakes
from bayeslab.fairness.slips import telling
from bayeslab.fairness.slips.search import SlipSearch
from bayeslab.fairness.stand_ins import WithStandIns, stand_ins_for
from bayeslab.fairness.versions import Versions


class FairMarker(Marker):
    def __init__(self, code: CodeUnderTest, *, find_slips: bool = True) -> None:
        super().__init__(code)
        self.search = SlipSearch(self.kit) if find_slips else None
        self.versions = Versions(code)
        self.tasks: list[str] = []  # those to mark
        self.unmended: list[str] = []  # failed tasks without a slip, which need stand-ins
        self.recognised: list[tuple[str, Signature]] = []  # each with the task that paid for it

    def mark(self, tasks: Iterable[str]) -> Result:
        self.tasks = list(tasks)
        result = super().mark(self.tasks)
        if replaced := {name for t in result.tasks for c in t.checks for name in c.stand_ins}:
            result.notes.append(
                f"The reference stood in for your {', '.join(sorted(replaced))} in the tasks "
                "that build on it, so that one bug costs points only once."
            )
        return result

    def mark_task(self, task_id: str) -> Task:
        checks = self.checker.checks_of(task_id)
        versions = self._versions_for(task_id)
        attempts = [self._best_attempt(check, versions) for check in checks]
        task = self.task_from(task_id, attempts)
        self._credit_slips(task, checks)
        failed = [check for check, a in zip(checks, attempts, strict=True) if a.failures]
        if not failed:
            return task
        if self.result.slips:
            telling.keep_edit_secret(self.result.slips[-1], task, checks, self.code, versions[0])
        self._recognise(task, versions[0])
        if not self._mend_slip(task, versions[0], failed):
            self.unmended += [*self._helpers_to_blame(task_id), task_id]
        return task

    def signatures(self, task: str) -> list[Signature]:
        return known_mistakes.signatures(self.checker, task)

    def close(self) -> None:
        self.versions.close()

    def _helpers(self, task: str) -> list[str]:
        """The part's earlier tasks whose functions the solution or this student builds on."""
        tasks = self.kit.settings.part[self.kit.part_of(task)].tasks
        used = self.used_by(task)
        return [other for other in tasks if other in used or other in tasks[task].builds_on]

    def _versions_for(self, task: str) -> list[CodeUnderTest]:
        # Nobody checks a task that is off, so its function may be wrong too.
        doubted = {*self.unmended, *self.failed, *self.kit.off_tasks}
        if not doubted:
            return [self.code]
        helpers = self._helpers(task)
        unmended = [helper for helper in helpers if helper in self.unmended]
        return self.versions.to_try(task, unmended, [h for h in helpers if h in doubted])

    def _best_attempt(self, check: CheckFunction, versions: list[CodeUnderTest]) -> Attempt:
        for version in versions:
            if not version.attempt(check).failures:
                return version.attempt(check)
        attempt = versions[0].attempt(check)
        if paid_in := self._explained_by(check, attempt):
            return Attempt(
                notes=[f"Only the mistake in {paid_in} shows here, and it costs points once."]
            )
        return attempt

    def _explained_by(self, check: CheckFunction, attempt: Attempt) -> str | None:
        """The earlier task whose known mistake fails this check in just the same way, if any."""
        names = set(self.kit.tasks[check.task].names)
        has_crashed = any(failure.status != "failed" for failure in attempt.failures)
        for task, signature in self.recognised:
            # A crash in a helper shows nothing of the code that called it, which may be a stub.
            is_telling = not has_crashed or names & set(self.kit.tasks[task].names)
            if (
                is_telling
                and self.kit.part_of(task) == check.part
                and known_mistakes.is_matched_in(self.checker, signature, [check], [attempt])[0]
            ):
                return task
        return None

    def _recognise(self, task: Task, version: CodeUnderTest) -> None:
        if not any(check.is_wrong for check in task.checks):
            return
        attempts = [version.attempt(check) for check in self.checker.checks_of(task.id)]
        matches = known_mistakes.confirmed(
            self.matching_signatures(task.id, attempts), task.id, version
        )
        # Code that only ever crashes is like the variant without proving anything else right.
        symptoms = (symptom for attempt in attempts for symptom in attempt.symptoms())
        gives_values = any(symptom is None or symptom[0] == "gave" for symptom in symptoms)
        if self.name_mistake(task, matches) and gives_values:
            self.recognised.append((task.id, matches[0]))

    def _mend_slip(self, task: Task, version: CodeUnderTest, failed: list[CheckFunction]) -> bool:
        if not self.search:
            return False
        stand_ins = version.stand_ins if isinstance(version, WithStandIns) else ()
        tasks = self.kit.settings.part[task.part].tasks
        passed = (helper for helper in self._helpers(task.id) if helper not in self.failed)
        proven_names = {name for helper in passed for name in tasks[helper].names}
        if not (edit := self.search.find(version, stand_ins, failed, proven_names)):
            return False
        line = edit.line_before(self.versions.edits)
        slip = Slip(file=edit.origin, line=line, tasks=[task.id], kind=edit.kind, edit=edit.diff)
        self.versions.add_edit(edit)
        self.result.slips.append(slip)
        telling.point_at(slip, edit, task)
        return True

    def _credit_slips(self, task: Task, checks: list[CheckFunction]) -> None:
        """List the task with each slip that would have cost it points."""
        pairs = zip(checks, task.checks, strict=True)
        passed = [check for check, seen in pairs if seen.status == "passed" and not check.slow]
        for edit, slip in zip(self.versions.edits, self.result.slips, strict=True):
            statements = self.versions.edited.needed_for(self.kit.tasks[task.id].names)
            if any(map(edit.is_in, statements)) and self.code.first_failed(passed):
                slip.tasks.append(task.id)

    def _helpers_to_blame(self, task: str) -> list[str]:
        """A helper may pass its own checks and still fail its callers. Only the first one pays."""
        helpers, checks = self._helpers(task), self.checker.checks_of(task)
        suspects = [helper for helper in helpers if helper not in self.unmended]

        def passes_without(replaced: list[str]) -> bool:
            wanted = [helper for helper in helpers if helper in replaced or helper not in suspects]
            stand_ins = stand_ins_for(wanted, task, self.code, imitate=False)
            return bool(stand_ins) and not self.versions.get(task, stand_ins).first_failed(checks)

        if task == self.tasks[-1] or not suspects or not passes_without(suspects):
            return []
        return next(([helper] for helper in suspects if passes_without([helper])), suspects)

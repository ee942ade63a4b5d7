"""Marking with the repairs that earlier tasks have paid for."""

from collections.abc import Iterable

from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.checker import CodeUnderTest
from bayeslab.engine.checking.mistakes import Signature
from bayeslab.engine.checking.suite import CheckFunction
from bayeslab.engine.marking import Marker
from bayeslab.engine.result import Result, Slip, Task
from bayeslab.fairness import known_mistakes
from bayeslab.fairness.slips.edit import Edit
from bayeslab.fairness.slips.search import SlipSearch
from bayeslab.fairness.stand_in_proxy import StandIn
from bayeslab.fairness.stand_ins import WithStandIns, stand_ins_for


class FairMarker(Marker):
    def __init__(self, code: CodeUnderTest, *, find_slips: bool = True) -> None:
        super().__init__(code)
        self.search = SlipSearch(self.kit) if find_slips else None
        self.edited = code.reading  # with the edits of all slips so far
        self.edits: list[Edit] = []
        self.broken: list[str] = []  # tasks whose functions need a stand-in
        self.recognised: list[tuple[str, Signature]] = []  # each with the task that paid for it
        self._versions: dict[tuple[int, tuple[StandIn, ...]], CodeUnderTest] = {(0, ()): code}

    def mark(self, tasks: Iterable[str]) -> Result:
        result = super().mark(tasks)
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
        if failed:
            self._keep_edits_secret(task, checks, versions[0])
            self._recognise(task, versions[0])
            if not self._repair_slip(task, versions[0], failed):
                self._blame_a_helper(task_id)
                self.broken.append(task_id)
        return task

    def signatures(self, task: str) -> list[Signature]:
        return known_mistakes.signatures(self.checker, task)

    def close(self) -> None:
        for version in self._versions.values():
            version.close()

    def _versions_for(self, task: str) -> list[CodeUnderTest]:
        """What to run a check on until it passes: the likeliest to pass first, as handed in last.

        The kind of value that a student's helper returns may be relied on, or may be its bug.
        """
        doubted = [*self.broken, *self.failed, *self.kit.off_tasks]  # nobody checks one that is off
        if not doubted:
            return [self.code]
        helpers = self.helpers(task)
        broken = [helper for helper in helpers if helper in self.broken]
        failed = [helper for helper in helpers if helper in doubted]
        imitating = stand_ins_for(broken, task, self.code, imitate=True)
        plain = stand_ins_for(failed, task, self.code, imitate=False)
        versions = [self._version(task, imitating), self._version(task, plain)]
        if self.edits:  # an edit that suits one task may harm the next
            versions.append(self._version(task, plain, edited=False))
        history = self.code.history
        if not (history.hung - history.returned.keys()) & {stand_in.name for stand_in in plain}:
            versions += [self._version(task, ()), self.code]
        return list(dict.fromkeys(versions))

    def _version(
        self, task: str, stand_ins: tuple[StandIn, ...], *, edited: bool = True
    ) -> CodeUnderTest:
        key = len(self.edits) if edited else 0, stand_ins
        if key not in self._versions:
            reading = self.edited if edited else self.code.reading
            self._versions[key] = WithStandIns(
                self.code, reading, self.kit.part_of(task), stand_ins
            )
            self._versions[key].history.data_reads = self.code.history.data_reads  # to be flagged
        return self._versions[key]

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

    def _repair_slip(self, task: Task, version: CodeUnderTest, failed: list[CheckFunction]) -> bool:
        stand_ins = version.stand_ins if isinstance(version, WithStandIns) else ()
        passed = [name for name in self.helpers(task.id) if name not in self.failed]
        edit = self.search.find(version, stand_ins, failed, passed) if self.search else None
        if not edit:
            return False
        line = edit.line_before(self.edits)
        self.edits.append(edit)
        self.edited = edit.applied_to(self.edited)
        slip = Slip(file=edit.origin, line=line, tasks=[task.id], kind=edit.kind, edit=edit.diff)
        self.result.slips.append(slip)
        # In the check's own message, so that it shows only where that verdict does.
        first = next(check for check in task.checks if check.status != "passed")
        pointer = f"Look at {slip.file}, line {line}: one small change there puts this task right."
        first.message = f"{first.message}\n{pointer}"
        if not first.hidden and edit.origin == edit.path:
            first.file, first.line = edit.path, line
        return True

    def _credit_slips(self, task: Task, checks: list[CheckFunction]) -> None:
        """List the task with each slip that would have cost it points."""
        if not self.edits:
            return
        statements = self.edited.needed_for(self.kit.tasks[task.id].names)
        for edit, slip in zip(self.edits, self.result.slips, strict=True):
            pairs = zip(checks, task.checks, strict=True)
            passed = [check for check, c in pairs if c.status == "passed" and not check.slow]
            if any(map(edit.is_in, statements)) and not self.code.passes(passed):
                slip.tasks.append(task.id)

    def _keep_edits_secret(
        self, task: Task, checks: list[CheckFunction], edited: CodeUnderTest
    ) -> None:
        """Edited code could print its edit, which may hold a name from the solution."""
        if not self.edits:
            return
        slip = self.result.slips[-1]
        for function, check in zip(checks, task.checks, strict=True):
            if check.status == "passed" or check.hidden:
                continue
            own, check.detail = self.code.attempts.get(function.id), check.message
            if own and own.packed_symptoms == edited.attempt(function).packed_symptoms:
                check.message, check.detail = self.message_of(own), ""
            else:
                check.file = check.line = None
                check.message = (
                    f"This fails for a reason other than {slip.file}, line {slip.line}. "
                    "Put that line right, and run the check again to see why."
                )

    def _blame_a_helper(self, task: str) -> None:
        """A helper may pass its own checks and still fail its callers. Only the first one pays."""
        helpers = self.helpers(task)
        if set(helpers) <= set(self.broken):
            return
        stand_ins = stand_ins_for(helpers, task, self.code, imitate=False)
        if stand_ins and self._version(task, stand_ins).passes(self.checker.checks_of(task)):
            self.broken += helpers

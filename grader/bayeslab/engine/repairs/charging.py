"""Marking each task with the repairs that earlier tasks have paid for."""

from contextlib import closing
from dataclasses import dataclass, field

from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.solution import Signature
from bayeslab.engine.checking.version import Version
from bayeslab.engine.marking import add_task, name_mistake, tasks_used_by
from bayeslab.engine.reading.reading import Reading
from bayeslab.engine.repairs import known_mistakes
from bayeslab.engine.repairs.slips.search import EFFORT_PER_PART, mend_slip
from bayeslab.engine.repairs.stand_ins import stand_ins_for, with_stand_ins
from bayeslab.engine.result import Result, Slip, Task
from bayeslab.engine.running.proxies import StandIn


@dataclass
class _Repairs:
    """What the tasks so far have paid for, and the versions that were made with it."""

    original: Version
    edited: Version  # with every slip mended. It is the original until one is found
    unmended: list[str] = field(default_factory=list)  # failed tasks that need a stand-in
    mistakes: dict[str, Signature] = field(default_factory=dict)  # by the task that paid
    _versions: dict[tuple[Version, tuple[StandIn, ...]], Version] = field(default_factory=dict)
    _solution: Version | None = None

    def version(self, base: Version, stand_ins: tuple[StandIn, ...]) -> Version:
        """Tasks that need the same repairs get the same version, with its processes."""
        if (base, stand_ins) not in self._versions:
            repaired = (
                with_stand_ins(base, stand_ins, self._start_solution()) if stand_ins else base
            )
            self._versions[base, stand_ins] = repaired
        return self._versions[base, stand_ins]

    def close(self) -> None:
        """The solution has held this student's data, so it ends with their versions."""
        for version in filter(None, [*self._versions.values(), self._solution]):
            version.close()

    def _start_solution(self) -> Version:
        if not self._solution:
            suite, host = self.original.suite, self.original.host
            self._solution = Version.of_kit_code(
                suite, suite.kit.solution(suite.part).encode(), host
            )
        return self._solution


def mark_with_repairs(original: Version, tasks: list[str], *, find_slips: bool) -> Result:
    result = Result()
    original.budget.search_effort = EFFORT_PER_PART
    with closing(_Repairs(original, edited=original)) as repairs:
        for task_id in tasks:
            helpers = _helpers(original, task_id)
            versions = _versions_to_try(repairs, task_id, helpers, result.failed_tasks)
            checks = original.suite.checks_of(task_id)
            attempts = [_best_attempt(repairs, versions, check) for check in checks]
            task = add_task(result, original, task_id, attempts)
            _credit_slips(repairs, task, result.slips)
            if task.is_passed:
                continue
            likeliest = versions[0]
            if result.slips:
                _keep_edit_secret(result.slips[-1], task, original, likeliest)
            _name_mistake(repairs, likeliest, task, result)
            passed = [helper for helper in helpers if helper not in result.failed_tasks]
            if find_slips and (mended := mend_slip(likeliest, task, passed)):
                repairs.edited = original.with_reading(mended.reading)
                result.slips.append(_slip(mended.reading, task))
            elif task_id != tasks[-1]:
                repairs.unmended += [*_helpers_to_blame(repairs, task_id, helpers), task_id]
    return result


def _helpers(version: Version, task: str) -> list[str]:
    """The part's earlier tasks whose functions the solution or this student builds on."""
    tasks, used = version.suite.tasks, tasks_used_by(version, task)
    return [other for other in tasks if other in used or other in tasks[task].builds_on]


def _versions_to_try(
    repairs: _Repairs, task: str, helpers: list[str], failed: list[str]
) -> list[Version]:
    """A check passes if it does in any of these. The likeliest is first, and often all are one."""
    original, edited = repairs.original, repairs.edited
    unmended = [helper for helper in helpers if helper in repairs.unmended]
    # The likeliest: stand-ins for the helpers that no edit mends. If the student's helper returns
    # a Counter, so does its stand-in, since their later code may call `.most_common()`.
    imitating = stand_ins_for(original, unmended, task, imitate=True)
    # But that type may be the very bug, a mended helper may have a second one, and nobody has
    # checked a task that is off. So also try the solution's own functions for all of those.
    suspects = {*unmended, *failed, *original.suite.kit.off_tasks}
    plain = stand_ins_for(original, [helper for helper in helpers if helper in suspects], task)
    # An edit that suits one task may harm the next.
    choices = [(edited, imitating), (edited, plain), (original, plain)]
    # A caller may make up for its helper's bug, unless that helper never returns.
    endless = original.log.hung.keys() - original.log.returned.keys()
    if not any(stand_in.name in endless for stand_in in plain):
        choices += [(edited, ()), (original, ())]
    return [repairs.version(*choice) for choice in dict.fromkeys(choices)]


def _best_attempt(repairs: _Repairs, versions: list[Version], check: Check) -> Attempt:
    for version in versions:
        if not version.attempt(check).failures:
            return version.attempt(check)
    for paid_in, mistake in repairs.mistakes.items():
        if known_mistakes.explains(mistake, paid_in, versions[0], check):
            note = f"Only the mistake in {paid_in} shows here, and it costs points once."
            return Attempt(notes=[note])
    return versions[0].attempt(check)


def _name_mistake(repairs: _Repairs, version: Version, task: Task, result: Result) -> None:
    if any(verdict.is_wrong for verdict in task.checks):
        matches = known_mistakes.recognise(version, task.id)
        if name_mistake(result, task, matches) and known_mistakes.gives_values(version, task.id):
            repairs.mistakes[task.id] = matches[0]


def _helpers_to_blame(repairs: _Repairs, task: str, helpers: list[str]) -> list[str]:
    """A helper may pass its own checks and still fail this task, which then pays for it.

    Such helpers are found by putting stand-ins in their place, and later tasks get those too.
    """
    checks = repairs.original.suite.checks_of(task)
    suspects = [helper for helper in helpers if helper not in repairs.unmended]

    def passes_without(replaced: list[str]) -> bool:
        wanted = [helper for helper in helpers if helper in replaced or helper not in suspects]
        stand_ins = stand_ins_for(repairs.original, wanted, task)
        return bool(stand_ins) and not repairs.version(repairs.edited, stand_ins).first_failed(
            checks
        )

    if not suspects or not passes_without(suspects):
        return []
    return next(([helper] for helper in suspects if passes_without([helper])), suspects)


def _slip(mended: Reading, task: Task) -> Slip:
    """The newest edit. The task's first failed check then points an editor or a CI at its line."""
    *earlier, edit = mended.edits
    line = edit.line_before(earlier)
    first = next(verdict for verdict in task.checks if verdict.status != "passed")
    if not first.hidden and edit.origin == edit.path:  # a notebook has no lines to point at
        first.file, first.line = edit.path, line
    return Slip(file=edit.origin, line=line, tasks=[task.id], kind=edit.kind, edit=edit.diff)


def _credit_slips(repairs: _Repairs, task: Task, slips: list[Slip]) -> None:
    """List the task with each slip that would have cost it points."""
    original, edited = repairs.original, repairs.edited.reading
    pairs = zip(original.suite.checks_of(task.id), task.checks, strict=True)
    passed = [check for check, verdict in pairs if verdict.status == "passed" and not check.slow]
    for edit, slip in zip(edited.edits, slips, strict=True):
        statements = edited.needed_for(original.suite.tasks[task.id].names)
        if any(map(edit.is_in, statements)) and original.first_failed(passed):
            slip.tasks.append(task.id)


def _keep_edit_secret(slip: Slip, task: Task, original: Version, edited: Version) -> None:
    """A later task fails too. Its message is the edited code's, and could give the edit away."""
    for check, verdict in zip(original.suite.checks_of(task.id), task.checks, strict=True):
        if verdict.status == "passed" or verdict.hidden:
            continue
        own = original.attempts.get(check.id)
        if own and own.packed_symptoms == edited.attempt(check).packed_symptoms:
            verdict.message = own.message
        else:
            verdict.detail, verdict.file, verdict.line = verdict.message, None, None
            verdict.message = (
                f"This fails for a reason other than {slip.file}, line {slip.line}. "
                "Put that line right, and run the check again to see why."
            )

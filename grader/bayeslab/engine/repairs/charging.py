"""Marking each task with the repairs that earlier tasks have paid for."""

from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.solution import Signature
from bayeslab.engine.checking.version import Version
from bayeslab.engine.marking import add_task, name_mistake, tasks_used_by
from bayeslab.engine.reading.reading import Reading
from bayeslab.engine.repairs import known_mistakes, twins
from bayeslab.engine.repairs.slips.search import EFFORT, mend_slip
from bayeslab.engine.repairs.stand_ins import stand_ins_for, with_stand_ins
from bayeslab.engine.result import Result, Slip, Task
from bayeslab.engine.running.proxies import StandIns, Twin

_OUT_OF_TIME = "The search for the bug in {} ran out of time, so it may have cost later tasks too."


@dataclass
class _Repairs:
    """What the tasks so far have paid for, and the versions that were made with it."""

    original: Version
    edited: Version  # with every slip mended. It is the original until one is found
    unmended: list[str] = field(default_factory=list)  # failed tasks that need a stand-in
    blamed: list[str] = field(default_factory=list)  # helpers that pass, and yet fail a caller
    twins: dict[str, Twin] = field(default_factory=dict)  # by the class
    mistakes: dict[str, Signature] = field(default_factory=dict)  # by the task that paid
    _versions: dict[tuple[Version, StandIns], Version] = field(default_factory=dict)
    _solution: Version | None = None

    def version(self, base: Version, stand_ins: StandIns) -> Version:
        """Tasks that need the same repairs get the same version, with its processes."""
        if (base, stand_ins) not in self._versions:
            repaired = (
                with_stand_ins(base, stand_ins, self._start_solution()) if stand_ins else base
            )
            self._versions[base, stand_ins] = repaired
        return self._versions[base, stand_ins]

    def with_twin(self, version: Version, twin: Twin) -> Version:
        return self.version(self.edited, (*version.stand_ins, twin))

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
    with closing(_Repairs(original, edited=original)) as repairs:
        for task_id in tasks:
            versions = _versions_to_try(repairs, task_id, _helpers(original, task_id))
            checks = original.suite.checks_of(task_id)
            attempts = [_best_attempt(repairs, versions, check) for check in checks]
            task = add_task(result, original, task_id, attempts)
            _credit_slips(repairs, task, result.slips)
            if task.is_passed:
                continue
            if result.slips:
                _keep_edit_secret(result.slips[-1], task, original, versions[0])
            if original.budget.seconds_left <= 0:
                continue
            with original.budget.afresh():
                _repair(repairs, versions[0], task, result, find_slips, task_id == tasks[-1])
                if original.budget.seconds_left <= 0:
                    result.flags.append(_OUT_OF_TIME.format(task_id))
    return result


def _repair(
    repairs: _Repairs, version: Version, task: Task, result: Result, find_slips: bool, is_last: bool
) -> None:
    """Find out what a failed task has paid for.

    The exact repairs come first. A stand-in or a twin would also hide a second bug, which would
    then cost points only once the first was mended.
    """
    suite, helpers = version.suite, _helpers(repairs.original, task.id)
    proven = [helper for helper in helpers if helper not in result.failed_tasks]
    known = _name_mistake(version, task, result)
    if not suite.asks_for_code(task.id):  # a wrong number is simply wrong
        return
    if known and known_mistakes.skips_work(version, known):
        repairs.unmended.append(task.id)
        return
    is_explained = False
    if known and not known_mistakes.is_constant(version, task.id):
        task.has_one_bug = True
        if known_mistakes.gives_values(version, task.id):
            repairs.mistakes[task.id] = known
            is_explained = known_mistakes.is_all_that_is_wrong(version, task.id, known)
    if find_slips and (mended := mend_slip(version, task.id, proven)):
        _accept_slip(repairs, mended.reading, task, result, is_only_bug=True)
        return
    # In the last task, to name a method or a helper moves no points. It is not worth training runs.
    is_slow = all(c.slow for c in suite.checks_of(task.id) if c.id in version.failed_checks)
    if not is_explained and not (is_last and (is_slow or not find_slips)):
        if not _blame_helpers(repairs, version, task, helpers):
            _find_method(repairs, version, task)
        # The search for two bugs at once is long, so a class gets it only once.
        is_first = not set(suite.tasks_with_same_names(task.id)).intersection(repairs.unmended)
        if find_slips and is_first and not task.suspects:
            _find_slip_beside_another_bug(repairs, version, task, result, proven)
    repairs.unmended.append(task.id)


def _helpers(version: Version, task: str) -> list[str]:
    """The part's earlier tasks whose functions the solution or this student builds on."""
    tasks, used = version.suite.tasks, tasks_used_by(version, task)
    return [other for other in tasks if other in used or other in tasks[task].builds_on]


def _versions_to_try(repairs: _Repairs, task: str, helpers: list[str]) -> list[Version]:
    """A check passes if it does in any of these. The likeliest is first, and often all are one."""
    original, edited = repairs.original, repairs.edited
    # If the student's helper returns a Counter, so does its stand-in: their later code may call
    # `.most_common()`, or fail on a Counter as it would if the helper were mended.
    unmended = [h for h in helpers if h in repairs.unmended and h not in repairs.blamed]
    stand_ins = stand_ins_for(original, unmended, task, imitate=True)
    stand_ins += stand_ins_for(original, [h for h in helpers if h in repairs.blamed], task)
    choices = [(edited, stand_ins + _twins_for(repairs, task)), (edited, stand_ins)]
    # Nobody has checked a task that is off, and an edit that suits one task may harm the next.
    off = [helper for helper in helpers if helper in original.suite.kit.off_tasks]
    choices += [(edited, stand_ins + stand_ins_for(original, off, task)), (original, stand_ins)]
    # A caller may make up for its helper's bug, unless that helper never returns.
    endless = original.log.hung.keys() - original.log.returned.keys()
    if not any(stand_in.name in endless for stand_in in stand_ins):
        choices += [(edited, ()), (original, ())]
    return [repairs.version(*choice) for choice in dict.fromkeys(choices)]


def _twins_for(repairs: _Repairs, task: str) -> StandIns:
    """None answers for a method that the task itself is about."""
    settings = repairs.original.suite.tasks[task]
    return tuple(
        twin._replace(answers=answers)
        for twin in repairs.twins.values()
        if twin.name in settings.names
        if (answers := tuple(method for method in twin.answers if method not in settings.methods))
    )


def _best_attempt(repairs: _Repairs, versions: list[Version], check: Check) -> Attempt:
    for version in versions:
        if not version.attempt(check).failures:
            return version.attempt(check)
    for paid_in, mistake in repairs.mistakes.items():
        if known_mistakes.explains(mistake, paid_in, versions[0], check):
            note = f"Only the mistake in {paid_in} shows here, and it costs points once."
            return Attempt(notes=[note])
    return versions[0].attempt(check)


def _name_mistake(version: Version, task: Task, result: Result) -> Signature | None:
    if not any(verdict.is_wrong for verdict in task.checks):
        return None
    matches = known_mistakes.recognise(version, task.id)
    return matches[0] if name_mistake(result, task, matches) else None


def _blame_helpers(repairs: _Repairs, version: Version, task: Task, helpers: list[str]) -> bool:
    """A helper may pass its own checks and still fail this task, which then pays for it.

    Such helpers are found by putting the solution's own in their place. Later tasks get those too.
    """
    checks = version.failed_first(task.id)

    def passes_without(replaced: list[str]) -> bool:
        plain = stand_ins_for(repairs.original, replaced, task.id)
        names = {stand_in.name for stand_in in plain}
        both = (*plain, *(other for other in version.stand_ins if other.name not in names))
        return bool(plain) and not repairs.version(repairs.edited, both).first_failed(checks)

    suspects = [helper for helper in helpers if helper not in repairs.blamed]
    if not passes_without(suspects):
        return False
    blamed = next(([helper] for helper in suspects if passes_without([helper])), suspects)
    repairs.blamed += blamed
    task.suspects = [each.name for each in stand_ins_for(repairs.original, blamed, task.id)]
    return True


def _find_method(repairs: _Repairs, version: Version, task: Task) -> None:
    # A class gets one twin, or it could become the twin's a method at a time.
    has_twin = not repairs.twins.keys().isdisjoint(version.suite.tasks[task.id].names)
    with_twin = partial(repairs.with_twin, version)
    if not has_twin and (twin := twins.find_twin(version, task.id, with_twin)):
        _accept_twin(repairs, twin, task)


def _find_slip_beside_another_bug(
    repairs: _Repairs, version: Version, task: Task, result: Result, proven: list[str]
) -> None:
    """No edit can make this task pass, so one is proved another way.

    With a typo in `fit` and `alpha` ignored, it makes the class's next task pass. With the typo
    and a stub for `log_scores`, it makes this task pass beside a twin.
    """
    checks, same = version.suite.checks_of(task.id), version.suite.tasks_with_same_names(task.id)
    for following in same[same.index(task.id) + 1 :][:1]:
        if mended := mend_slip(version, following, proven):
            with closing(mended):
                helps = any(
                    version.first_failed([c]) and not mended.first_failed([c]) for c in checks
                )
            if helps:
                _accept_slip(repairs, mended.reading, task, result, is_only_bug=False)
                _find_method(repairs, repairs.version(repairs.edited, version.stand_ins), task)
                return
    for twin in twins.twins_to_try(version, task.id, most_methods=1):
        if mended := mend_slip(repairs.with_twin(version, twin), task.id, proven, EFFORT // 3):
            with closing(mended):
                if twins.is_earned(version, mended, twin):
                    _accept_slip(repairs, mended.reading, task, result, is_only_bug=False)
                    _accept_twin(repairs, twin, task)
                    return


def _accept_twin(repairs: _Repairs, twin: Twin, task: Task) -> None:
    repairs.twins[twin.name] = twin
    task.suspects = [f"{twin.name}.{method}" for method in twin.answers]


def _accept_slip(
    repairs: _Repairs, mended: Reading, task: Task, result: Result, *, is_only_bug: bool
) -> None:
    """The newest edit. The task's first failed check then points an editor or a CI at its line."""
    repairs.edited, task.has_one_bug = repairs.original.with_reading(mended), is_only_bug
    *earlier, edit = mended.edits
    line = edit.line_before(earlier)
    first = next(verdict for verdict in task.checks if verdict.status != "passed")
    if not first.hidden and edit.origin == edit.path:  # a notebook has no lines to point at
        first.file, first.line = edit.path, line
    slip = Slip(file=edit.origin, line=line, tasks=[task.id], kind=edit.kind, edit=edit.diff)
    result.slips.append(slip)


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

"""From attempts to verdicts. `repairs/charging.py` builds on this where the solution is at hand."""

from bayeslab.engine.checking.attempt import Attempt, Failure
from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.solution import Signature, signatures
from bayeslab.engine.checking.version import Version
from bayeslab.engine.debugging import DebugOptions, attempt_in_view
from bayeslab.engine.result import Result, Task, Verdict
from bayeslab.engine.text import printable


def mark_as_handed_in(version: Version, tasks: list[str], options: DebugOptions) -> Result:
    """Without repairs, so a task that calls a broken helper is shown as waiting for it."""
    result = Result()
    for task_id in tasks:
        if options.has_seen_enough(version.failed_checks):
            break
        checks = version.suite.checks_of(task_id)
        attempts = [attempt_in_view(version, check, options) for check in checks]
        waits_for = _waits_for(version, task_id, result)
        task = add_task(result, version, task_id, attempts)
        task.waits_for = waits_for
        if options.names_mistakes and not waits_for and any(v.is_wrong for v in task.checks):
            name_mistake(result, task, matching_mistakes(version, task_id))
    return result


def add_task(result: Result, version: Version, task_id: str, attempts: list[Attempt]) -> Task:
    """`attempts` has one for each of the task's checks."""
    task = Task(id=task_id, part=version.suite.part, checks=[])
    for check, attempt in zip(version.suite.checks_of(task_id), attempts, strict=True):
        task.checks.append(_verdict(version, check, attempt))
        result.flags += map(printable, attempt.flags)
        result.leaderboard |= attempt.leaderboard
    result.tasks.append(task)
    return task


def tasks_used_by(version: Version, task: str) -> list[str]:
    """The part's earlier tasks whose functions this student's code for a task mentions."""
    tasks = version.suite.tasks
    own = tasks[task].names
    statements = (s for s in version.reading.needed_for(own) if not s.is_import)
    used = {part for s in statements for use in s.names.uses for part in use.path} - set(own)
    earlier = list(tasks)[: list(tasks).index(task)]
    return [other for other in earlier if used & set(tasks[other].names)]


def matching_mistakes(version: Version, task: str) -> list[Signature]:
    """The known mistakes that behave just as this version does in the task's public checks."""
    attempts = [version.attempt(check) for check in version.suite.checks_of(task, hidden=False)]
    return [
        known
        for known in signatures(version.suite, task, version.host)
        if all(a.goes_like(s) for a, s in zip(attempts, known.symptoms, strict=True))
    ]


def name_mistake(result: Result, task: Task, matches: list[Signature]) -> bool:
    """Only if one mistake alone fits."""
    if len({match.mistake.id for match in matches}) != 1:
        return False
    result.mistakes.append(mistake := matches[0].mistake)
    for verdict in task.checks:
        verdict.mistake = mistake.id if verdict.is_wrong else None
    return True


def _waits_for(version: Version, task: str, so_far: Result) -> list[str]:
    """The failed tasks whose code it uses, and one with a named mistake in the same class."""
    if not (failed := so_far.failed_tasks):
        return []
    tasks = version.suite.tasks
    named = [earlier.id for earlier in so_far.tasks if any(v.mistake for v in earlier.checks)]
    same_code = [other for other in named if set(tasks[task].names) & set(tasks[other].names)]
    return [helper for helper in tasks_used_by(version, task) if helper in failed] + same_code


def _verdict(version: Version, check: Check, attempt: Attempt) -> Verdict:
    failure = attempt.smallest_failure
    status = failure.status if failure else "passed"
    verdict = Verdict(id=check.id, hidden=check.hidden, status=status, stand_ins=attempt.stand_ins)
    if check.hidden:  # its message may show hidden input
        verdict.detail = attempt.message
    else:
        verdict.message = attempt.message
        if failure:
            verdict.file, verdict.line = _place(version, check.task, failure)
    return verdict


def _place(version: Version, task: str, failure: Failure) -> tuple[str | None, int | None]:
    """A file and a line of it, for an editor or a CI to point at. A notebook has no lines."""
    reading = version.reading
    if failure.place and failure.place[0] in reading.modules:
        return failure.place
    if home := reading.graded.get(version.suite.tasks[task].names[0]):
        return home.path, home.node.lineno if home.origin == home.path else None
    return None, None

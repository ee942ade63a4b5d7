"""What a result shows about a submission: why a person should look, and whom it fails like."""

import re
from typing import NamedTuple

from bayeslab.engine.fingerprint import digest
from bayeslab.engine.result import Result, Task, Verdict


class Concern(NamedTuple):
    text: str
    tasks: tuple[str, ...] = ()  # a person's score for one of these settles it


class Behaviour(NamedTuple):
    """One way of failing a task. The students who share it form a group at the desk."""

    id: str
    task: str
    title: str


def concerns(result: Result) -> list[Concern]:
    if result.fault:
        return [Concern(f"The grader broke: {result.fault.strip().splitlines()[-1]}")]
    found = [Concern(flag) for flag in result.flags]
    if slow := [t.id for t in result.tasks if any(c.status == "timeout" for c in t.checks)]:
        found.append(Concern(f"Ran out of time in {', '.join(slow)}.", tuple(slow)))
    for task in result.tasks:
        public = [check.status == "passed" for check in task.checks if not check.hidden]
        hidden = [check.status == "passed" for check in task.checks if check.hidden]
        if public and hidden and all(public) and not any(hidden):
            text = f"{task.id} passes every public check and no hidden one."
            found.append(Concern(text, (task.id,)))
    checks = [check for task in result.tasks for check in task.checks]
    if not found and checks and not any(check.score for check in checks):
        untouched = all(check.status == "unwritten" for check in checks)
        found.append(Concern("The starter is untouched." if untouched else "No points at all."))
    return found


def behaviours(result: Result) -> list[Behaviour]:
    """For each task that lost points: its named mistake, else its slip, else how it failed."""
    mistakes = {mistake.id: mistake.title for mistake in result.mistakes}
    slips = {slip.tasks[0]: slip.kind for slip in result.slips if slip.tasks}
    found = []
    for task in result.tasks:
        wrong = [check for check in task.checks if check.is_wrong]
        if result.fault or not wrong:
            continue
        if mistake := next((c.mistake for c in wrong if c.mistake in mistakes), None):
            found.append(_behaviour(task, mistake, mistakes[mistake]))
        elif kind := slips.get(task.id):
            found.append(_behaviour(task, kind, f"A slip: {kind}"))
        else:
            outcomes = [(check.id, check.hidden, _outcome(check)) for check in wrong]
            found.append(_behaviour(task, outcomes, _title(wrong)))
    return found


def _behaviour(task: Task, signature: object, title: str) -> Behaviour:
    return Behaviour(digest(task.id, signature)[:12], task.id, title)


def _outcome(check: Verdict) -> str:
    """What the code gave. A traceback's files and lines differ for one and the same bug."""
    text = check.detail or check.message
    if check.status == "failed":
        return text
    exception = re.search(r"\b\w+(Error|Exception)\b", text)
    return exception[0] if exception and check.status == "error" else check.status


def _title(wrong: list[Verdict]) -> str:
    first = wrong[0]
    checks = "1 check" if len(wrong) == 1 else f"{len(wrong)} checks"
    if first.status == "failed":
        return f"The same wrong results in {checks}, first in “{first.title.removesuffix('.')}”"
    if first.status == "timeout":
        return f"Runs out of time in {checks}"
    return f"{_outcome(first).replace('error', 'An error')} in {checks}"

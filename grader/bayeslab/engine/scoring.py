"""Giving verdicts their points and their words. No student code runs here, so an instructor can
change a weight, a title, a hint or a lesson, and have the class's new reports in seconds.
"""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.suite import Suite
from bayeslab.engine.result import Result, Slip, Task, Verdict

_HIDDEN_VERDICTS = {
    "failed": "This hidden check is not met.",
    "error": "Your code raised an exception or broke a limit on a hidden input.",
    "timeout": "Your code did not finish in time on a hidden input.",
    "unwritten": "The code for this is not written yet.",
}


def add_part(total: Result, marked: Result, suite: Suite) -> None:
    """Add one part's result to the submission's. `marked` stays as it is."""
    tasks = [_scored(task, suite, marked.slips) for task in marked.tasks]
    total.tasks += tasks
    total.score = sum(task.score for task in total.tasks)
    total.max_score = sum(task.max_score for task in total.tasks)
    lessons = {wrong.id: wrong.mistake for wrong in suite.known_mistakes}
    total.mistakes += [lessons.get(mistake.id, mistake) for mistake in marked.mistakes]
    total.slips += marked.slips
    total.answers += marked.answers
    total.leaderboard |= marked.leaderboard
    total.notes += [note for note in marked.notes if note not in total.notes]
    total.flags += [flag for flag in marked.flags if flag not in total.flags]


def _scored(task: Task, suite: Suite, slips: list[Slip]) -> Task:
    checks = {check.id: check for check in suite.checks_of(task.id)}
    verdicts = [_worded(verdict, checks[verdict.id]) for verdict in task.checks]
    score, most = sum(v.score for v in verdicts), sum(v.max_score for v in verdicts)
    if score == most > 0 and not task.is_passed:
        # With more checks than points some are worth 0, and failing those must cost too.
        next(verdict for verdict in reversed(verdicts) if verdict.score).score -= 1
        score -= 1
    restored = 0
    if task.has_one_bug:
        share = suite.kit.settings.one_bug_costs_at_most
        restored = max(0, most - score - max(1, math.floor(round(most * share, 9))))
    # In a failed check's own message, so that a place shows only where that verdict does.
    if failed := [verdict for verdict in verdicts if verdict.status != "passed"]:
        first = next((verdict for verdict in failed if verdict.is_wrong), failed[0])
        first.message += "".join(f"\n{line}" for line in _where_to_look(task, first, slips))
    title, score = suite.tasks[task.id].title, score + restored
    return replace(
        task, title=title, score=score, max_score=most, restored=restored, checks=verdicts
    )


def _where_to_look(task: Task, first: Verdict, slips: list[Slip]) -> Iterator[str]:
    own = [slip for slip in slips if slip.tasks[0] == task.id]
    for slip in own:
        effect = "puts this task right" if task.has_one_bug else "mends one of this task's faults"
        yield f"Look at {slip.file}, line {slip.line}: one small change there {effect}."
    if task.suspects and (own or first.is_wrong):
        names = " and ".join(name.rpartition(".")[2] for name in task.suspects)
        yield f"With the reference's {names}, this task {'then ' if own else ''}passes."


def _worded(verdict: Verdict, check: Check) -> Verdict:
    is_passed, message = verdict.status == "passed", verdict.message
    if check.hidden and not is_passed:
        hint = "" if verdict.status == "unwritten" else check.hint
        message = f"{_HIDDEN_VERDICTS[verdict.status]} {hint}".strip()
    score = check.points if is_passed else 0
    return replace(verdict, title=check.title, score=score, max_score=check.points, message=message)

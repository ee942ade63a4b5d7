"""Trying edits, the likeliest first, until one makes every check of the task pass.

An edit first gets a trial: it is loaded into a process that is kept for the purpose, and the checks
stop at their first failure. One that gets through is confirmed in new processes.
"""

import ast
from contextlib import closing, suppress
from dataclasses import replace
from math import inf

from bayeslab.engine.checking.attempt import Failure
from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.runner import Log, Trial
from bayeslab.engine.checking.version import Version
from bayeslab.engine.reading.cells import Unreadable
from bayeslab.engine.reading.edit import Edit
from bayeslab.engine.repairs.slips.abridging import LONG_FILE_CHARACTERS, Abridged, size_of
from bayeslab.engine.repairs.slips.evidence import Evidence
from bayeslab.engine.repairs.slips.ranking import likeliest_edits
from bayeslab.engine.result import Task

# Effort is counted, never timed, so that a busy machine finds the same slips. A unit is about 1 ms.
EFFORT_PER_PART = 900
_LEAST_EFFORT = 80  # for a task whose turn comes when the rest is spent
_EFFORT_PER_EDIT = 3
_EFFORT_PER_NEAR_MISS = 15  # an edit that passes the first check
_EFFORT_PER_PROCESS = 200  # that was stopped, or that confirmed nothing
_EFFORT_PER_CALL = 0.8
_EFFORT_PER_LINE = 0.0005  # that runs
_EFFORT_PER_CHARACTER = 0.002  # that is parsed, of a file that stays long when it is abridged

_LINES_BEFORE_A_HANG = 20_000  # in one call, unless the code as handed in ran more
_MOST_SECONDS = 8  # the count cannot see a slow top-level statement, which every edit runs again
_SMALL_INPUT_BYTES = 2000


def mend_slip(version: Version, task: Task, passed_helpers: list[str]) -> Version | None:
    """The version with one more edit, under which the failed task passes, if one is found."""
    failed = {verdict.id for verdict in task.checks if verdict.status != "passed"}
    checks, budget = _in_trial_order(version, task.id, failed), version.budget
    if checks[0].slow or checks[0].id not in failed or not _may_have_slip(version, task.id):
        return None
    # A late task may overdraw the part's effort, so as to have its least.
    stop_at = min(0, budget.search_effort - _LEAST_EFFORT)
    deadline = budget.seconds_spent + min(_MOST_SECONDS, budget.seconds_left / 4)
    trial = Trial(_LINES_BEFORE_A_HANG)
    with (
        closing(replace(version, log=_trial_log(version), trial=trial)) as tried,
        suppress(Unreadable, RecursionError, ValueError),  # code too tangled to take apart
    ):
        evidence = _evidence(version, tried, trial, checks[0], passed_helpers)
        line_limit = _line_limit(evidence.failure, trial)
        budget.search_effort -= _take_effort(trial)
        edits = likeliest_edits(evidence)
        abridged = Abridged.of(version.reading, edits)
        for edit in edits:
            if budget.search_effort <= stop_at:
                break
            tried.switch_to(abridged.edited(edit), _trial_log(version))
            trial.line_limit = line_limit
            passes = _passes_trial(tried, trial, version, checks)
            length = max(0, size_of(tried.reading.modules[edit.path]) - LONG_FILE_CHARACTERS)
            budget.search_effort -= (
                _EFFORT_PER_EDIT + length * _EFFORT_PER_CHARACTER + _take_effort(trial)
            )
            if passes and (mended := _confirmed(version, edit, checks)):
                return mended
            if budget.seconds_spent > deadline:
                budget.search_effort = -inf  # which ends the part's later searches too
    return None


def _may_have_slip(version: Version, task: str) -> bool:
    """Only a function or a class: to say that a number is nearly right is to give it away."""
    definitions = map(version.suite.specification.definition, version.suite.tasks[task].names)
    is_code = any(isinstance(each, ast.FunctionDef | ast.ClassDef) for each in definitions)
    return is_code and bool(version.reading.modules) and version.budget.search_effort > -inf


def _in_trial_order(version: Version, task: str, failed: set[str]) -> list[Check]:
    """A failed check with a small input rejects the most edits in the least time."""

    def rank(check: Check) -> tuple[bool, bool, bool]:
        if check.id not in failed:
            return check.slow, True, False
        return check.slow, False, version.attempt(check).failures[0].input_size > _SMALL_INPUT_BYTES

    return sorted(version.suite.checks_of(task), key=rank)


def _trial_log(version: Version) -> Log:
    """What an edit does is not the student's doing, so it gets a log of its own.

    Most edits leave a loop as endless as it was.
    """
    return Log(hung=version.log.hung_once, stopped=dict(version.log.stopped))


def _never_ends(failure: Failure) -> bool:
    return failure.status == "timeout" or "memory" in failure.headline


def _evidence(
    version: Version, tried: Version, trial: Trial, check: Check, passed_helpers: list[str]
) -> Evidence:
    """Run the first failed check once more, to see which lines it runs."""
    failure, tasks = version.attempt(check).failures[0], version.suite.tasks
    trial.line_limit = _LINES_BEFORE_A_HANG * (1 if _never_ends(failure) else 50)
    trial.in_detail = True
    tried.attempt(check)
    trial.in_detail = False
    return Evidence(
        reading=version.reading,
        specification=version.suite.specification,
        names=tasks[check.task].names,
        proven_names={name for helper in passed_helpers for name in tasks[helper].names},
        failure=failure,
        skipped=version.log.skipped,
        lines={line for call in trial.calls for line in call.lines},
        last_lines=next((call.lines for call in reversed(trial.calls) if call.lines), set()),
        value_types={name: kind for call in trial.calls for name, kind in call.value_types.items()},
        attributes=[n for call in trial.calls[-1:] for n in call.attributes if n.isidentifier()],
    )


def _line_limit(failure: Failure, trial: Trial) -> int:
    """If the code does end, an edit may run a few times as many lines as it does."""
    most = 0 if _never_ends(failure) else max((call.count for call in trial.calls), default=0)
    return max(_LINES_BEFORE_A_HANG, 5 * most)


def _take_effort(trial: Trial) -> float:
    """What the trial's calls have cost since this was last asked."""
    calls = (_EFFORT_PER_CALL + max(call.count, 0) * _EFFORT_PER_LINE for call in trial.calls)
    effort = sum(calls) + trial.stopped_processes * _EFFORT_PER_PROCESS
    trial.calls, trial.stopped_processes = [], 0
    return effort


def _passes_trial(tried: Version, trial: Trial, before: Version, checks: list[Check]) -> bool:
    if not before.reading.program.homes.items() <= tried.reading.program.homes.items():
        return False  # the edit only hands the task to another file
    if tried.first_failed(checks[:1]):
        return False
    tried.budget.search_effort -= _EFFORT_PER_NEAR_MISS
    trial.line_limit = None  # few edits get this far, and the other checks may be long
    return not tried.first_failed([check for check in checks if not check.slow])


def _confirmed(version: Version, edit: Edit, checks: list[Check]) -> Version | None:
    log = Log(stopped=dict(version.log.stopped))
    with closing(replace(version, reading=version.reading.edited(edit), log=log)) as edited:
        # To make a harmful statement crash is not to mend it.
        if not edited.first_failed(checks) and len(log.skipped) <= len(version.log.skipped):
            return version.with_reading(edited.reading)
    version.budget.search_effort -= _EFFORT_PER_PROCESS
    return None

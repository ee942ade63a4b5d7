"""Trying edits, the likeliest first, until one makes every check of the task pass.

An edit first gets a trial: it is loaded into a process that is kept for the purpose, and the checks
stop at their first failure. One that gets through is confirmed in new processes.
"""

from contextlib import closing, suppress
from dataclasses import replace

from bayeslab.engine.checking.attempt import Failure
from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.runner import Log, Trial
from bayeslab.engine.checking.version import Version
from bayeslab.engine.reading.cells import Unreadable
from bayeslab.engine.reading.edit import Edit
from bayeslab.engine.reading.reading import Reading
from bayeslab.engine.reading.remarks import syntax_errors
from bayeslab.engine.repairs.slips.abridging import Abridged
from bayeslab.engine.repairs.slips.evidence import Evidence
from bayeslab.engine.repairs.slips.ranking import likeliest_edits
from bayeslab.engine.running.protocol import Tracing

# Each search has this effort, in edits. It is counted and never timed, so that the same slips are
# found on a busy machine, in slow code, and whatever else is wrong with the submission.
EFFORT = 240
_EFFORT_PER_NEAR_MISS = 4  # an edit that passes the first check
_EFFORT_PER_PROCESS = 50  # that was stopped, or that confirmed nothing


def mend_slip(
    version: Version, task: str, passed_helpers: list[str], effort: int = EFFORT
) -> Version | None:
    """The version with one more edit, under which the failed task passes, if one is found.

    An edit can put this task right by breaking a later one on the same class, as by never clipping
    counts. Such an edit is taken only if no better one is found.
    """
    checks = version.failed_first(task)
    if checks[0].slow or not version.attempt(checks[0]).failures or not version.reading.modules:
        return None
    trial, second_best = Trial(None), None
    later = _later_checks_of_same_code(version, task)
    with (
        closing(replace(version, log=_trial_log(version), trial=trial)) as tried,
        suppress(Unreadable, RecursionError, ValueError),  # code too tangled to take apart
    ):
        evidence = _evidence(version, tried, trial, checks[0], passed_helpers)
        tracing = Tracing(frozenset().union(*(call.long_functions for call in trial.calls)))
        edits = likeliest_edits(evidence)
        abridged = Abridged.of(version.reading, edits)
        for edit in edits:
            if effort <= trial.stopped_processes * _EFFORT_PER_PROCESS:
                break
            if version.budget.seconds_left <= 0:
                break
            tried.switch_to(abridged.edited(edit), _trial_log(version))
            trial.tracing, trial.calls, effort = tracing, [], effort - 1
            if _sets_code_aside(abridged.reading, tried.reading) or tried.first_failed(checks[:1]):
                continue
            # Few edits get this far, and the other checks may be long.
            trial.tracing, effort = None, effort - _EFFORT_PER_NEAR_MISS
            if tried.first_failed([check for check in checks if not check.slow]):
                continue
            is_best = not any(_is_wrong(tried, check) for check in later)
            if not is_best and second_best:
                continue
            if not (mended := _confirmed(version, edit, checks)):
                effort -= _EFFORT_PER_PROCESS
            elif is_best:
                return mended
            else:
                second_best = mended
    return second_best


def _later_checks_of_same_code(version: Version, task: str) -> list[Check]:
    tasks = version.suite.tasks_with_same_names(task)
    later = tasks[tasks.index(task) + 1 :]
    return [check for other in later for check in version.suite.checks_of(other) if not check.slow]


def _is_wrong(version: Version, check: Check) -> bool:
    return any(failure.status != "unwritten" for failure in version.attempt(check).failures)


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
    trial.tracing = Tracing(in_detail=True, is_known_to_end=not _never_ends(failure))
    tried.attempt(check)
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


def _sets_code_aside(before: Reading, edited: Reading) -> bool:
    """An edit mends nothing by handing a task to another file, or by breaking the syntax of a
    definition so that an earlier one counts.
    """
    is_broken = len(syntax_errors(edited)) > len(syntax_errors(before))
    return is_broken or not before.program.homes.items() <= edited.program.homes.items()


def _confirmed(version: Version, edit: Edit, checks: list[Check]) -> Version | None:
    log = Log(stopped=dict(version.log.stopped))
    with closing(replace(version, reading=version.reading.edited(edit), log=log)) as edited:
        # To make a harmful statement crash is not to mend it.
        if not edited.first_failed(checks) and len(log.skipped) <= len(version.log.skipped):
            return version.with_reading(edited.reading)
    return None

"""The one function that grades a submission. Every way in calls it."""

import warnings
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

from bayeslab.engine import notes, scoring, written_answers
from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.runner import Budget, Host
from bayeslab.engine.checking.solution import record_expected
from bayeslab.engine.checking.suite import Suite
from bayeslab.engine.checking.version import Version
from bayeslab.engine.debugging import DebugOptions
from bayeslab.engine.errors import GraderError
from bayeslab.engine.kit import Kit
from bayeslab.engine.marking import mark_as_handed_in
from bayeslab.engine.reading import remarks
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.reader import read_submission
from bayeslab.engine.reading.reading import Reading
from bayeslab.engine.result import Result


def grade(
    submission: Submission,
    suites: list[Suite],
    host: Host,
    tasks: list[str] | None = None,
    *,
    by_part: dict[str, Result] | None = None,
    find_slips: bool = True,
    debug: DebugOptions | None = None,
) -> Result:
    """Grade some tasks, by default all. If the grader breaks, the result has no score.

    `by_part` has the results of the parts that need not run again, and gets those of the others.
    With `debug`, a student is watching, and their code is marked as it stands.
    """
    kit, by_part = suites[0].kit, {} if by_part is None else by_part
    try:
        with warnings.catch_warnings(action="ignore"):  # such as those about a student's "\d"
            reading, result = read_submission(submission, suites[0].starter), Result()
            if reading.timed_out:  # it may be read next time, so let no zero be remembered
                by_part = dict(by_part)
            for suite in suites:
                chosen = [t for t in kit.parts[suite.part].tasks if not tasks or t in tasks]
                if not chosen or (debug and debug.has_seen_enough(result.failed_checks)):
                    continue
                if suite.part not in by_part:
                    marked = _grade_part(reading, suite, host, chosen, find_slips, debug)
                    by_part[suite.part] = marked
                scoring.add_part(result, by_part[suite.part], suite)
            return _completed(result, submission, reading, kit)
    except GraderError as error:
        return Result.not_graded(submission.name, kit.max_score, str(error))


def _grade_part(
    reading: Reading,
    suite: Suite,
    host: Host,
    tasks: list[str],
    find_slips: bool,
    debug: DebugOptions | None,
) -> Result:
    """The quick reading is marked first. A longer one counts only if more checks pass in it."""
    automatic = [task for task in tasks if not suite.tasks[task].rubric]
    # A repair is also tried on the other tasks of the same class, asked for or not.
    related = (other for task in automatic for other in suite.tasks_with_same_names(task))
    for task in dict.fromkeys(automatic if debug else related):
        record_expected(suite, task, host)
    limits = suite.kit.settings.limits
    quick = replace(reading, names=suite.kit.names_in(suite.part))
    counted = Version(suite, quick, host, Budget(limits, limits.submission_seconds))
    best = _mark(counted, automatic, find_slips, debug)
    readings = [quick, replace(quick, extent="without experiments"), replace(quick, extent="whole")]
    for shorter, longer in pairwise(readings):
        if not best.failed_tasks or longer.program.steps == shorter.program.steps:
            continue
        with closing(counted.with_reading(longer)) as other:
            if _changes_a_failure(other, counted):
                result = _mark(other, automatic, find_slips, debug)
                if _share_passed(result) > _share_passed(best):
                    counted, best = other, result
    with closing(counted):
        questions = (task for task in tasks if task not in automatic)
        best.answers = [written_answers.from_variable(counted, task) for task in questions]
    notes.note_what_ran(counted, best)
    return best


def _mark(
    version: Version, tasks: list[str], find_slips: bool, debug: DebugOptions | None
) -> Result:
    with closing(version):
        if debug or version.suite.kit.released:
            return mark_as_handed_in(version, tasks, debug or DebugOptions())
        # Repairs need the solution, so a student's release does not have them.
        from bayeslab.engine.repairs.charging import mark_with_repairs

        return mark_with_repairs(version, tasks, find_slips=find_slips)


def _changes_a_failure(longer: Version, counted: Version) -> bool:
    """Whether a longer reading is worth marking: some task's first failed check goes another way.

    It does if `os.makedirs("logs")` was all that the code lacked, and not if the code has a bug.
    """
    first_failures: dict[str, Check] = {}
    for check in counted.suite.checks:
        if check.id in counted.failed_checks:
            first_failures.setdefault(check.task, check)
    longer.log.hung |= counted.log.hung_once
    for check in first_failures.values():
        if not longer.attempt(check).goes_like(counted.attempt(check).symptoms()):
            longer.log.hung.clear()
            return True
    return False


def _share_passed(result: Result) -> float:
    """Each task counts alike. Points cannot decide, since they may change after grading."""
    passed = ([verdict.status == "passed" for verdict in task.checks] for task in result.tasks)
    return sum(sum(verdicts) / len(verdicts) for verdicts in passed if verdicts)


def _completed(result: Result, submission: Submission, reading: Reading, kit: Kit) -> Result:
    """Add what can be told without running the code."""
    # A missing package is the grader's fault, and so is no zero.
    if result.failed_tasks and not kit.released and (why := remarks.missing_package(reading)):
        result = Result.not_graded(submission.name, kit.max_score, why)
        result.notes.append(why)
        return result
    notes.note_what_was_read(reading, result)
    notes.note_stand_ins(result)
    for number, answer in enumerate(result.answers):
        result.answers[number], problem = written_answers.completed(answer, reading, kit)
        if problem:
            result.notes.append(problem)
            result.flags.append(problem)
    names = (name for task in result.tasks for name in kit.tasks[task.id].names)
    files = dict.fromkeys(reading.graded[name].path for name in names if name in reading.graded)
    result.submission = submission.name or ", ".join(files)
    return result

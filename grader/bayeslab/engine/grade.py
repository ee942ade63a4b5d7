"""The one function that grades a submission. Every way in calls it."""

import warnings
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import pairwise

from bayeslab.engine import notes
from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.checking.checker import Checker, CodeUnderTest, Memory
from bayeslab.engine.checking.mistakes import behaves_like
from bayeslab.engine.checking.written_answers import collect_answers
from bayeslab.engine.errors import GraderError
from bayeslab.engine.kit import Kit
from bayeslab.engine.marking import Marker
from bayeslab.engine.reading import remarks
from bayeslab.engine.reading.code import Code, read_code
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.readings import Reading
from bayeslab.engine.result import Result
from bayeslab.engine.running.history import Account


def grade(
    submission: Submission,
    checker: Checker,
    tasks: list[str] | None = None,
    marker: Callable[[CodeUnderTest], Marker] = Marker,
    memory: Memory | None = None,
) -> Result:
    """Grade some tasks, by default all. If the grader breaks, the result has no score."""
    tasks, memory = tasks or list(checker.kit.tasks), memory or Memory()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about the student's escapes and comparisons
            return _grade(submission, checker, tasks, marker, memory)
    except GraderError as error:
        return Result.not_graded(submission.name, checker.kit.max_score, str(error))
    finally:
        checker.finish_submission()


def _grade(
    submission: Submission,
    checker: Checker,
    tasks: list[str],
    marker: Callable[[CodeUnderTest], Marker],
    memory: Memory,
) -> Result:
    kit, limits = checker.kit, checker.kit.settings.limits
    automatic = [task for task in tasks if not kit.tasks[task].rubric]
    account = Account(checker.launch, limits, limits.submission_seconds * len(kit.parts))
    code = read_code(submission, checker.starter())
    memory.open(code)

    under_test = partial(CodeUnderTest, checker, account, memory=memory)
    counted, result = _best_reading(code, under_test, automatic, marker)

    lost_points = result.score != result.max_score
    # A missing package or a newer Python's syntax is the grader's fault, and so is no zero.
    problem = lost_points and not kit.released and remarks.graders_shortcoming(counted.reading)
    if problem:
        result = Result.not_graded(submission.name, kit.max_score, problem)
        result.notes.append(problem)
        return result
    with closing(counted):
        collect_answers(counted, [task for task in tasks if task not in automatic], result)
    notes.add_notes(counted, result, lost_points=lost_points)
    result.submission = submission.name or _graded_files(counted.reading, kit, automatic)
    return result


def _graded_files(reading: Reading, kit: Kit, tasks: list[str]) -> str:
    names = (name for task in tasks for name in kit.tasks[task].names if name in reading.graded)
    return ", ".join(dict.fromkeys(reading.graded[name].path for name in names))


def _best_reading(
    code: Code,
    under_test: Callable[[Reading], CodeUnderTest],
    tasks: list[str],
    marker: Callable[[CodeUnderTest], Marker],
) -> tuple[CodeUnderTest, Result]:
    """A longer reading is marked only if it may do better, and counts only if it does."""
    readings = [
        Reading(code),
        Reading(code, is_whole=True, has_experiments=False),
        Reading(code, is_whole=True),
    ]
    counted = under_test(readings[0])
    best = marker(counted).mark(tasks)
    for shorter, longer in pairwise(readings):
        if best.score == best.max_score or longer.statements == shorter.statements:
            continue
        with closing(under_test(longer)) as other:
            if _goes_otherwise(other, counted):
                result = marker(other).mark(tasks)
                if (result.score or 0) > (best.score or 0):
                    counted, best = other, result
    return counted, best


def _goes_otherwise(other: CodeUnderTest, counted: CodeUnderTest) -> bool:
    """Run each task's first failed check under another reading. Does one not fail as before?"""
    first_failures: dict[str, CheckFunction] = {}
    for check in counted.checker.checks:
        if check.id in counted.attempts and counted.attempts[check.id].failures:
            first_failures.setdefault(check.task, check)
    other.history.hung = dict.fromkeys(counted.history.hung, 1)  # no second long wait
    for check in first_failures.values():
        if not behaves_like([counted.attempt(check).symptoms()], [other.attempt(check)]):
            other.history.hung.clear()
            return True
    return False

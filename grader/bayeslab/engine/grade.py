"""The one function that grades a submission. Every way in calls it."""

import warnings
from collections.abc import Callable
from contextlib import closing

from bayeslab.engine import notes
from bayeslab.engine.checking.checker import Checker, CodeUnderTest, Memory
from bayeslab.engine.checking.mistakes import behaves_like
from bayeslab.engine.checking.suite import CheckFunction
from bayeslab.engine.checking.written_answers import collect_answers
from bayeslab.engine.errors import GraderError
from bayeslab.engine.marking import Marker
from bayeslab.engine.reading import remarks
from bayeslab.engine.reading.code import read_code
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.readings import Reading
from bayeslab.engine.result import Result
from bayeslab.engine.running.session import Account


def grade(
    submission: Submission,
    checker: Checker,
    tasks: list[str] | None = None,
    marker: Callable[[CodeUnderTest], Marker] = Marker,
    memory: Memory | None = None,
) -> Result:
    """Grade some tasks, by default all. If the grader breaks, the result has no score."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about the student's escapes and comparisons
            return _grade(submission, checker, tasks or list(checker.kit.tasks), marker, memory)
    except GraderError as error:
        return Result.not_graded(submission.name, checker.kit.max_score, str(error))
    finally:
        checker.finish_submission()


def _grade(
    submission: Submission,
    checker: Checker,
    tasks: list[str],
    marker: Callable[[CodeUnderTest], Marker],
    memory: Memory | None,
) -> Result:
    kit, limits = checker.kit, checker.kit.settings.limits
    automatic = [task for task in tasks if not kit.tasks[task].rubric]
    account = Account(checker.launch, limits, limits.submission_seconds * len(kit.parts))
    code = read_code(submission, checker.starter())

    quick = CodeUnderTest(checker, account, Reading(code), memory)
    whole = CodeUnderTest(checker, account, Reading(code, is_whole=True), memory)
    with closing(quick), closing(whole):
        counted, result = _better_reading(quick, whole, automatic, marker)

    lost_points = result.score != result.max_score
    if (
        lost_points
        and not kit.released
        and (problem := remarks.graders_shortcoming(counted.reading))
    ):
        result = Result.not_graded(submission.name, kit.max_score, problem)
        result.notes.append(problem)
        return result
    with closing(counted):
        collect_answers(counted, [task for task in tasks if task not in automatic], result)
    notes.add_notes(counted, result, lost_points=lost_points)
    names, graded = (n for task in automatic for n in kit.tasks[task].names), counted.reading.graded
    homes = dict.fromkeys(graded[name].path for name in names if name in graded)
    result.submission = submission.name or ", ".join(homes)
    return result


def _better_reading(
    quick: CodeUnderTest,
    whole: CodeUnderTest,
    tasks: list[str],
    marker: Callable[[CodeUnderTest], Marker],
) -> tuple[CodeUnderTest, Result]:
    """The reading with the higher total counts, and on a tie the quick one."""
    checks = [check for check in quick.checker.checks if check.task in tasks]
    results: dict[CodeUnderTest, Result] = {}
    # On the staff's side, marking a failure means a search for slips. Right work is spared it.
    if not quick.checker.kit.released and not quick.passes(checks) and _differs(whole, quick):
        results[whole] = marker(whole).mark(tasks)
        if results[whole].score == results[whole].max_score:
            return whole, results[whole]
    results[quick] = marker(quick).mark(tasks)
    if whole not in results and _differs(whole, quick):
        results[whole] = marker(whole).mark(tasks)
    return max(results.items(), key=lambda item: (item[1].score, item[0] is quick))


def _differs(whole: CodeUnderTest, quick: CodeUnderTest) -> bool:
    """Whether the first failed check of some task goes otherwise under the whole reading."""
    first_failures: dict[str, CheckFunction] = {}
    for check in quick.checker.checks:
        if check.id in quick.attempts and quick.attempts[check.id].failures:
            first_failures.setdefault(check.task, check)
    if not first_failures or whole.reading.statements == quick.reading.statements:
        return False
    whole.history.hung |= quick.history.hung  # nobody waits for the same loop twice
    for check in first_failures.values():
        if not behaves_like([quick.attempt(check).symptoms()], [whole.attempt(check)]):
            whole.history.hung.clear()
            return True
    return False

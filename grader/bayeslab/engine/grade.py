"""The one function that grades a submission. Every way in calls it."""

from collections.abc import Callable
from contextlib import closing

from bayeslab.engine import notes
from bayeslab.engine.checking.checker import Checker, CodeUnderTest
from bayeslab.engine.checking.mistakes import behaves_like
from bayeslab.engine.checking.written_answers import collect_answers
from bayeslab.engine.errors import GraderError
from bayeslab.engine.kit import Kit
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
) -> Result:
    """Grade some tasks, by default all. If the grader breaks, the result has no score."""
    try:
        return _grade(submission, checker, tasks or list(checker.kit.tasks), marker)
    except GraderError as error:
        return fault(checker.kit, submission.name, str(error))
    finally:
        checker.finish_submission()


def fault(kit: Kit, name: str, reason: str) -> Result:
    return Result(submission=name, score=None, max_score=kit.max_score, fault=reason)


def _grade(
    submission: Submission,
    checker: Checker,
    tasks: list[str],
    marker: Callable[[CodeUnderTest], Marker],
) -> Result:
    kit, limits = checker.kit, checker.kit.settings.limits
    automatic = [task for task in tasks if not kit.tasks[task].rubric]
    account = Account(checker.launch, limits, limits.submission_seconds * len(kit.parts))
    code = read_code(submission, checker.starter())

    counted = CodeUnderTest(checker, account, Reading(code))
    result = marker(counted).mark(automatic)
    whole = Reading(code, is_whole=True)
    if _might_do_better(whole, counted):
        second = CodeUnderTest(checker, account, whole)
        other = marker(second).mark(automatic)
        if (other.score or 0) > (result.score or 0):
            counted, result = second, other

    lost_points = result.score != result.max_score
    if lost_points and not kit.released and (problem := remarks.newer_python(counted.reading)):
        result = fault(kit, submission.name, problem)
        result.notes.append(problem)
        return result
    with closing(counted):
        collect_answers(counted, [task for task in tasks if task not in automatic], result)
    notes.add_notes(counted, result, lost_points=lost_points)
    homes = dict.fromkeys(home.path for home in counted.reading.graded.values())
    result.submission = submission.name or ", ".join(homes)
    return result


def _might_do_better(whole: Reading, quick: CodeUnderTest) -> bool:
    """Whether the first failed check of some task goes otherwise under the whole reading."""
    checker = quick.checker
    failed = [c for c in checker.checks if c.id in quick.attempts and quick.attempts[c.id].failures]
    if not failed or whole.statements == quick.reading.statements:
        return False
    with closing(CodeUnderTest(checker, quick.account, whole)) as trial:
        trial.history.hung |= quick.history.hung
        for check in {check.task: check for check in reversed(failed)}.values():
            if not behaves_like([quick.attempt(check).symptoms()], [trial.attempt(check)]):
                return True
    return False

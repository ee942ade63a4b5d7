"""Checking the definitions that are alive in a notebook, which need not be a file at all."""

import io
import sys
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from bayeslab.engine.checking.answer_key import AnswerKey
from bayeslab.engine.checking.checker import Checker
from bayeslab.engine.checking.suite import CheckFunction, with_checks
from bayeslab.engine.errors import UsageError
from bayeslab.engine.feedback.terminal import render_progress
from bayeslab.engine.grade import grade
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.engine.running.local import Live


def check(name: str) -> None:
    """Run the public checks of a task or a whole part on your definitions, and print a report."""
    everything = Kit.open(parts="all")
    if name not in everything.parts and name not in everything.tasks:
        raise UsageError(f"no task is called {name!r}: try one of {', '.join(everything.tasks)}")
    kit = Kit.open(parts=name if name in everything.parts else everything.part_of(name))
    tasks = list(kit.tasks) if name in kit.parts else kit.with_helpers({name})
    result = _grade_live(name, sys._getframe(1).f_globals, kit, tasks)
    print(render_progress(result, kit, colour="IPython" in sys.modules))


def _grade_live(name: str, namespace: dict[str, Any], kit: Kit, tasks: list[str]) -> Result:
    """The kernel has run the code already, so the submission only says which names exist."""
    defined = [graded for graded in kit.names if namespace.get(graded) is not None]
    source = "".join(f"def {graded}(): return\n" for graded in defined)
    submission = Submission(name, {"notebook.py": source.encode()})
    results: list[Result] = []

    def work(checks: list[CheckFunction]) -> None:
        public = [check for check in checks if not check.hidden]
        checker = Checker(kit, public, partial(Live, namespace), AnswerKey.of(kit))
        automatic = [task for task in tasks if not kit.tasks[task].rubric]
        results.append(grade(submission, checker, automatic))

    with redirect_stdout(io.StringIO()):  # pytest's own lines
        with_checks(kit, work)
    return results[0]

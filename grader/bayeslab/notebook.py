"""Checking the definitions that are alive in a notebook, which need not be a file at all."""

import io
import sys
from contextlib import redirect_stdout

from bayeslab.engine.checking.examiner import Examiner
from bayeslab.engine.checking.suite import CheckFunction, with_checks
from bayeslab.engine.errors import UsageError
from bayeslab.engine.feedback.terminal import render_progress
from bayeslab.engine.grade import mark
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.plan import Home, Plan
from bayeslab.engine.result import Result
from bayeslab.engine.running.local import LIVE, Local


def check(name: str) -> None:
    """Run the public checks of a task or a whole part on your definitions, and print a report."""
    namespace = sys._getframe(1).f_globals
    everything = Kit.open(parts="all")
    if name not in everything.parts and name not in everything.tasks:
        raise UsageError(f"no task is called {name!r}: try one of {', '.join(everything.tasks)}")
    kit = Kit.open(parts=name if name in everything.parts else everything.part_of(name))
    tasks = list(kit.tasks) if name in kit.parts else kit.with_helpers({name})
    plan = Plan({n: Home(LIVE) for n in kit.names if namespace.get(n) is not None})
    results: list[Result] = []

    def work(checks: list[CheckFunction]) -> None:
        public = [check for check in checks if not check.hidden]
        examiner = Examiner(kit, public, lambda: Local(namespace))
        results.append(mark(examiner, name, plan, tasks))

    with redirect_stdout(io.StringIO()):  # pytest's own lines
        with_checks(kit, work)
    print(render_progress(results[0], kit, colour="IPython" in sys.modules))

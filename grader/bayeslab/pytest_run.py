"""A student's `pytest`, and an instructor's `pytest --submission`."""

import gc
import json
import os
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from bayeslab.engine.checking.answer_key import AnswerKey
from bayeslab.engine.checking.checker import Checker
from bayeslab.engine.checking.suite import CheckFunction, Fixtures, check_files, describe
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.feedback import ci, terminal
from bayeslab.engine.grade import grade
from bayeslab.engine.kit import KIT_VARIABLE, Kit, is_release
from bayeslab.engine.reading.files import read_path, require_readable
from bayeslab.engine.result import Result
from bayeslab.engine.running.local import Local
from bayeslab.engine.storage import write_atomically
from bayeslab.engine.text import inert


def take_over(config: pytest.Config, here: Path) -> None:
    """`here` is the folder of the conftest.py: a student release, or a kit's grader/checks."""
    root = here if is_release(here) else here.parent.parent
    paths = [path for path, _ in _asked_for(config)]
    if is_release(root) and all(
        p.match("test_*.py") and root / "checks" not in p.parents for p in paths
    ):
        return  # the student's own tests
    with _explained():
        kit = Kit.open(root, config.option.parts)
    if not config.option.submission and not is_release(root):
        raise pytest.UsageError("name the work to check: --submission PATH")
    gc.set_threshold(50_000)  # as in the grader: a corpus makes many objects and few cycles
    os.environ[KIT_VARIABLE] = str(kit.root)  # for the checks that load a corpus
    sys.path.append(str(kit.checks))  # for the probes
    config.option.importmode = "importlib"  # public and hidden files share their names
    config.option.tbstyle, config.option.reportchars = "no", "N"  # our report says it better
    config.pluginmanager.register(Fixtures())
    config.pluginmanager.register(Run(kit))


def _asked_for(config: pytest.Config) -> list[tuple[Path, str]]:
    """Each path on the command line, with the test's name after it, if any."""
    return [
        ((config.invocation_params.dir / path).resolve(), name)
        for path, _, name in (argument.partition("::") for argument in config.args)
    ]


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise pytest.UsageError(inert(str(error))) from None
    except GraderError as error:
        pytest.exit(inert(str(error)), returncode=3)


class Run:
    """Marks whole tasks, since a mistake shows across checks, and reports those asked for."""

    def __init__(self, kit: Kit) -> None:
        self.kit = kit
        self.checks: list[CheckFunction] = []
        self.result: Result | None = None
        self.token = os.urandom(16).hex()

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, object, object]:
        config = session.config
        self.asked = _asked_for(config)
        for path, _ in self.asked:
            if not path.exists():
                raise pytest.UsageError(f"file or directory not found: {path}")
        if not any(path.is_relative_to(self.kit.checks) for path, _ in self.asked):
            self.asked = [(self.kit.checks, "")]  # as in `pytest core.py`
        config.args = [str(path) for path in check_files(self.kit)]
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        with _explained():
            self.checks = describe(self.kit, items)
        items[:] = [
            item
            for item in items
            if any(item.path.is_relative_to(p) and item.name.startswith(n) for p, n in self.asked)
        ]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if session.config.option.collectonly or session.testsfailed or not session.items:
            return None
        kit, selected = self.kit, set(session.items)
        chosen = [check for check in self.checks if check.item in selected]
        tasks = kit.with_helpers({check.task for check in chosen})
        if session.config.option.platform in ("github", "classroom50"):
            # Nothing that student code writes may pass for a command.
            print(f"\n::stop-commands::{self.token}", flush=True)
        with _explained():
            result = self._grade(session.config, None if chosen == self.checks else tasks)
        self.result = result.for_student()
        verdicts = {check.id: check for task in self.result.tasks for check in task.checks}
        for check in chosen:
            item, verdict = check.item, verdicts[check.id]
            failure = None if verdict.status == "passed" else verdict.message
            outcome = "passed" if failure is None else "failed"
            report = pytest.TestReport(item.nodeid, item.location, {}, outcome, failure, "call")  # type: ignore[arg-type]
            item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
            item.ihook.pytest_runtest_logreport(report=report)
            item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.result:
            colour = terminalreporter.hasmarkup
            if self.kit.released:
                text = terminal.render_progress(self.result, self.kit, colour=colour)
            else:
                text = terminal.render(self.result, colour=colour)
            terminalreporter.write_line(f"\n{text}")

    def pytest_unconfigure(self, config: pytest.Config) -> None:
        if not (self.result and (platform := config.option.platform)):
            return
        if platform == "gitlab":
            write_atomically(Path("report.xml"), ci.junit(self.result))
            return
        print(f"::{self.token}::", *ci.annotations(self.result), sep="\n")
        summary = ci.markdown(self.result).encode()
        if platform == "classroom50":
            write_atomically(Path("release-body.md"), summary)
            report = ci.classroom50(self.result, os.environ)
            write_atomically(Path("result.json"), json.dumps(report).encode())
        elif summary_path := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(summary_path, "ab") as file:
                file.write(summary)

    def _grade(self, config: pytest.Config, tasks: list[str] | None) -> Result:
        """Students run their own code directly. Where a grade is recorded, it is confined."""
        kit, path = self.kit, config.option.submission or self.kit.root
        require_readable(path)
        submission = read_path(path)
        submission.name = ""  # the result is then named after the files that were graded
        if kit.released and config.option.platform != "classroom50":
            result = grade(submission, Checker(kit, self.checks, Local, AnswerKey.of(kit)), tasks)
        else:
            from bayeslab.sandbox.workers import Workers  # not in a student's release

            with Workers(kit, sandbox=not config.option.no_sandbox, private=[path]) as workers:
                result = workers.grade(submission, tasks, trusted=kit.released)
        if result.fault:
            raise GraderError(result.fault)
        result.submission = result.submission or path.resolve().name
        return result

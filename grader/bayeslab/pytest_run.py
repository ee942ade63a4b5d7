"""A student's `pytest`, and an instructor's `pytest --submission`."""

import gc
import io
import json
import os
import re
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import pytest

from bayeslab.engine.checking.check import Check, Fixtures
from bayeslab.engine.checking.collecting import describe, paths_to_collect
from bayeslab.engine.checking.suite import Suite
from bayeslab.engine.debugging import DebugOptions
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.feedback import ci, terminal
from bayeslab.engine.feedback.progress import Progress
from bayeslab.engine.grade import grade
from bayeslab.engine.kit import KIT_VARIABLE, Kit, is_release
from bayeslab.engine.reading.companions import with_companions
from bayeslab.engine.reading.files import Submission, read_path, require_readable
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.result import Result, Verdict
from bayeslab.engine.running.local import AS_IN_THE_GRADER, ThisProcess
from bayeslab.engine.storage import write_atomically
from bayeslab.engine.text import inert
from bayeslab.pytest_selection import Selection


def take_over(config: pytest.Config, here: Path) -> None:
    """`here` is the folder of the conftest.py: a student release, or a kit's grader/checks."""
    root, option = here if is_release(here) else here.parent.parent, config.option
    with _explained():
        selection = Selection.of(config, Kit.open(root, option.parts))
    kit = selection.kit
    if kit.released and selection.is_own_tests:
        return
    if not option.submission and not kit.released:
        raise pytest.UsageError("name the work to check: --submission PATH")
    gc.set_threshold(50_000)  # as in the grader: a corpus makes many objects and few cycles
    os.environ[KIT_VARIABLE] = str(kit.root)  # for the checks that load a corpus
    os.environ.update(AS_IN_THE_GRADER)
    sys.path.append(str(kit.checks))  # for the probes
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows a pipe is not UTF-8
        sys.stdout.reconfigure(errors="backslashreplace")
    option.importmode = "importlib"  # public and hidden files share their names
    if option.reportchars == "fE":  # pytest's default, but our report lists the failures
        option.reportchars = "E"
    if kit.released and not option.verbose:
        option.verbose = -1  # as with -q
    config.pluginmanager.register(Fixtures())
    config.pluginmanager.register(Run(kit, selection))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise pytest.UsageError(inert(str(error))) from None
    except GraderError as error:
        pytest.exit(inert(str(error)), returncode=3)
    except KeyboardInterrupt as stop:
        pytest.exit(inert(str(stop)) or "Stopped.")


class Run:
    """Grades first, since a mistake shows across a task's checks. Then pytest gets the verdicts."""

    def __init__(self, kit: Kit, selection: Selection) -> None:
        self.kit = kit
        self.selection = selection
        self.checks: list[Check] = []
        self.chosen: list[Check] = []
        self.verdicts: dict[pytest.Item, Verdict] = {}
        self.result: Result | None = None
        self.token = os.urandom(16).hex()

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, object, object]:
        """Every check is collected, even under --lf, since a task's points are shared out."""
        config = session.config
        config.args = paths_to_collect(self.kit)
        if skipping := config.pluginmanager.get_plugin("lfplugin-collwrapper"):
            config.pluginmanager.unregister(skipping)
        return (yield)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        with _explained():
            self.checks = describe(self.kit, session, items)
            kept = self.selection.among(self.checks)
        if self.selection.keyword:
            config.hook.pytest_deselected(items=[c.item for c in self.checks if c not in kept])
        items[:] = [check.item for check in kept]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        config, selected = session.config, set(session.items)
        if config.option.collectonly or session.testsfailed or not selected:
            return
        self.chosen = [check for check in self.checks if check.item in selected]
        if config.option.tbstyle == "auto":  # our report says it better than pytest's usual one
            config.option.tbstyle = "no"
        if config.option.platform in ("github", "classroom50"):
            # Nothing that student code writes may pass for a command.
            print(f"\n::stop-commands::{self.token}", flush=True)
        with _explained():
            self.result = self._grade(config).for_student()
        by_id = {check.id: check for task in self.result.tasks for check in task.checks}
        self.verdicts = {c.item: by_id[c.id] for c in self.chosen if c.id in by_id}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> bool:
        """Report as pytest does, for -x, --lf, --junitxml and an editor's test panel."""
        if verdict := self.verdicts.get(item):  # after -x, later tasks have none
            item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
            _log(item, "setup", None)
            _log(item, "call", None if verdict.status == "passed" else verdict.message)
            _log(item, "teardown", None)
            item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self.result:
            colour, config = terminalreporter.hasmarkup, terminalreporter.config
            if self.kit.released:
                text = terminal.render_progress(self._progress(self.result, config), colour=colour)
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

    def _grade(self, config: pytest.Config) -> Result:
        """Students run their own code directly. Where a grade is recorded, it is confined."""
        kit, path = self.kit, config.option.submission or self.kit.root
        require_readable(path)
        tasks = None  # all of them, written answers too
        if self.chosen != self.checks:
            tasks = kit.with_helpers({check.task for check in self.chosen})
        if files := self.selection.files:
            submission, home = with_companions(files, Starter.of(kit)), files[0].parent
        else:
            submission, home = read_path(path), path if path.is_dir() else path.parent
        submission.name = ""  # the result is then named after the files that were graded
        if kit.released and config.option.platform != "classroom50":
            result = self._grade_here(config, submission, tasks, home.absolute())
        else:
            from bayeslab.workers.pool import Workers  # not in a student's release

            with Workers(kit, sandbox=not config.option.no_sandbox, private=[path]) as workers:
                result = workers.grade(submission, tasks, trusted=kit.released)
        if result.fault:
            raise GraderError(result.fault)
        result.submission = result.submission or path.resolve().name
        return result

    def _grade_here(
        self, config: pytest.Config, submission: Submission, tasks: list[str] | None, home: Path
    ) -> Result:
        option, checks = config.option, self.checks
        if capture := config.pluginmanager.get_plugin("capturemanager"):
            capture.suspend_global_capture(in_=True)  # the debugger needs the keyboard
        has_whole_tasks = True
        if "pydevd" in sys.modules:  # an editor's breakpoints would also stop in the other checks
            checks, tasks = self.chosen, list(dict.fromkeys(check.task for check in self.chosen))
            has_whole_tasks = not self._splits_a_task
        debug = DebugOptions(
            self.chosen,
            shows_prints=option.capture in ("no", "tee-sys"),
            debugs_failures=option.usepdb,
            debugs_every_call=option.trace,
            max_failures=option.maxfail or 0,
            names_mistakes=has_whole_tasks,
        )
        suites = Suite.of_each_part(self.kit, checks)
        return grade(submission, suites, ThisProcess(home=home), tasks, debug=debug)

    @property
    def _splits_a_task(self) -> bool:
        """Whether only some of a task's checks were chosen."""
        tasks = {check.task for check in self.chosen}
        return any(check.task in tasks and check not in self.chosen for check in self.checks)

    def _progress(self, result: Result, config: pytest.Config) -> Progress:
        tasks = {check.task for check in self.chosen}
        title = f"{min(tasks)} in {result.submission}" if len(tasks) == 1 else result.submission
        items = {check.id: check.item for check in self.checks}

        def rerun(check: Verdict) -> str:
            item = items[check.id]
            words = [*map(_relative, self.selection.files), f"{_relative(item.path)}::{item.name}"]
            if submission := config.option.submission:
                words += ["--submission", str(submission)]
            return " ".join(["pytest", *map(_quoted, words)])

        asked = {check.id for check in self.chosen}
        shows_every_failure = config.option.verbose > 0 or self._splits_a_task
        return Progress(result, self.kit, title, asked, rerun, shows_every_failure)


def _log(
    item: pytest.Item, when: Literal["setup", "call", "teardown"], failure: str | None
) -> None:
    outcome: Literal["passed", "failed"] = "passed" if failure is None else "failed"
    report = pytest.TestReport(item.nodeid, item.location, {}, outcome, failure, when)
    item.ihook.pytest_runtest_logreport(report=report)


def _relative(path: Path) -> str:
    return Path(os.path.relpath(path) if path.anchor == Path.cwd().anchor else path).as_posix()


def _quoted(word: str) -> str:
    """In the one way that bash, cmd and PowerShell all read."""
    return word if re.fullmatch(r"[-\w./:]+", word) else f'"{word}"'

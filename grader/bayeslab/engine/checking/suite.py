"""The check files as pytest collects them: once, to be run again for each submission."""

import inspect
import os
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest

from bayeslab.engine.checking import fingerprints
from bayeslab.engine.checking.student import Student
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.kit import Kit

_STUDENT = pytest.StashKey[Student]()
_SEED = pytest.StashKey[str]()

# A single run of many tests is what these serve, and they would slow down or break reruns.
_NEEDLESS_PLUGINS = "cacheprovider faulthandler logging unraisableexception threadexception"


@dataclass(eq=False)
class CheckFunction:
    item: pytest.Function
    id: str
    part: str
    task: str
    hidden: bool
    title: str  # the docstring's first paragraph
    hint: str  # the rest of it, which is all that a hidden failure shows
    slow: bool
    points: int = 0

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the check's code, and not with its points or its wording."""
        return f"{self.id} {fingerprints.of_check(self.item.path, self.item.originalname)}"

    @cached_property
    def plain_parameters(self) -> set[str] | None:
        """Its parameters, if it uses nothing of pytest's but our own fixtures and marks."""
        item, ours = self.item, {"student", "rng"}
        parameters = set(inspect.signature(item.function).parameters)
        marks = {mark.name for mark in item.iter_markers()} - {"weight", "slow"}
        fixtures = (set(item.fixturenames) - {"request"} | parameters) - ours
        redefined = ours & vars(item.module).keys()
        return None if marks or fixtures or redefined or item.cls else parameters

    def run(self, student: Student) -> None:
        item = self.item
        # For most checks, pytest's set-up would take longer than they do.
        if parameters := self.plain_parameters:
            ours = {"student": student, "rng": random.Random(item.stash[_SEED])}
            item.function(**{name: ours[name] for name in parameters})
            return
        item.stash[_STUDENT] = student
        item._initrequest()  # forgets the fixtures of the run before
        try:
            item.ihook.pytest_runtest_setup(item=item)
            item.runtest()
        finally:
            item.ihook.pytest_runtest_teardown(item=item, nextitem=None)


class Fixtures:
    """A pytest plugin with all that check files may ask for."""

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "weight(n): the check's share of its file's points")
        config.addinivalue_line("markers", "slow: the check gets the longer time limit")

    @pytest.fixture
    def student(self, request: pytest.FixtureRequest) -> Student:
        return request.node.stash[_STUDENT]  # type: ignore[no-any-return]

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> random.Random:
        """Seeded by the check's name, and in a hidden check also by the hidden seed."""
        return random.Random(request.node.stash[_SEED])


def check_files(kit: Kit) -> dict[Path, tuple[str, bool]]:
    """Each file of the parts that are on, with its task and whether it is hidden."""
    files = {}
    for task in kit.tasks:
        for hidden in (False,) if kit.released else (False, True):
            path = kit.check_file(task, hidden=hidden)
            if path.exists():
                files[path] = task, hidden
    return files


def describe(kit: Kit, items: list[pytest.Item]) -> list[CheckFunction]:
    files = check_files(kit)
    checks = []
    for item in items:
        assert isinstance(item, pytest.Function)
        task, is_hidden = files[item.path]
        title, _, hint = (inspect.getdoc(item.function) or item.name).partition("\n\n")
        title, hint = " ".join(title.split()), " ".join(hint.split())
        if hasattr(item, "callspec"):
            title += f" [{item.callspec.id}]"
        name = f"{task}.{'hidden' if is_hidden else 'public'}.{item.name.removeprefix('test_')}"
        item.stash[_SEED] = f"{kit.settings.seed if is_hidden else 0} {name}"
        slow = item.get_closest_marker("slow") is not None
        part = kit.part_of(task)
        checks.append(CheckFunction(item, name, part, task, is_hidden, title, hint, slow))
    checks = _without_those_off(kit, checks)
    for task in (task for task, settings in kit.tasks.items() if not settings.rubric):
        public = [check for check in checks if check.task == task and not check.hidden]
        hidden = [check for check in checks if check.task == task and check.hidden]
        public_points, hidden_points = (kit.points(task, hidden=side) for side in (False, True))
        if any(name.startswith(f"{task}.") for name in kit.settings.off) and not kit.released:
            if not public and not hidden:
                raise UsageError(f"every check of {task} is off: put the task in `off` instead")
            if not (public and hidden):  # the side that is left holds all the task's points
                public_points, hidden_points = (
                    kit.tasks[task].points * bool(s) for s in (public, hidden)
                )
        if public or not kit.released:
            _share_out(public_points, public, kit.check_file(task, hidden=False))
        if not kit.released:
            _share_out(hidden_points, hidden, kit.check_file(task, hidden=True))
    return checks


def _without_those_off(kit: Kit, checks: list[CheckFunction]) -> list[CheckFunction]:
    """`t.hidden.name` also turns off each `t.hidden.name[parameter]`."""
    off = {name for name in kit.settings.off if name.partition(".")[0] in kit.tasks}
    ids = {check.id: {check.id, check.id.partition("[")[0]} for check in checks}
    if not kit.released and (unknown := off.difference(*ids.values())):
        raise UsageError(f"`off` in assignment.toml names `{min(unknown)}`, which is no check")
    return [check for check in checks if not ids[check.id] & off]


def _share_out(points: int, checks: list[CheckFunction], path: Path) -> None:
    """Whole points in proportion to the weights; the largest remainders get what is left."""
    markers = (check.item.get_closest_marker("weight") for check in checks)
    weights = [marker.args[0] if marker else 1 for marker in markers]
    if not points:
        return
    if not sum(weights):
        raise GraderError(f"{path} should hold checks for {points} points")
    shares = [divmod(points * weight, sum(weights)) for weight in weights]
    spare = points - sum(whole for whole, _ in shares)
    for place, i in enumerate(sorted(range(len(checks)), key=lambda i: -shares[i][1])):
        checks[i].points = int(shares[i][0] + (place < spare))


def with_checks(kit: Kit, work: Callable[[list[CheckFunction]], None]) -> None:
    """Collect the kit's checks, and call `work` with them in place of pytest's own loop."""
    errors: list[BaseException] = []

    class Loop:
        def pytest_collectreport(self, report: pytest.CollectReport) -> None:
            if report.failed:
                errors.append(GraderError(f"{report.nodeid} is broken:\n{report.longreprtext}"))

        @pytest.hookimpl(tryfirst=True)
        def pytest_runtestloop(self, session: pytest.Session) -> bool:
            try:
                if not errors:
                    work(describe(kit, session.items))
            except BaseException as error:  # or pytest would print it and return a number
                errors.append(error)
            return True

    if str(kit.checks) not in sys.path:
        sys.path.append(str(kit.checks))  # for the probes
    arguments = [*map(str, check_files(kit)), "-c", os.devnull]
    arguments += ["--rootdir", str(kit.checks), "--confcutdir", str(kit.checks)]
    arguments += ["--noconftest", "--disable-plugin-autoload"]
    arguments += ["--import-mode=importlib", "-s", "-qq", "--no-summary", "--tb=short"]
    arguments += [f"-pno:{name}" for name in _NEEDLESS_PLUGINS.split()]
    status = pytest.main(arguments, plugins=[Fixtures(), Loop()])
    if errors:
        raise errors[0]
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        raise GraderError(f"pytest could not collect the checks in {kit.checks}")

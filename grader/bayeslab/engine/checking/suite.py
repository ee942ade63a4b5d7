"""Having pytest collect a kit's check files."""

import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from bayeslab.engine.checking import points
from bayeslab.engine.checking.check_function import CheckFunction, Fixtures
from bayeslab.engine.errors import GraderError
from bayeslab.engine.kit import Kit

# A single run of many tests is what these serve, and they would slow down or break reruns.
_NEEDLESS_PLUGINS = "cacheprovider faulthandler logging unraisableexception threadexception"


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
    checks = points.without_those_off(kit, [_check(kit, item, *files[item.path]) for item in items])
    for task, settings in kit.tasks.items():
        if not settings.rubric:
            points.give_points(kit, task, [check for check in checks if check.task == task])
    return checks


def _check(kit: Kit, item: pytest.Item, task: str, is_hidden: bool) -> CheckFunction:
    assert isinstance(item, pytest.Function)
    title, _, hint = (inspect.getdoc(item.function) or item.name).partition("\n\n")
    if hasattr(item, "callspec"):
        title += f" [{item.callspec.id}]"
    name = f"{task}.{'hidden' if is_hidden else 'public'}.{item.name.removeprefix('test_')}"
    weight = item.get_closest_marker("weight")
    return CheckFunction(
        item=item,
        id=name,
        part=kit.part_of(task),
        task=task,
        hidden=is_hidden,
        title=" ".join(title.split()),
        hint=" ".join(hint.split()),
        slow=item.get_closest_marker("slow") is not None,
        weight=weight.args[0] if weight else 1,
        seed=f"{kit.settings.seed if is_hidden else 0} {name}",
    )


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

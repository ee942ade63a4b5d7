"""Having pytest collect a kit's checks, and sharing each task's points among them."""

import inspect
import os
import sys
from collections.abc import Callable
from pathlib import Path

import pytest

from bayeslab.engine.checking.check import Check, Fixtures
from bayeslab.engine.checking.question_checks import question_items
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.kit import Kit

# A single run of many tests is what these serve, and they would slow down or break reruns.
_NEEDLESS_PLUGINS = "cacheprovider faulthandler logging unraisableexception threadexception"


def paths_to_collect(kit: Kit) -> list[str]:
    """Given no path, pytest would search the working folder. So it may get a file without tests."""
    return [*map(str, check_files(kit))] or [inspect.getfile(question_items)]


def check_files(kit: Kit) -> dict[Path, tuple[str, bool]]:
    """Each file of the parts that are on, with its task and whether it is hidden."""
    files = {}
    for task in kit.tasks:
        for hidden in (False,) if kit.released else (False, True):
            path = kit.check_file(task, hidden=hidden)
            if path.exists():
                files[path] = task, hidden
    return files


def describe(kit: Kit, session: pytest.Session, items: list[pytest.Item]) -> list[Check]:
    """In the order of the tasks, with the questions' checks among those that pytest has found."""
    files, order = check_files(kit), list(kit.tasks)
    found = [*((item, *files[item.path]) for item in items), *question_items(kit, session)]
    checks = _without_those_off(kit, [_check(kit, *each) for each in found])
    checks.sort(key=lambda check: order.index(check.task))
    for task, settings in kit.tasks.items():
        if not settings.rubric:
            _give_points(kit, task, [check for check in checks if check.task == task])
    return checks


def _check(kit: Kit, item: pytest.Item, task: str, is_hidden: bool) -> Check:
    assert isinstance(item, pytest.Function)
    title, _, hint = (inspect.getdoc(item.function) or item.name).partition("\n\n")
    if hasattr(item, "callspec"):
        title += f" [{item.callspec.id}]"
    name = f"{task}.{'hidden' if is_hidden else 'public'}.{item.name.removeprefix('test_')}"
    weight = item.get_closest_marker("weight")
    return Check(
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


def with_checks(kit: Kit, work: Callable[[list[Check]], None]) -> None:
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
                    work(describe(kit, session, session.items))
            except BaseException as error:  # or pytest would print it and return a number
                errors.append(error)
            return True

    if str(kit.checks) not in sys.path:
        sys.path.append(str(kit.checks))  # for the probes
    arguments = [*paths_to_collect(kit), "-c", os.devnull]
    arguments += ["--rootdir", str(kit.checks), "--confcutdir", str(kit.checks)]
    arguments += ["--noconftest", "--disable-plugin-autoload"]
    arguments += ["--import-mode=importlib", "-s", "-qq", "--no-summary", "--tb=short"]
    arguments += [f"-pno:{name}" for name in _NEEDLESS_PLUGINS.split()]
    status = pytest.main(arguments, plugins=[Fixtures(), Loop()])
    if errors:
        raise errors[0]
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        raise GraderError(f"pytest could not collect the checks in {kit.checks}")


def _without_those_off(kit: Kit, checks: list[Check]) -> list[Check]:
    """`t.hidden.name` also turns off each `t.hidden.name[parameter]`."""
    off = {name for name in kit.settings.off if name.partition(".")[0] in kit.tasks}
    ids = {check.id: {check.id, check.id.partition("[")[0]} for check in checks}
    if not kit.released and (unknown := off.difference(*ids.values())):
        raise UsageError(f"`off` in assignment.toml names `{min(unknown)}`, which is no check")
    return [check for check in checks if not ids[check.id] & off]


def _give_points(kit: Kit, task: str, checks: list[Check]) -> None:
    """`checks` are the task's own. A student release has only the public ones, if any."""
    public = [check for check in checks if not check.hidden]
    hidden = [check for check in checks if check.hidden]
    public_points, hidden_points = kit.points(task, hidden=False), kit.points(task, hidden=True)
    if kit.released:
        public_points, hidden_points = public_points if public else 0, 0
    elif any(name.startswith(f"{task}.") for name in kit.settings.off):
        if not checks:
            raise UsageError(f"every check of {task} is off: put the task in `off` instead")
        if not hidden:  # the side that is left holds all the task's points
            public_points, hidden_points = kit.tasks[task].points, 0
        elif not public:
            public_points, hidden_points = 0, kit.tasks[task].points
    for is_hidden, side, points in (False, public, public_points), (True, hidden, hidden_points):
        if points and not sum(check.weight for check in side):
            path = kit.check_file(task, hidden=is_hidden)
            raise GraderError(f"{path} should hold checks for {points} points")
        if points:
            _share_out(points, side)


def _share_out(points: int, checks: list[Check]) -> None:
    """Whole points by weight: 5 among weights 2, 1 and 1 are 3, 1 and 1, by largest remainder."""
    total = sum(check.weight for check in checks)
    for check in checks:
        check.points = int(points * check.weight // total)
    by_remainder = sorted(checks, key=lambda check: -(points * check.weight % total))
    for check in by_remainder[: points - sum(check.points for check in checks)]:
        check.points += 1

"""Which checks count, and how a task's points are shared among them."""

from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.kit import Kit


def without_those_off(kit: Kit, checks: list[CheckFunction]) -> list[CheckFunction]:
    """`t.hidden.name` also turns off each `t.hidden.name[parameter]`."""
    off = {name for name in kit.settings.off if name.partition(".")[0] in kit.tasks}
    ids = {check.id: {check.id, check.id.partition("[")[0]} for check in checks}
    if not kit.released and (unknown := off.difference(*ids.values())):
        raise UsageError(f"`off` in assignment.toml names `{min(unknown)}`, which is no check")
    return [check for check in checks if not ids[check.id] & off]


def give_points(kit: Kit, task: str, checks: list[CheckFunction]) -> None:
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


def _share_out(points: int, checks: list[CheckFunction]) -> None:
    """Whole points by weight: 5 among weights 2, 1 and 1 are 3, 1 and 1, by largest remainder."""
    total = sum(check.weight for check in checks)
    for check in checks:
        check.points = int(points * check.weight // total)
    by_remainder = sorted(checks, key=lambda check: -(points * check.weight % total))
    for check in by_remainder[: points - sum(check.points for check in checks)]:
        check.points += 1

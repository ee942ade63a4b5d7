"""Checking the definitions that are alive in a kernel, which need not be in any file."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from itertools import islice
from pathlib import Path

from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.collecting import with_checks
from bayeslab.engine.checking.suite import Suite
from bayeslab.engine.debugging import DebugOptions
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.feedback.progress import Progress
from bayeslab.engine.grade import grade
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.entries import folder_entries
from bayeslab.engine.reading.files import MAX_FILES, MAX_MEGABYTES, Submission
from bayeslab.engine.result import Verdict
from bayeslab.engine.running.console import Console
from bayeslab.engine.running.local import Kernel, ThisProcess
from bayeslab.engine.running.protocol import Namespace
from bayeslab.notebook import history
from bayeslab.notebook.display import KERNEL_FILE

_COLAB_FOLDERS = ("drive", "sample_data")


def check(name: str, namespace: Namespace, *, debug: bool = False) -> Progress:
    task, _, single = name.partition(".")
    kit, console = kit_of(task), Console()
    if task in kit.tasks and kit.tasks[task].rubric:
        raise UsageError(f"{task} is a written question: a person marks it.")
    reports: list[Progress] = []

    def work(suite: Suite) -> None:
        chosen = [c for c in suite.checks if name in (c.part, c.task, _short_name(c.id))]
        if not chosen:
            names = [_short_name(c.id) for c in suite.checks_of(task)]
            raise UsageError(_unknown(name, names) if names else f"{task} has no public checks.")
        options = DebugOptions(chosen, shows_prints=bool(single), debugs_failures=debug)
        tasks = kit.with_helpers({check.task for check in chosen})
        submission, origins = _live_code(namespace, kit.names)
        host = ThisProcess(console, kernel=Kernel(namespace, origins, _files_around()))
        with redirect_stdout(console.stdout):  # even while pytest's own lines are hidden
            result = grade(submission, [suite], host, tasks, debug=options)
        if result.fault:
            raise GraderError(result.fault)
        asked = {check.id for check in chosen}
        reports.append(Progress(result, kit, task, asked, rerun, shows_every_failure=bool(single)))

    _with_suite(kit, work)
    return reports[0]


def rerun(check: Verdict) -> str:
    return f'check("{_short_name(check.id)}")'


@cache
def kit_of(name: str) -> Kit:
    """With only the part of that name on, or the part that holds the task of that name."""
    everything = Kit.open(parts="all")
    if name not in everything.parts and name not in everything.tasks:
        raise UsageError(_unknown(name, [*everything.tasks, *everything.parts]))
    part = name if name in everything.parts else everything.part_of(name)
    return replace(everything, parts={part: everything.parts[part]})


def _files_around() -> dict[str, Path]:
    """The notebook's folder, as far as the limits on a submission go."""
    folder, files, room = Path.cwd(), {}, MAX_MEGABYTES * 2**20
    entries = folder_entries(folder, empty_folders=True, keep=lambda n: n not in _COLAB_FOLDERS)
    with suppress(OSError):
        for entry in islice(entries, MAX_FILES):
            if entry.regular and entry.size <= room:
                room -= entry.size
                files[entry.path] = folder / entry.path
    return files


def _live_code(namespace: Namespace, graded: list[str]) -> tuple[Submission, dict[str, str]]:
    """The cells that the live functions came from, and the name of each in reports.

    From them the engine learns what is still a stub, and what calls what. It runs none of them.
    """
    run = history.cells_run(namespace)
    cells: dict[int, str] = {}
    origins: dict[str, str] = {}
    in_cells: set[str] = set()
    for function in history.own_functions(namespace):
        file = function.__code__.co_filename
        number = history.cell_number(file, run)
        origins[file] = f"{KERNEL_FILE}, cell {number}" if number else file
        if number:
            cells[number] = run[number]
            if namespace.get(function.__name__) is function:
                in_cells.add(function.__name__)
    # Any other value, such as a class or a number, counts as written unless it is None.
    others = [name for name in graded if name in namespace and name not in in_cells]
    lines = (f"{name} = {None if namespace[name] is None else 'in_kernel'}" for name in others)
    cells[max(cells, default=0) + 1] = "\n".join(lines)
    return history.as_submission(cells), origins


_suites: dict[str, Suite] = {}  # by part: collecting takes far longer than a small task does


def _with_suite(kit: Kit, work: Callable[[Suite], None]) -> None:
    (part,) = kit.parts
    if part in _suites:
        return work(_suites[part])

    def first_time(checks: list[Check]) -> None:
        public = [check for check in checks if not check.hidden]
        (suite,) = Suite.of_each_part(kit, public)
        if all(check.plain_parameters for check in public):  # others need pytest to be running
            _suites[part] = suite
        work(suite)

    with redirect_stdout(io.StringIO()):  # pytest's own lines
        return with_checks(kit, first_time)


def _short_name(check_id: str) -> str:
    return check_id.replace(".public.", ".", 1)


def _unknown(name: str, known: list[str]) -> str:
    near = get_close_matches(name, known, n=1)
    advice = f'Did you mean "{near[0]}"?' if near else f"Try one of: {', '.join(known)}."
    return f'There is nothing called "{name[:80]}" to check. {advice}'

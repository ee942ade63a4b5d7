"""Checking the definitions that are alive in a kernel, which need not be in any file."""

import io
import shutil
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

from bayeslab.engine.checking.answer_key import AnswerKey
from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.checking.checker import Checker
from bayeslab.engine.checking.suite import with_checks
from bayeslab.engine.debugging import DebuggingMarker, Wishes
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.feedback.progress import Progress
from bayeslab.engine.grade import grade
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.entries import folder_entries
from bayeslab.engine.reading.files import MAX_FILES, MAX_MEGABYTES, Submission
from bayeslab.engine.result import Check
from bayeslab.engine.running.console import Console
from bayeslab.engine.running.loader import Namespace
from bayeslab.engine.running.local import Local
from bayeslab.engine.running.protocol import Program, Reply
from bayeslab.engine.running.runtime import Patch, Runtime, load
from bayeslab.notebook import history
from bayeslab.notebook.display import KERNEL_FILE

_COLAB_FOLDERS = ("drive", "sample_data")


def check(name: str, namespace: Namespace, *, debug: bool = False) -> Progress:
    task, _, single = name.partition(".")
    kit, console = kit_of(task), Console()
    if task in kit.tasks and kit.tasks[task].rubric:
        raise UsageError(f"{task} is a written question: a person marks it.")
    reports: list[Progress] = []

    def work(checker: Checker) -> None:
        chosen = [c for c in checker.checks if name in (c.part, c.task, _short_name(c.id))]
        if not chosen:
            names = [_short_name(c.id) for c in checker.checks_of(task)]
            raise UsageError(_unknown(name, names) if names else f"{task} has no public checks.")
        wishes = Wishes(chosen, shows_prints=bool(single), debugs_failures=debug)
        tasks = kit.with_helpers({check.task for check in chosen})
        submission, origins = _live_code(namespace, kit.names)
        checker.launch = partial(Live, console, namespace, origins)
        with redirect_stdout(console.stdout):  # even while pytest's own lines are hidden
            result = grade(submission, checker, tasks, partial(DebuggingMarker, wishes, console))
        if result.fault:
            raise GraderError(result.fault)
        asked = {check.id for check in chosen}
        reports.append(Progress(result, kit, task, asked, rerun, shows_every_failure=bool(single)))

    _with_checker(kit, work)
    return reports[0]


def rerun(check: Check) -> str:
    return f'check("{_short_name(check.id)}")'


@cache
def kit_of(name: str) -> Kit:
    """With only the part of that name on, or the part that holds the task of that name."""
    everything = Kit.open(parts="all")
    if name not in everything.parts and name not in everything.tasks:
        raise UsageError(_unknown(name, [*everything.tasks, *everything.parts]))
    part = name if name in everything.parts else everything.part_of(name)
    return replace(everything, parts={part: everything.parts[part]})


class Live(Local):
    """Calls what the kernel has defined. The code finds copies of the files round the notebook."""

    def __init__(self, console: Console, namespace: Namespace, origins: dict[str, str]) -> None:
        super().__init__(console)
        self.namespace = namespace
        self.origins = origins
        self.notebook_folder = Path.cwd()

    def load(self, program: Program, skip: set[str], patch: Patch | None) -> None:
        self.homes = dict.fromkeys(program.homes, self.namespace)
        self.sources = self.origins
        for path, data in program.files.items():  # the homework's own data
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(data)
        with suppress(OSError):
            self._copy_files()

    def perform(self, function: Callable[..., Reply | None], arguments: list[Any]) -> Reply | None:
        if function in (load, Runtime.begin_check):  # here they run none of the student's code
            return function(self, *arguments)
        return super().perform(function, arguments)

    def _copy_files(self) -> None:
        entries = folder_entries(
            self.notebook_folder, empty_folders=True, keep=lambda name: name not in _COLAB_FOLDERS
        )
        room = MAX_MEGABYTES * 2**20
        for entry in islice(entries, MAX_FILES):
            copy = self.folder / entry.path
            if entry.path.endswith("/"):
                copy.mkdir(parents=True, exist_ok=True)
            elif entry.regular and entry.size <= room:
                room -= entry.size
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(self.notebook_folder / entry.path, copy)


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


_checkers: dict[str, Checker] = {}  # by part: collecting takes far longer than a small task does


def _with_checker(kit: Kit, work: Callable[[Checker], None]) -> None:
    (part,) = kit.parts
    if part in _checkers:
        return work(_checkers[part])

    def first_time(checks: list[CheckFunction]) -> None:
        public = [check for check in checks if not check.hidden]
        checker = Checker(kit, public, Local, AnswerKey.of(kit))
        if all(check.plain_parameters for check in public):  # others need pytest to be running
            _checkers[part] = checker
        work(checker)

    with redirect_stdout(io.StringIO()):  # pytest's own lines
        return with_checks(kit, first_time)


def _short_name(check_id: str) -> str:
    return check_id.replace(".public.", ".", 1)


def _unknown(name: str, known: list[str]) -> str:
    near = get_close_matches(name, known, n=1)
    advice = f'Did you mean "{near[0]}"?' if near else f"Try one of: {', '.join(known)}."
    return f'There is nothing called "{name[:80]}" to check. {advice}'

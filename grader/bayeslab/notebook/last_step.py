"""The notebook's last cell: what the saved file earns, and whether the kernel differs from it."""

import ast
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.collecting import with_checks
from bayeslab.engine.checking.suite import Suite
from bayeslab.engine.debugging import DebugOptions
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.feedback.progress import Progress
from bayeslab.engine.fingerprint import PACKAGE
from bayeslab.engine.grade import grade
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.cells import Unreadable, read_cells
from bayeslab.engine.reading.companions import with_companions
from bayeslab.engine.reading.files import Submission, require_readable
from bayeslab.engine.reading.names import reachable
from bayeslab.engine.reading.reader import read_submission
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.result import Result
from bayeslab.engine.running.local import AS_IN_THE_GRADER, ThisProcess
from bayeslab.engine.running.protocol import Namespace
from bayeslab.notebook import display, history, kernel

_LEFTOVERS = (
    "That includes what is left from cells that you have since changed or deleted, which the "
    "grader will not have. To be sure, restart the kernel and run all cells."
)


def report(name: str, file: str | Path | None, namespace: Namespace) -> None:
    kit = kernel.kit_of(name)
    (part,) = kit.parts
    path = Path(file).absolute() if file else _own_file(namespace)
    if not path:
        display.show_progress(kernel.check(part, namespace))
        display.show_lines(_without_a_file(part), "amber")
        return
    require_readable(path)
    if not path.is_file():
        raise UsageError(f"{path} is a folder: name your notebook.")
    starter = Starter.of(kit)
    submission = with_companions([path], starter)
    result = _grade_apart(kit, submission)
    asked = {check.id for task in result.tasks for check in task.checks}
    display.show_progress(Progress(result, kit, f"{path.name}, as saved", asked, kernel.rerun))

    saved_at = time.strftime("%H:%M:%S on %d %B", time.localtime(path.stat().st_mtime))
    lines = [f"This graded the file {path}, as it was saved at {saved_at}."]
    if names := _differences(submission, namespace, starter):
        lines.append(
            f"The saved file and the kernel differ in {', '.join(names)}. Only the file counts. "
            "Save the notebook, restart the kernel and run all cells."
        )
    tops = dict.fromkeys(re.sub("/.*", "/", file) for file in submission.files)
    files = [top for top in tops if (path.parent / top).exists()]  # not an archive's contents
    together = ", together in one zip" if len(files) > 1 else ""
    lines.append(f"Hand in {', '.join(files)}{together}. This cell sends nothing.")
    display.show_lines(lines, "red" if names else "green")


def _own_file(namespace: Namespace) -> Path | None:
    """VS Code and Jupyter tell the kernel its file. Otherwise, the one with most of its cells."""
    if "google.colab" in sys.modules:  # a notebook in its folder is only the untouched starter
        return None
    told = namespace.get("__vsc_ipynb_file__") or namespace.get("__session__") or ""
    for path in (Path(told), Path(Path(told).name)):
        if path.is_file():
            return path.absolute()
    run = {source.strip() for source in history.cells_run(namespace).values()}
    shared = {path: len(run & _code_cells(path)) for path in Path.cwd().glob("*.ipynb")}
    best = max(shared, key=lambda path: (shared[path], path.stat().st_mtime), default=None)
    return best if best and shared[best] > 1 else None  # every part has the same set-up cell


def _code_cells(path: Path) -> set[str]:
    try:
        return {cell.source.strip() for cell in read_cells("", path.read_bytes()) if cell.is_code}
    except (Unreadable, OSError):
        return set()


def _differences(saved: Submission, namespace: Namespace, starter: Starter) -> list[str]:
    """The names that graded code depends on, and that the file defines otherwise or not at all."""
    if not (run := history.cells_run(namespace)):
        return []
    in_kernel = _definitions(history.as_submission(run), starter)
    in_file = _definitions(saved, starter)
    return sorted(name for name, code in in_kernel.items() if in_file.get(name) != code)


def _definitions(submission: Submission, starter: Starter) -> dict[str, str]:
    """For each name that graded code depends on, the notebook's last statement that binds it."""
    reading = read_submission(submission, starter)
    notebooks_last = sorted(reading.statements, key=lambda s: s.path != s.origin)
    last = {name: statement for statement in notebooks_last for name in statement.names.binds}

    def used_by(name: str) -> set[str]:
        return {use.name for use in last[name].names.uses} & last.keys()

    # `last` also has what only an older version of a function used.
    in_use = reachable(last.keys() & starter.names, used_by)
    return {name: ast.dump(last[name].node) for name in in_use}


def _without_a_file(part: str) -> list[str]:
    if "google.colab" in sys.modules:
        return [
            "Colab keeps the notebook where this cell cannot read it, so this checked what is in "
            f"the kernel's memory, and no written answers. {_LEFTOVERS}",
            "Then choose File > Download > Download .ipynb, and hand in that file. To check the "
            f'file itself, upload it in the Files panel and run hand_in("{part}", "ITS NAME").',
        ]
    return [
        "No saved file of this notebook was found, so this checked what is in the kernel's "
        f"memory, and no written answers. {_LEFTOVERS}",
        f'Save the notebook and hand it in. To check that file, run hand_in("{part}", "ITS PATH").',
    ]


# The homework's folder is on the path only for a moment, as it holds the student's other files.
_MAIN = (
    "import sys; sys.path.insert(0, sys.argv[1]); import bayeslab; del sys.path[0]; "
    f"from {__name__} import main; main(*sys.argv[2:])"
)


def _grade_apart(kit: Kit, submission: Submission) -> Result:
    """In a new Python, which has none of the kernel's leftovers."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        answer = Path(folder, "result.json")
        done = subprocess.run(
            [sys.executable, "-P", "-c", _MAIN, PACKAGE.parent, *kit.parts, answer],
            input=msgspec.json.encode(submission),
            capture_output=True,
            env=os.environ | AS_IN_THE_GRADER | {"PYTHONHASHSEED": "0", "TMPDIR": folder},
        )
        if not answer.exists():
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise GraderError(f"Python ended while it ran the saved file. {said}")
        result = msgspec.json.decode(answer.read_bytes(), type=Result)
    if result.fault:
        raise GraderError(result.fault)
    return result.for_student()


def main(part: str, answer: str) -> None:
    kit = Kit.open(parts=part)
    submission = msgspec.json.decode(sys.stdin.buffer.read(), type=Submission)

    def work(checks: list[Check]) -> None:
        public = [check for check in checks if not check.hidden]
        result = grade(
            submission, Suite.of_each_part(kit, public), ThisProcess(), debug=DebugOptions()
        )
        Path(answer).write_bytes(msgspec.json.encode(result))

    with_checks(kit, work)
    os._exit(0)  # without waiting for a thread of the student's

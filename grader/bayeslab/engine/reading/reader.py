"""Finding the code among a submission's files, and parsing it."""

import re
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from bayeslab.engine.reading import choice
from bayeslab.engine.reading.cells import CODE_SUFFIXES, Cell, Unreadable, read_cells, writefiles
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.modules import Module, parse_module
from bayeslab.engine.reading.reading import Reading
from bayeslab.engine.reading.starter import Starter

MAX_CODE_FILES = 200
MAX_READING_SECONDS = 10  # real work takes a few thousandths
_MAYBE_CODE = ("", ".txt", ".json", ".pyw")  # browsers save "hw.ipynb.json" and "hw.py.txt"
_NEVER_OPENED = (".ipynb", ".pdf")  # and often large


def read_submission(submission: Submission, starter: Starter) -> Reading:
    """The quick reading, for all the graded names."""
    files, problems = dict(submission.files), list(submission.problems)
    handed_in = [path for path in files if not path.endswith("/")]
    paths = _code_paths(files, starter)
    if len(paths) > MAX_CODE_FILES:
        problems.append(f"Code files past the limit of {MAX_CODE_FILES} were not searched.")
    try:
        with _cpu_limit(MAX_READING_SECONDS):
            modules = _read_modules(paths, files, starter, problems)
            created = _created_by(modules.values())
            files |= created
            scripts = [path for path in created if path.endswith(".py")]
            modules |= _read_modules(scripts, files, starter, problems)
            modules = {
                m.path: m for m in choice.best_first(modules.values(), starter, starter.names)
            }
    except (RecursionError, TimeoutError):
        problem = f"The code is too tangled or too long to be read in {MAX_READING_SECONDS} s."
        return Reading(starter, starter.names, problems=[problem], timed_out=True)
    files = {path: data for path, data in files.items() if not path.lower().endswith(_NEVER_OPENED)}
    return Reading(starter, starter.names, modules, files, handed_in, problems)


def _code_paths(files: dict[str, bytes], starter: Starter) -> list[str]:
    """First the files that define a graded name, then the other scripts and notebooks."""
    definition = re.compile(rf"(def|class) +({'|'.join(starter.names)})\b".encode())
    defining, others = [], []
    for path in sorted(files, key=lambda path: path.count("/")):
        is_text = PurePosixPath(path).suffix.lower() in CODE_SUFFIXES + _MAYBE_CODE
        if is_text and definition.search(files[path].replace(b"\0", b"")):  # UTF-16 has zeros
            defining.append(path)
        elif path.lower().endswith(CODE_SUFFIXES):
            others.append(path)
    return defining + others


def _read_modules(
    paths: list[str], files: dict[str, bytes], starter: Starter, problems: list[str]
) -> dict[str, Module]:
    """Adds to `problems`."""
    modules = {}
    for path in paths[:MAX_CODE_FILES]:
        try:
            module = parse_module(path, read_cells(path, files[path]), starter)
            if misplaced := _code_in_text_cells(module, starter):
                problems += [f"{at} is a text cell, but was graded as code." for at in misplaced]
                cells = [misplaced.get(cell.origin, cell) for cell in module.cells]
                module = parse_module(path, cells, starter)
        except Unreadable as error:
            if not path.endswith("__init__.py"):  # which is usually empty
                problems.append(f"{path} {error}.")
            continue
        if module.cells:
            modules[path] = module
    return modules


def _created_by(modules: Iterable[Module]) -> dict[str, bytes]:
    """The files that %%writefile puts beside the notebooks."""
    return {
        str(PurePosixPath(module.path).parent / name): data
        for module in modules
        for name, data in writefiles(module.cells).items()
    }


def _code_in_text_cells(module: Module, starter: Starter) -> dict[str, Cell]:
    """The text cells that define a graded name which no code cell has written, as code cells."""
    missing = [name for name in starter.names if all(s.is_stub for s in module.binders(name))]
    if not missing:
        return {}
    definition = re.compile(rf"(?m)^[ \t]*(def|class) +({'|'.join(missing)})\b *[(:]")
    given = {cell.source for cell in starter.cells}
    return {
        cell.origin: Cell(cell.origin, re.sub(r"(?m)^ *```.*", "", cell.source))
        for cell in module.cells
        if not cell.is_code and cell.source not in given and definition.search(cell.source)
    }


@contextmanager
def _cpu_limit(seconds: int) -> Iterator[None]:
    """Reading happens in the trusted process, so no file may keep it there for long."""

    def stop(*_: object) -> None:
        raise TimeoutError

    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.1)  # again and again, should it be caught
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)

"""The code in a submission: its files as modules, and where each graded name is defined."""

import ast
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import PurePosixPath

from bayeslab.engine.reading import choice
from bayeslab.engine.reading.cells import (
    CODE_SUFFIXES,
    Cell,
    Unreadable,
    is_notebook,
    read_cells,
    written_files,
)
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.modules import Module, Statement, parse_module
from bayeslab.engine.reading.progress import progress
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.reading.syntax import CONFLICT

MAX_CODE_FILES = 200
MAX_READING_SECONDS = 10  # real work takes a few hundredths
_MAYBE_CODE = ("", ".txt", ".json", ".pyw")
_PYTHON_2 = re.compile(
    r"^\s*(print +[^\s(=]|except +\w+ *, *\w+ *:)|\.(iteritems|has_key)\(|\bxrange\(", re.M
)


@dataclass
class Code:
    starter: Starter
    modules: dict[str, Module] = field(default_factory=dict)  # by path, the likeliest first
    files: dict[str, bytes] = field(default_factory=dict)  # what the code may open
    alerts: list[str] = field(default_factory=list)  # for the student and the instructor

    @property
    def sources(self) -> dict[str, str]:
        """The text of each code cell, by its origin."""
        cells = (cell for module in self.modules.values() for cell in module.cells)
        return {cell.origin: cell.source for cell in cells if cell.is_code}

    def definitions(self, name: str) -> list[Statement]:
        """Each file's definition of a name. The first is the one that is graded."""
        return choice.definitions(name, list(self.modules.values()))

    def edited(self, path: str, origin: str, source: str) -> "Code":
        """The same code with other text in one cell."""
        cells = self.modules[path].cells
        cells = [cell._replace(source=source) if cell.origin == origin else cell for cell in cells]
        return replace(self, modules=self.modules | {path: parse_module(path, cells, self.starter)})


def read_code(submission: Submission, starter: Starter) -> Code:
    code = Code(starter, alerts=list(submission.problems))
    try:
        with _cpu_limit(MAX_READING_SECONDS):
            _add_files(code, submission.files)
    except (RecursionError, TimeoutError):
        problem = f"The code is too tangled or too long to be read in {MAX_READING_SECONDS} s."
        return Code(starter, alerts=[problem])
    for name in starter.names:
        rivals = code.definitions(name)
        code.alerts += choice.doubts(name, rivals) if rivals else _misspellings(code, name)
    if not code.alerts and not any(map(code.definitions, starter.names)):
        code.alerts += _why_nothing(submission, code)
    return code


def _add_files(code: Code, files: dict[str, bytes]) -> None:
    defines = re.compile(rf"(def|class) +({'|'.join(code.starter.names)})\b".encode())
    telling = {path for path, data in files.items() if _may_define(path, data, defines)}
    paths = sorted(
        (path for path in files if path in telling or path.lower().endswith(CODE_SUFFIXES)),
        key=lambda path: (path not in telling, path.count("/")),
    )
    if len(paths) > MAX_CODE_FILES:
        code.alerts.append(f"Code files past the limit of {MAX_CODE_FILES} were not searched.")
    written: dict[str, bytes] = {}
    for path in paths[:MAX_CODE_FILES]:
        for name, data in written_files(_add_module(code, path, files[path])).items():
            written[str(PurePosixPath(path).parent / name)] = data
    for path in [path for path in written if path.endswith(".py")][:MAX_CODE_FILES]:
        _add_module(code, path, written[path])
    bulky = (".ipynb", ".pdf")
    code.files = {p: data for p, data in (files | written).items() if not p.lower().endswith(bulky)}
    code.modules = {m.path: m for m in choice.best_first(code.modules.values(), code.starter)}


def _may_define(path: str, data: bytes, defines: re.Pattern[bytes]) -> bool:
    """Browsers and editors save "hw.ipynb.json" and "hw.py.txt"."""
    is_text = PurePosixPath(path).suffix.lower() in CODE_SUFFIXES + _MAYBE_CODE
    return is_text and bool(defines.search(data.replace(b"\0", b"")))


def _add_module(code: Code, path: str, data: bytes) -> list[Cell]:
    try:
        module = parse_module(path, read_cells(path, data), code.starter)
        if misplaced := _code_in_text_cells(module, code.starter):
            code.alerts += [f"{at} is a text cell, but was graded as code." for at in misplaced]
            cells = [misplaced.get(cell.origin, cell) for cell in module.cells]
            module = parse_module(path, cells, code.starter)
    except Unreadable as error:
        code.alerts += [] if path.endswith("__init__.py") else [f"{path} {error}."]
        return []
    if not module.cells:
        return []
    code.modules[path] = module
    for cell in module.cells:
        if cell.is_code and "<<<<<<<" in cell.source and CONFLICT.search(cell.source):
            code.alerts.append(f"{cell.origin} still has git's conflict markers in it.")
    if module.broken and not is_notebook(data) and _PYTHON_2.search(module.cells[0].source):
        code.alerts.append(f"{path} looks like Python 2. The homework needs Python 3.")
    return module.cells


def _code_in_text_cells(module: Module, starter: Starter) -> dict[str, Cell]:
    """The text cells that define a graded name which no code cell has written, as code cells."""
    missing = [n for n in starter.names if not any(progress(s.node) for s in module.binders(n))]
    defines = re.compile(rf"(?m)^[ \t]*(def|class) +({'|'.join(missing)})\b *[(:]")
    given = {cell.source for cell in starter.cells}
    return {
        cell.origin: Cell(cell.origin, re.sub(r"(?m)^ *```.*", "", cell.source))
        for cell in module.cells
        if missing and not cell.is_code and cell.source not in given and defines.search(cell.source)
    }


def _misspellings(code: Code, name: str) -> Iterator[str]:
    others = {
        statement.node.name.lower(): (statement.node.name, statement.where)
        for module in code.modules.values()
        for statement in module.statements
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
        and statement.node.name not in code.starter.names
    }
    for near in get_close_matches(name.lower(), others, n=1, cutoff=0.9):
        spelt, where = others[near]
        yield f"{where}: {spelt} is not graded, since the task asks for {name}."


def _why_nothing(submission: Submission, code: Code) -> list[str]:
    paths = [path for path in submission.files if not path.endswith("/")]
    listed = ", ".join(paths[:5])
    if not paths:
        return ["No file was handed in."]
    if code.modules:
        return [f"None of the homework's functions is defined in {listed}."]
    if any(path.lower().endswith(".pdf") for path in paths):
        return [f"A PDF cannot be run, and there is no .py or .ipynb file: only {listed}."]
    return [f"There is no .py or .ipynb file: only {listed}."]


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

"""From a submission to a plan: which file's definitions count, and which statements run."""

import __future__

import ast
import marshal
import re
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from bayeslab.engine.reading.cells import Unreadable, written_files
from bayeslab.engine.reading.choice import Choice
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.modules import (
    Module,
    Progress,
    Statement,
    importable,
    leftover_stub,
    progress,
    read_module,
)
from bayeslab.engine.reading.needs import Needs
from bayeslab.engine.reading.reuse import called_and_assigned
from bayeslab.engine.reading.usage import imported_names, root

MAX_CODE_FILES = 200
MAX_NOTES = 10
MAX_READING_SECONDS = 10  # real work takes a few hundredths
_CODE = (".py", ".ipynb")
_MAYBE_CODE = ("", ".txt", ".json", ".pyw")
_PYTHON_2 = re.compile(
    r"^\s*(print +[^\s(=]|except +\w+ *, *\w+ *:)|\.(iteritems|has_key)\(|\bxrange\(", re.M
)


class Step(NamedTuple):
    module: str
    code: bytes  # marshalled
    where: str


class Home(NamedTuple):
    """Where a graded name is defined."""

    module: str
    line: int | None = None  # None in a notebook
    stub: bool = False


@dataclass
class Plan:
    homes: dict[str, Home] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    siblings: dict[str, dict[str, str]] = field(default_factory=dict)  # module -> import -> module
    borrowed: list[tuple[str, str]] = field(default_factory=list)  # module, name from its home
    called: list[tuple[str, str]] = field(default_factory=list)  # module, dotted name at risk
    reads: dict[str, set[str]] = field(default_factory=dict)  # name -> the names in its code
    variables: set[str] = field(default_factory=set)  # graded names that are assigned
    sources: dict[str, str] = field(default_factory=dict)  # by origin, for tracebacks
    files: dict[str, bytes] = field(default_factory=dict)  # what the code may open
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)

    def functions_behind(self, names: list[str]) -> set[str]:
        """The functions that these names' code mentions, directly or through others."""
        found, pending = set[str](), list(names)
        while pending:
            new = self.reads.get(pending.pop(), set()) - found
            found |= new
            pending += new
        return found - self.variables

    def alert(self, text: str) -> None:
        """Tell the student, and ask the instructor to look."""
        if len(self.flags) < MAX_NOTES and text not in self.flags:
            self.notes.append(text)
            self.flags.append(text)


def make_plan(
    submission: Submission, names: list[str], packages: list[str], supplied: str = ""
) -> Plan:
    """`names` are graded, `packages` may be imported, and `supplied` is the notebooks' own code."""
    try:
        with warnings.catch_warnings(), _cpu_limit(MAX_READING_SECONDS):
            warnings.simplefilter("ignore")  # about the student's escapes and comparisons
            return _Planner(submission, names, packages, supplied).plan
    except (RecursionError, _OutOfTime):
        plan = Plan()
        plan.alert(f"The code is too tangled or too long to be read in {MAX_READING_SECONDS} s.")
        return plan


class _OutOfTime(BaseException):
    pass


@contextmanager
def _cpu_limit(seconds: int) -> Iterator[None]:
    """Reading happens in the trusted process, so no file may keep it there for long."""

    def stop(*_: object) -> None:
        raise _OutOfTime

    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


class _Planner:
    def __init__(
        self, submission: Submission, names: list[str], packages: list[str], supplied: str
    ) -> None:
        self.plan = Plan(files={p: d for p, d in submission.files.items() if _is_data(p, d)})
        self.names = names
        self.supplied = supplied
        self.packages = {*packages, *sys.stdlib_module_names, "bayeslab"}
        self.modules: dict[str, Module] = {}
        for problem in submission.problems:
            self.plan.alert(problem)
        self._read(submission.files)
        self._choose()
        if not self.plan.flags and not self.plan.homes:
            self.plan.alert(_why_nothing(list(submission.files), bool(self.modules)))
        homes = list(dict.fromkeys(home.module for home in self.plan.homes.values()))
        statements = [statement for path in homes for statement in self._in_order(path)]
        needs = Needs(statements, self.plan.siblings, names)
        goals = {(home.module, name) for name, home in self.plan.homes.items()}
        needed = needs.of(goals)
        for statement in needed:
            self._add_step(statement)
        self.plan.called = called_and_assigned(needed, goals)
        for name, home in self.plan.homes.items():
            users = (s for s in needed if s.module == home.module and name not in s.usage.binds)
            if home.stub and name[0].isupper() and any(name in s.usage.reads for s in users):
                self.plan.homes[name] = home._replace(stub=False)  # its methods are added later
        for path in self.plan.siblings:
            self._finish(self.modules[path], {n for m, n in needs.wanted | goals if m == path})

    def _read(self, files: dict[str, bytes]) -> None:
        pending = [(path, data) for path, data in files.items() if self._is_code(path, data)]
        if len(pending) > MAX_CODE_FILES:
            self.plan.alert(f"There are more than the limit of {MAX_CODE_FILES} code files.")
            return
        for path, data in pending:
            try:
                self.modules[path] = read_module(
                    path, data, self.names, self.packages, self.supplied
                )
            except Unreadable as error:
                if not path.endswith("__init__.py"):
                    self.plan.alert(str(error))
                continue
            self.plan.sources |= dict(self.modules[path].cells)
            for name, source in written_files(self.modules[path].cells).items():
                written = str(PurePosixPath(path).parent / name)
                if written not in files and len(pending) < MAX_CODE_FILES:
                    pending.append((written, source))

    def _is_code(self, path: str, data: bytes) -> bool:
        suffix = PurePosixPath(path).suffix.lower()
        if suffix in _MAYBE_CODE:
            defines = rf"\b(def|class) +({'|'.join(self.names)})\b"
            return bool(re.search(defines, data.replace(b"\0", b"").decode("latin-1")))
        return suffix in _CODE

    def _choose(self) -> None:
        choice = Choice(self.modules, self.names, lambda s: any(self._siblings_of(s)))
        for name in self.names:
            if not (rivals := choice.rivals(name)):
                self._look_for_a_misspelling(name)
                continue
            best = rivals[0]
            line = best.node.lineno if best.origin == best.module else None
            self.plan.homes[name] = Home(best.module, line, progress(best.node) is Progress.STUB)
            if not best.is_code:
                self.plan.variables.add(name)
            for doubt in choice.doubts(name, rivals):
                self.plan.alert(doubt)
            if leftover := leftover_stub(best.node):
                where = f"{best.origin}, line {leftover.lineno}"
                self.plan.notes.append(f"{where}: this `raise` keeps the code below from running.")

    @cached_property
    def _ungraded(self) -> dict[str, tuple[str, str]]:
        """The student's other functions and classes, by their names in lower case."""
        return {
            statement.node.name.lower(): (statement.node.name, statement.where)
            for module in self.modules.values()
            for statement in module.statements
            if isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
            and statement.node.name not in self.names
        }

    def _look_for_a_misspelling(self, name: str) -> None:
        for near in get_close_matches(name.lower(), self._ungraded, n=1, cutoff=0.9):
            spelt, where = self._ungraded[near]
            self.plan.alert(f"{where}: {spelt} is not graded, since the task asks for {name}.")

    def _importable(self, path: str) -> dict[str, str]:
        names = importable(path, list(self.modules)).items()
        return {name: to for name, to in names if name and root(name) not in self.packages}

    def _siblings_of(self, statement: Statement) -> Iterator[tuple[str, str]]:
        """The other files that a statement imports, each with its dotted name."""
        targets = [t for node in statement.usage.imports for _, t in imported_names(node)]
        if targets := [target for target in targets if root(target) not in self.packages]:
            for name, path in self._importable(statement.module).items():
                if any(f"{target}.".startswith(f"{name}.") for target in targets):
                    yield name, path

    def _in_order(self, path: str) -> Iterator[Statement]:
        """A module's statements, with those of a sibling where it is first imported."""
        if path in self.plan.siblings:
            return
        siblings = self.plan.siblings[path] = {}
        for statement in self.modules[path].statements:
            for name, sibling in self._siblings_of(statement):
                siblings[name] = sibling
                yield from self._in_order(sibling)
            yield statement

    def _add_step(self, statement: Statement) -> None:
        flags = __future__.annotations.compiler_flag  # a missing import in a hint costs nothing
        try:
            code = compile(ast.Module([statement.node], []), statement.origin, "exec", flags, True)
        except (SyntaxError, ValueError, RecursionError) as error:
            self.plan.alert(f"{statement.where} was skipped: {getattr(error, 'msg', error)}.")
            return
        self.plan.steps.append(Step(statement.module, marshal.dumps(code), statement.where))
        usage = statement.usage
        read = {part for name in usage.reads | usage.reads_when_called for part in name.split(".")}
        for name in usage.binds | set(map(root, usage.changes)):
            self.plan.reads.setdefault(name, set()).update(read)
        allowed = self.packages | set(map(root, self.plan.siblings[statement.module]))
        for node in statement.usage.imports:
            for package in {root(target) for _, target in imported_names(node)} - allowed:
                needs = f"graded code needs {package}, which the handout does not list"
                self.plan.alert(f"{statement.where}: {needs}.")

    def _finish(self, module: Module, wanted: set[str]) -> None:
        for name, home in self.plan.homes.items():
            own = module.definitions(name)
            if home.module != module.path and not (own and progress(own[-1].node)):
                self.plan.borrowed.append((module.path, name))
        methods = {
            f.name for s in module.statements for f in s.usage.functions if f.owner in wanted
        }
        # What is broken just below a definition may be the rest of it.
        definitions = (s for s in module.statements if s.usage.functions and s.usage.binds & wanted)
        ends = {(s.origin, s.node.end_lineno) for s in definitions}
        for origin, broken in module.broken:
            where = f"{origin}, line {broken.line}"
            if broken.name in wanted | methods:
                self.plan.alert(f"{where}: {broken.name} has a syntax error: {broken.error}.")
            elif not broken.name and ends & {(origin, broken.line - 1), (origin, broken.line - 2)}:
                self.plan.notes.append(f"{where} was skipped: {broken.error}.")
        if module.broken and any(_PYTHON_2.search(cell.source) for cell in module.cells):
            self.plan.alert(f"{module.path} looks like Python 2. The homework needs Python 3.")


def _is_data(path: str, data: bytes) -> bool:
    return bool(data) and not path.lower().endswith((".ipynb", ".pdf"))


def _why_nothing(paths: list[str], has_code: bool) -> str:
    listed = ", ".join(paths[:5])
    if not paths:
        return "No file was handed in."
    if has_code:
        return f"None of the homework's functions is defined in {listed}."
    if any(path.lower().endswith(".pdf") for path in paths):
        return f"A PDF cannot be run, and there is no .py or .ipynb file: only {listed}."
    return f"There is no .py or .ipynb file: only {listed}."

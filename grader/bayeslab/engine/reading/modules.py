"""The files of a submission as modules: their statements, and how they import each other."""

import ast
import builtins
import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise
from pathlib import PurePosixPath

from bayeslab.engine.reading.cells import Cell, is_notebook, read_cells
from bayeslab.engine.reading.syntax import Broken, parse_cell
from bayeslab.engine.reading.usage import Scope, Usage, imported_names, root

# hw-2 or hw-UUID from an LMS, and hw (2) from a browser
_COPY_NUMBER = re.compile(r"(?:-| ?\()(\d{1,3}|[0-9a-f]{8}-[-0-9a-f]{27})\)?$")


class Progress(IntEnum):
    STUB = 0
    BROKEN = 1
    WRITTEN = 2


@dataclass(eq=False)
class Statement:
    module: str
    origin: str
    node: ast.stmt
    usage: Usage
    not_needed_for: Collection[str] = ()

    @property
    def is_code(self) -> bool:
        """Whether it is a definition or an import, and so binds no data."""
        return isinstance(self.node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)

    @property
    def where(self) -> str:
        return f"{self.origin}, line {self.node.lineno}"


@dataclass
class Module:
    path: str
    cells: list[Cell]
    statements: list[Statement] = field(default_factory=list)
    broken: list[tuple[str, Broken]] = field(default_factory=list)  # with its origin

    def definitions(self, name: str) -> list[Statement]:
        return [statement for statement in self.statements if name in statement.usage.binds]


def read_module(
    path: str, data: bytes, graded: list[str], packages: set[str], supplied: str
) -> Module:
    module = Module(path, read_cells(path, data))
    scope = Scope()
    in_main_guard: list[Statement] = []
    bound: set[str] = set()
    own: set[str] = set()  # bound by statements that the student wrote
    imported: dict[str, str] = {}  # by a statement of its own, and from one of the packages
    for cell in module.cells:
        parsed, lines = parse_cell(cell), cell.source.split("\n")
        module.broken += [(cell.origin, broken) for broken in parsed.broken]
        for node, guarded in _separate(parsed.statements):
            taken = _experiment_target(node, graded)
            if any(taken in names for names in (scope.libraries, scope.functions, vars(builtins))):
                continue
            fetched = _from_packages([node], packages)
            if fetched.keys() & bound & set(graded):  # to compare with, as with NLTK's classifier
                continue
            try:
                statement = Statement(path, cell.origin, node, scope.scan(node))
            except RecursionError:
                module.broken.append((cell.origin, Broken(node.lineno, "nested too deeply", None)))
                continue
            usage = statement.usage
            # As in a notebook, a definition that does not parse leaves the earlier one in force.
            if usage.binds & bound and progress(node) is Progress.BROKEN:
                continue
            if "\n".join(["", *lines[node.lineno - 1 : node.end_lineno], ""]) not in supplied:
                own |= usage.binds.difference(graded, fetched)
            elif usage.binds & own:  # the handout's experiment happens to use the student's name
                continue
            if not fetched:  # an experiment is not needed just because it repeats an import
                usage.binds -= _imported_again(statement, imported, packages)
            for name in usage.binds:
                imported.pop(name, None)
            imported |= {} if guarded else fetched
            module.statements.append(statement)
            if guarded and not is_notebook(data):
                in_main_guard.append(statement)
            elif progress(node) or not isinstance(node, ast.Assign):  # not a placeholder
                bound |= usage.binds
    # A script's main block counts only for what nothing else provides.
    provided = bound | vars(builtins).keys()
    for statement in in_main_guard:
        statement.usage.binds -= bound
        statement.not_needed_for = provided
    if is_notebook(data):
        module.statements = _as_they_were_run(module.statements)
    return module


def _from_packages(nodes: Iterable[ast.stmt], packages: set[str]) -> dict[str, str]:
    imports = (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
    names = (pair for node in imports for pair in imported_names(node))
    return {name: target for name, target in names if root(target) in packages}


def _imported_again(statement: Statement, imported: dict[str, str], packages: set[str]) -> set[str]:
    again = _from_packages(statement.usage.imports, packages).items() & imported.items()
    if not again:
        return set()
    handlers = (n for n in ast.walk(statement.node) if isinstance(n, ast.ExceptHandler))
    return {name for name, _ in again} - Scope().scan(*handlers).binds


def _experiment_target(node: ast.stmt, graded: list[str]) -> str | None:
    """The name in `sparse = features_to_ids(...)`, which must not cost the import of that name."""
    match node:
        case ast.Assign([ast.Name(target)], ast.Call(ast.Name(function))) if function in graded:
            return target
    return None


def _as_they_were_run(statements: list[Statement]) -> list[Statement]:
    """Cells get run out of order, so a statement waits for a name that is first bound below it."""
    unbound = {name for s in statements for name in s.usage.binds} - vars(builtins).keys()
    last_binder = {name: s for s in statements for name in s.usage.binds}
    waiting: dict[str, list[Statement]] = defaultdict(list)
    ordered, ready = [], deque(statements)
    while ready:
        statement = ready.popleft()
        usage = statement.usage
        missing = {root(name) for name in usage.reads} & unbound - usage.binds
        if missing and all(last_binder[name] is statement for name in usage.binds):
            waiting[min(missing)].append(statement)
            continue
        ordered.append(statement)
        unbound -= usage.binds
        for name in sorted(usage.binds):
            ready.extendleft(reversed(waiting.pop(name, [])))
    return ordered + [statement for stuck in waiting.values() for statement in stuck]


def _separate(nodes: list[ast.stmt], guarded: bool = False) -> Iterator[tuple[ast.stmt, bool]]:
    """Open up `if __name__ == "__main__"`, and let each imported or deleted name fail alone."""
    for node in nodes:
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                yield from _separate(node.body, guarded=True)
                yield from _separate(node.orelse, guarded)
            case ast.ImportFrom("__future__"):
                pass
            case ast.Delete(targets):
                for target in targets:
                    yield ast.copy_location(ast.Delete([target]), node), guarded
            case ast.ImportFrom(source, names, level):
                for alias in names:
                    yield ast.copy_location(ast.ImportFrom(source, [alias], level), node), guarded
            case ast.Import(names):
                for alias in names:
                    yield ast.copy_location(ast.Import([alias]), node), guarded
            case _:
                yield node, guarded


def progress(node: ast.stmt) -> Progress:
    """How far the student got with a definition."""
    match node:
        case ast.ClassDef(bases=[base, *_]) if ast.unparse(base) != "object":
            return max(map(progress, node.body)) or Progress.WRITTEN  # it may inherit it all
        case ast.FunctionDef() | ast.ClassDef():
            return max(map(progress, node.body))
        case ast.Raise(ast.Call(ast.Name("SyntaxError"))):
            return Progress.BROKEN
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return Progress.STUB
        case ast.Assign(value=ast.Constant(value)) | ast.AnnAssign(value=ast.Constant(value)):
            return Progress.STUB if value in (None, ..., "") else Progress.WRITTEN
        case ast.Pass() | ast.Expr(ast.Constant()):
            return Progress.STUB
    return Progress.WRITTEN


def leftover_stub(node: ast.stmt) -> ast.stmt | None:
    """A stub's `raise` that still stands above the code of a function or method."""
    match node:
        case ast.ClassDef(body=body):
            return next(filter(None, map(leftover_stub, body)), None)
        case ast.FunctionDef(body=body):
            for line, below in pairwise(body):
                if isinstance(line, ast.Raise) and not progress(line) and progress(below):
                    return line
    return None


def copy_number(path: str) -> int:
    match = _COPY_NUMBER.search(PurePosixPath(path).stem)
    if not match:
        return 0
    return int(match[1]) if match[1].isdecimal() else 1000


def importable(importer: str, paths: list[str]) -> dict[str, str]:
    """The dotted names by which one file can import the others. The nearest file wins."""
    names: dict[str, str] = {}
    files = sorted(paths, key=lambda path: (path.lower().endswith(".py"), copy_number(path)))
    for folder in reversed(PurePosixPath(importer).parents):
        for path in files:
            file = PurePosixPath(path)
            if path != importer and file.is_relative_to(folder):
                parts = [*file.parent.relative_to(folder).parts, _COPY_NUMBER.sub("", file.stem)]
                names[".".join(part for part in parts if part != "__init__")] = path
                names.setdefault(file.stem, path)  # as %run names it
                names.setdefault(parts[-1], path)  # as after sys.path.append(subfolder)
    return names

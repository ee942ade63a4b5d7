"""One file of a submission as top-level statements, and looking a name up among them."""

import __future__

import ast
import builtins
import marshal
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from bayeslab.engine.reading.cells import Cell
from bayeslab.engine.reading.names import ANY_NAME, Names, names_in
from bayeslab.engine.reading.progress import Progress, progress
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.reading.syntax import Broken, parse_cell
from bayeslab.engine.reading.written import with_latex_kept

_REMEMBERED_CHARACTERS = 10_000


class Role(IntEnum):
    """What a statement is there for. A name is looked up in the first role that binds it."""

    WORK = 0
    EXPERIMENT = 1  # it runs graded code, or stands under `if __name__ == "__main__"`
    BROKEN = 2  # a definition that does not parse
    SPARE = 3  # a stub or an experiment of the handout's, unchanged


@dataclass(eq=False)
class Statement:
    path: str
    origin: str
    node: ast.stmt
    names: Names
    role: Role
    is_own: bool  # the student wrote it, and it parses
    position: int  # among the file's statements
    evaluate_hints: bool

    @property
    def where(self) -> str:
        return f"{self.origin}, line {self.node.lineno}"

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)

    @property
    def is_block(self) -> bool:
        return isinstance(self.node, ast.For | ast.While | ast.With)

    @cached_property
    def code(self) -> bytes:
        """Compiled and marshalled. An error that only the compiler finds is raised when it runs."""
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        flags |= 0 if self.evaluate_hints else __future__.annotations.compiler_flag
        try:
            code = compile(ast.Module([self.node], []), self.origin, "exec", flags, True)
        except (SyntaxError, ValueError, RecursionError) as error:
            line = getattr(error, "lineno", None) or self.node.lineno
            raiser = "\n" * (line - 1) + f"raise SyntaxError({str(error)!r})"
            code = compile(raiser, self.origin, "exec")
        return marshal.dumps(code)


@dataclass
class Module:
    path: str
    cells: list[Cell]
    statements: list[Statement] = field(default_factory=list)
    broken: list[tuple[Cell, Broken]] = field(default_factory=list)

    def binders(self, name: str, above: Statement | None = None) -> list[Statement]:
        """The statements that give a name its value, in order.

        After `from scipy import sparse`, an experiment's `sparse = graded(...)` is not
        among them. It would be if nothing else bound that name.
        """
        found = self._binders.get(name, [])
        if above:  # cells get run out of order, so a name may also be bound further down
            found = [other for other in found if other.position < above.position] or found
        if hasattr(builtins, name):
            found = [other for other in found if other.role is Role.WORK]
        if any(other.is_import or other.is_definition for other in found):
            found = [other for other in found if not other.is_block]  # a loop that imports again
        role = min((other.role for other in found), default=None)
        return [other for other in found if other.role is role]

    def look_up(self, name: str, above: Statement | None = None) -> list[Statement]:
        """The statements that should run before a name is used."""
        found = self.binders(name, above)
        role = found[0].role if found else Role.SPARE
        if role is not Role.WORK and not hasattr(builtins, name):
            found += self._binders.get(ANY_NAME, [])
        if not any(other.is_import for other in found):  # `nltk.download()` sets nothing up
            found += [other for other in self._changers.get(name, []) if other.role <= role]
        return found

    @cached_property
    def _binders(self) -> dict[str, list[Statement]]:
        return self._index(lambda names: names.binds)

    @cached_property
    def _changers(self) -> dict[str, list[Statement]]:
        return self._index(lambda names: names.changes)

    def _index(self, chosen: Callable[[Names], set[str]]) -> dict[str, list[Statement]]:
        index = defaultdict(list)
        for statement in self.statements:
            for name in chosen(statement.names):
                index[name].append(statement)
        return index


class _Piece(NamedTuple):
    node: ast.stmt
    main_test: ast.expr | None  # `__name__ == "__main__"`, if it stands under that
    names: Names
    text: str


def parse_module(path: str, cells: list[Cell], starter: Starter) -> Module:
    module = Module(path, cells)
    # Otherwise hints stay text, so that `List[str]` without its import costs nothing.
    evaluate_hints = any(re.search(r"__annotations__|\.annotation\b", c.source) for c in cells)
    evaluate_hints &= not any("__future__ import annotations" in c.source for c in cells)
    own_names: set[str] = set()
    for cell in (cell for cell in cells if cell.is_code):
        is_short = len(cell.source) < _REMEMBERED_CHARACTERS
        read = _read_cell if is_short else _read_cell.__wrapped__
        pieces, broken = read(with_latex_kept(cell.source, starter.written))
        module.broken += [(cell, each) for each in broken]
        for piece in pieces:
            is_given = starter.holds(piece.text)
            role = _role_of(piece, starter, is_given=is_given, own_names=own_names)
            is_own = not is_given and role is not Role.BROKEN
            own_names |= piece.names.binds if is_own else set()
            node, position = piece.node, len(module.statements)
            if piece.main_test:
                node = ast.copy_location(ast.If(piece.main_test, [node], []), node)
            module.statements.append(
                Statement(
                    path, cell.origin, node, piece.names, role, is_own, position, evaluate_hints
                )
            )
    _mark_experiments(module.statements, starter.names)
    return module


# A class's notebooks share most of their cells, and so do the edits in a search for a slip.
@lru_cache(maxsize=200)
def _read_cell(source: str) -> tuple[list[_Piece], list[Broken]]:
    parsed, lines = parse_cell(source), source.split("\n")
    pieces = [
        _Piece(node, test, names_in([node]), "\n".join(lines[node.lineno - 1 : node.end_lineno]))
        for node, test in _separately(parsed.statements)
    ]
    return pieces, parsed.broken


def _separately(
    nodes: list[ast.stmt], main_test: ast.expr | None = None
) -> Iterator[tuple[ast.stmt, ast.expr | None]]:
    """Split what should not fail together: `import spacy, os`, and the lines of a main block."""
    for node in nodes:
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                yield from _separately(node.body, node.test)
                yield from _separately(node.orelse, main_test)
            case ast.ImportFrom("__future__") | ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case ast.ImportFrom(source, aliases, level):
                for alias in aliases:
                    yield ast.copy_location(ast.ImportFrom(source, [alias], level), node), main_test
            case ast.Import(aliases):
                for alias in aliases:
                    yield ast.copy_location(ast.Import([alias]), node), main_test
            case _:
                yield node, main_test


def _role_of(piece: _Piece, starter: Starter, *, is_given: bool, own_names: set[str]) -> Role:
    if progress(piece.node) is Progress.BROKEN:
        return Role.BROKEN
    if not is_given:
        return (
            Role.EXPERIMENT
            if piece.main_test or _imports_a_rival(piece.node, starter)
            else Role.WORK
        )
    if piece.names.binds & own_names:  # the handout's `tokenize` must not replace the student's
        return Role.SPARE
    return Role.WORK if _is_import_or_written_definition(piece.node) else Role.SPARE


def _is_import_or_written_definition(node: ast.stmt) -> bool:
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef
    return isinstance(node, kinds) and progress(node) is Progress.WRITTEN


def _imports_a_rival(node: ast.stmt, starter: Starter) -> bool:
    """A library's class of the same name as a graded one is there to compare with."""
    match node:
        case ast.ImportFrom(str(source), [alias]) if source.split(".")[0] in starter.packages:
            return (alias.asname or alias.name) in starter.names
    return False


def _mark_experiments(statements: list[Statement], graded: list[str]) -> None:
    """An experiment calls graded code, directly or through functions such as `evaluate()`."""
    users: dict[str, set[str]] = defaultdict(set)
    for statement in statements:
        for use in statement.names.uses_later:
            users[use.name] |= statement.names.binds
    runs_graded_code, pending = set(graded), list(graded)
    while pending:
        pending += (new := users[pending.pop()] - runs_graded_code)
        runs_graded_code |= new
    for statement in statements:
        calls = {use.name for use in statement.names.uses_now if use.called}
        if statement.role is Role.WORK and not statement.is_definition and calls & runs_graded_code:
            statement.role = Role.EXPERIMENT

"""One file of a submission as top-level statements, and looking a name up among them."""

import ast
import builtins
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from bayeslab.engine.reading.cells import Cell
from bayeslab.engine.reading.names import ANY_NAME, Names, reachable
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.reading.statements import Parsed, State, parse_cell
from bayeslab.engine.reading.syntax import Broken
from bayeslab.engine.reading.written import with_latex_kept

_FUTURE_ANNOTATIONS = re.compile(r"(?m)^from __future__ import [\w ,(]*\bannotations\b")


class Role(IntEnum):
    """What a statement is there for. A name is looked up in the first role that binds it."""

    WORK = 0
    EXPERIMENT = 1  # it runs graded code, or stands under `if __name__ == "__main__"`
    BROKEN = 2  # a definition that does not parse
    HANDOUT = 3  # a stub or an experiment of the handout's, unchanged


@dataclass(eq=False, slots=True)
class Statement:
    path: str
    origin: str
    position: int  # among the file's statements
    parsed: Parsed
    role: Role
    is_own: bool  # the student wrote it, and it parses
    hints_are_text: bool  # the file imports `annotations` from `__future__`

    @property
    def node(self) -> ast.stmt:
        return self.parsed.node

    @property
    def names(self) -> Names:
        return self.parsed.names

    @property
    def code(self) -> bytes:
        return self.parsed.compiled(self.origin, self.hints_are_text)

    @property
    def where(self) -> str:
        return f"{self.origin}, line {self.node.lineno}"

    @property
    def is_stub(self) -> bool:
        return self.parsed.state is State.STUB

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, (ast.Import, ast.ImportFrom))

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))

    @property
    def is_block(self) -> bool:
        return isinstance(self.node, (ast.For, ast.While, ast.With))


@dataclass
class Module:
    path: str
    cells: list[Cell]
    statements: list[Statement]
    broken: list[tuple[Cell, Broken]]

    def __post_init__(self) -> None:
        self._binders: dict[str, list[Statement]] = defaultdict(list)
        self._changers: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for name in statement.names.binds:
                self._binders[name].append(statement)
            for name in statement.names.changes:
                self._changers[name].append(statement)

    @property
    def is_notebook(self) -> bool:
        return self.cells[0].origin != self.path

    def binders(self, name: str, above: Statement | None = None) -> list[Statement]:
        """The statements that give a name its value, in order.

        After `from scipy import sparse`, an experiment's `sparse = graded(...)` is not
        among them. It would be if nothing else bound that name.
        """
        found = self._binders[name]
        if above:  # cells get run out of order, so a name may also be bound further down
            found = [other for other in found if other.position < above.position] or found
        if hasattr(builtins, name):  # an experiment's `list = [1]` is not the `list` that is meant
            found = [other for other in found if other.role is Role.WORK]
        if any(other.is_import or other.is_definition for other in found):
            # With `import math` at the top, a loop that imports it again need not run.
            found = [other for other in found if not other.is_block]
        role = min((other.role for other in found), default=None)
        return [other for other in found if other.role is role]

    def look_up(self, name: str, above: Statement | None = None) -> list[Statement]:
        """The statements that should run before a name is used: `T = set()` and `T.add(1)`."""
        found = self.binders(name, above)
        role = found[0].role if found else Role.HANDOUT
        if role is not Role.WORK and not hasattr(builtins, name):
            found += self._binders[ANY_NAME]
        if not any(other.is_import for other in found):  # `nltk.download()` sets nothing up
            found += [other for other in self._changers[name] if other.role <= role]
        return found


def parse_module(path: str, cells: list[Cell], starter: Starter) -> Module:
    code_cells = [cell for cell in cells if cell.is_code]
    hints_are_text = any(_FUTURE_ANNOTATIONS.search(cell.source) for cell in code_cells)
    statements: list[Statement] = []
    broken: list[tuple[Cell, Broken]] = []
    own_names: set[str] = set()
    for cell in code_cells:
        section = parse_cell(with_latex_kept(cell.source, starter.written))
        broken += [(cell, lines) for lines in section.broken]
        for parsed in section.statements:
            is_own = False
            if parsed.state is State.BROKEN:
                role = Role.BROKEN
            elif starter.holds(parsed.text):
                role = _role_of_given(parsed, own_names)
            else:
                role, is_own = _role_of_own(parsed, starter), True
                own_names |= parsed.names.binds
            statements.append(
                Statement(path, cell.origin, len(statements), parsed, role, is_own, hints_are_text)
            )
    _mark_experiments(statements, starter.names)
    return Module(path, cells, statements, broken)


def _role_of_given(parsed: Parsed, own_names: set[str]) -> Role:
    """The handout's imports and finished helpers count as work."""
    if parsed.names.binds & own_names:  # but its `tokenize` must not replace the student's
        return Role.HANDOUT
    is_helper = isinstance(parsed.node, (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef))
    return Role.WORK if is_helper and parsed.state is State.WRITTEN else Role.HANDOUT


def _role_of_own(parsed: Parsed, starter: Starter) -> Role:
    match parsed.node:
        # `from numpy import mean` is there to compare with a graded `mean`, not to replace it.
        case ast.ImportFrom(str(source)) if source.split(".")[0] in starter.packages:
            if parsed.names.binds.intersection(starter.names):
                return Role.EXPERIMENT
    return Role.EXPERIMENT if parsed.branch == "main" else Role.WORK


def _mark_experiments(statements: list[Statement], graded: Iterable[str]) -> None:
    """An experiment calls graded code, directly or through functions such as `evaluate()`."""
    callers: dict[str, set[str]] = defaultdict(set)
    for statement in statements:
        for name in statement.names.used_later:
            callers[name] |= statement.names.binds
    runs_graded_code = reachable(graded, lambda name: callers[name])
    for statement in statements:
        if statement.role is Role.WORK and not statement.is_definition:
            calls = {use.name for use in statement.names.uses_now if use.called}
            if calls & runs_graded_code:
                statement.role = Role.EXPERIMENT

"""A cell's top-level statements, with all that can be known of each by itself."""

import __future__

import ast
import marshal
import re
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from bayeslab.engine.reading import colab
from bayeslab.engine.reading.names import Names, names_in
from bayeslab.engine.reading.syntax import Broken, Parser


class State(IntEnum):
    """How far a definition has got."""

    STUB = 0
    BROKEN = 1  # it had a syntax error, and `syntax.py` has made it raise that
    WRITTEN = 2


def state_of(node: ast.stmt) -> State:
    """A function or a class is as far on as the best statement in it."""
    match node:
        case ast.ClassDef(bases=[base, *_]) if ast.unparse(base) != "object":
            best = max(map(state_of, node.body))
            return State.WRITTEN if best is State.STUB else best  # it may inherit every method
        case ast.FunctionDef() | ast.ClassDef():
            return max(map(state_of, node.body))
        case ast.Raise(ast.Call(ast.Name("SyntaxError"))):
            return State.BROKEN
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return State.STUB
        case ast.Assign(value=ast.Constant(value)) | ast.AnnAssign(value=ast.Constant(value)):
            is_blank = value in (None, ...) or (isinstance(value, str) and not value.strip())
            return State.STUB if is_blank else State.WRITTEN
        case ast.Pass() | ast.Expr(ast.Constant()):
            return State.STUB
    return State.WRITTEN


def gives_a_result(function: ast.FunctionDef) -> bool:
    """Whether it returns anything but None or its own object."""
    values = (node.value for node in ast.walk(function) if isinstance(node, ast.Return))
    return any(value and ast.unparse(value) not in ("self", "None") for value in values)


def leftover_stub(node: ast.stmt) -> ast.stmt | None:
    """A stub's `raise` that still stands above the code of a function or method."""
    match node:
        case ast.ClassDef(body=body):
            return next(filter(None, map(leftover_stub, body)), None)
        case ast.FunctionDef(body=body):
            for line, below in pairwise(body):
                is_stub = isinstance(line, ast.Raise) and state_of(line) is State.STUB
                if is_stub and state_of(below) is not State.STUB:
                    return line
    return None


Branch = Literal["", "main", "else"]  # of an `if __name__ == "__main__"`

_IS_MAIN = ast.parse('__name__ == "__main__"', mode="eval").body
_DEFINITION_START = re.compile(r"(?<=\n\n)(?=def |class |@)")
_STATEMENT_START = re.compile(r"(?<=[^\\,]\n)(?=[a-zA-Z_])(?!(else|elif|except|finally)\b)")
_LONG_SECTION_CHARACTERS = 50_000
_MAX_REMEMBERED_CHARACTERS = 10_000  # of one section


@dataclass(slots=True)
class Parsed:
    node: ast.stmt
    text: str
    names: Names
    state: State
    branch: Branch  # in "main", `node` is an `if __name__ == "__main__"` round this statement alone
    _compiled: tuple[tuple[str, bool], bytes] | None = None  # the last, with its arguments

    def compiled(self, origin: str, hints_are_text: bool) -> bytes:
        """Marshalled. An error that only the compiler finds is raised when the code runs."""
        if not self._compiled or self._compiled[0] != (origin, hints_are_text):
            try:
                flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
                if hints_are_text:
                    flags |= __future__.annotations.compiler_flag
                code = compile(ast.Module([self.node], []), origin, "exec", flags, True)
            except (SyntaxError, ValueError, RecursionError) as error:
                line = getattr(error, "lineno", None) or self.node.lineno
                raiser = "\n" * (line - 1) + f"raise SyntaxError({str(error)!r})"
                code = compile(raiser, origin, "exec")
            self._compiled = (origin, hints_are_text), marshal.dumps(code)
        return self._compiled[1]


class Section(NamedTuple):
    """A cell, or some of its lines."""

    statements: list[Parsed]
    broken: list[Broken]
    is_plain_python: bool


def parse_cell(source: str) -> Section:
    """Parse a section at a time, or the cell as a whole if a section is not Python by itself."""
    source = colab.before_export(source)
    statements, lines_above = [], 0
    for text in _sections(source):
        section = _section(text, lines_above)
        if not section.is_plain_python:
            return section if text == source else _section(source, 0)
        statements += section.statements
        lines_above += text.count("\n")
    return Section(statements, [], is_plain_python=True)


def _sections(source: str) -> Iterator[str]:
    """A definition at a time. A very long cell is cut by size, as Python's parser would take
    hundreds of bytes for each of its characters at once.
    """
    if len(source) <= _LONG_SECTION_CHARACTERS:
        yield from _DEFINITION_START.split(source)
        return
    start = 0
    while cut := _STATEMENT_START.search(source, start + _LONG_SECTION_CHARACTERS):
        yield source[start : cut.start()]
        start = cut.start()
    yield source[start:]


def _section(text: str, lines_above: int) -> Section:
    parse = _remembered if len(text) < _MAX_REMEMBERED_CHARACTERS else _parse_section
    return parse(text, lines_above)


def _parse_section(text: str, lines_above: int) -> Section:
    parser = Parser()
    lines = text.split("\n")
    statements = []
    for node, branch in _separately(parser.parse(text, lines_above)):
        whole = ast.copy_location(ast.If(_IS_MAIN, [node], []), node) if branch == "main" else node
        own_text = "\n".join(
            lines[node.lineno - lines_above - 1 : (node.end_lineno or 0) - lines_above]
        )
        names, state = names_in([node]).compacted(), state_of(node)
        statements.append(Parsed(whole, own_text, names, state, branch))
    return Section(statements, parser.broken, parser.is_plain_python)


# An edit in the search for a slip changes one definition, and the others need not be parsed again.
_remembered = lru_cache(maxsize=400)(_parse_section)


def _separately(nodes: list[ast.stmt], branch: Branch = "") -> Iterator[tuple[ast.stmt, Branch]]:
    """Split what should not fail together: `import spacy, os`, and the lines of a main block."""
    for node in nodes:
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                # The quick reading runs both branches, and the main block has the last word.
                yield from _separately(node.orelse, branch or "else")
                yield from _separately(node.body, "main")
            case ast.ImportFrom("__future__") | ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case ast.Import(aliases) | ast.ImportFrom(names=aliases):
                for alias in aliases:
                    single = copy(node)
                    single.names = [alias]
                    yield single, branch
            case _:
                yield node, branch

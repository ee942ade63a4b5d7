"""A cell's top-level statements, with all that can be known of each without the rest of its file.

That is most of the work of reading, and it is remembered: a class's notebooks share most of their
cells, and an edit in the search for a slip changes only one definition.
"""

import __future__

import ast
import marshal
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from bayeslab.engine.reading import colab
from bayeslab.engine.reading.names import Names, names_in
from bayeslab.engine.reading.stubs import State, state_of
from bayeslab.engine.reading.syntax import Broken, Parser

_SECTION_START = re.compile(r"\n\n(?=def |class |@)")
_MAX_REMEMBERED_CHARACTERS = 10_000  # of one section


@dataclass
class Parsed:
    node: ast.stmt
    text: str
    names: Names
    state: State
    in_main_block: bool  # then `node` is an `if __name__ == "__main__"` round this statement alone
    _compiled: dict[tuple[str, bool], bytes] = field(default_factory=dict)

    def compiled(self, origin: str, evaluate_hints: bool) -> bytes:
        """Marshalled. An error that only the compiler finds is raised when the code runs."""
        key = origin, evaluate_hints
        if key not in self._compiled:
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            if not evaluate_hints:
                flags |= __future__.annotations.compiler_flag
            try:
                code = compile(ast.Module([self.node], []), origin, "exec", flags, True)
            except (SyntaxError, ValueError, RecursionError) as error:
                line = getattr(error, "lineno", None) or self.node.lineno
                raiser = "\n" * (line - 1) + f"raise SyntaxError({str(error)!r})"
                code = compile(raiser, origin, "exec")
            self._compiled[key] = marshal.dumps(code)
        return self._compiled[key]


class Section(NamedTuple):
    """A cell, or some of its lines."""

    statements: list[Parsed]
    broken: list[Broken]
    is_plain_python: bool


def parse_cell(source: str) -> Section:
    """Parse a definition at a time, or the cell as a whole if a section is not Python by itself."""
    source = colab.before_export(source)
    statements, lines_above = [], 0
    for text in _SECTION_START.split(source):
        section = _section(text, lines_above)
        if not section.is_plain_python:
            return section if text == source else _section(source, 0)
        statements += section.statements
        lines_above += text.count("\n") + 2
    return Section(statements, [], is_plain_python=True)


def _section(text: str, lines_above: int) -> Section:
    parse = _remembered if len(text) < _MAX_REMEMBERED_CHARACTERS else _parse_section
    return parse(text, lines_above)


def _parse_section(text: str, lines_above: int) -> Section:
    parser = Parser()
    lines = [""] * lines_above + text.split("\n")
    statements = []
    for node, main_test in _separately(parser.parse(text, lines_above)):
        whole = ast.copy_location(ast.If(main_test, [node], []), node) if main_test else node
        own_text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
        names, state = names_in([node]), state_of(node)
        statements.append(Parsed(whole, own_text, names, state, in_main_block=bool(main_test)))
    return Section(statements, parser.broken, parser.is_plain_python)


_remembered = lru_cache(maxsize=400)(_parse_section)


def _separately(
    nodes: list[ast.stmt], main_test: ast.expr | None = None
) -> Iterator[tuple[ast.stmt, ast.expr | None]]:
    """Split what should not fail together: `import spacy, os`, and the lines of a main block."""
    for node in nodes:
        match node:
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                # The `else` runs in any case, and first, so that the main block has the last word.
                yield from _separately(node.orelse, main_test)
                yield from _separately(node.body, node.test)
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

"""Parsing a cell so that magics work and a syntax error loses only the definition it is in."""

import ast
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from bayeslab.engine.reading.cells import Cell, Unreadable

MAX_REPARSED_CHARACTERS = 30_000_000

_STATEMENT_START = re.compile(r"(?![\s#)\]}]|$|(?:else|elif|except|finally)\b)")
_DEFINITION = re.compile(r"^([ \t]*)(?:async +)?(def|class) +(\w+)", re.M)
_BLOCK = re.compile(r"@|(?:class|def|async|if|for|while|with|try)\b|.*(?:\"\"\"|''')")
_METHOD = re.compile(r"[ \t]+def \w+\(self\b")
_SCRIPT = re.compile(r"""(?:["'](?:[^"']*/)?([^"'/]+)|([^\s"'/]+))\.(?:py|ipynb)\b""")
_PYLAB = (
    "import numpy, numpy as np; from numpy import *; "
    "from builtins import abs, bool, max, min, pow, round"
)
# Mail, word processors and joined or re-encoded files put these in.
_INVISIBLE = str.maketrans("\xa0", " ", "\ufeff\u200b\x1a\0")
_WHOLE_CELL_SYNTAX = re.compile(r"(?:[ \t]*\n)*(?:%%|>>>|In \[|[ \t]+[^\s#])")
_WRAPPING_MAGICS = {"time", "capture", "prun"}  # these run their body as ordinary code


@dataclass
class Broken:
    """Lines that are not Python."""

    line: int
    error: str
    name: str | None  # what they would have defined


@dataclass
class Parsed:
    statements: list[ast.stmt] = field(default_factory=list)
    broken: list[Broken] = field(default_factory=list)


def parse_cell(cell: Cell) -> Parsed:
    parsed = Parsed()
    parsed.statements = _Parser(cell.origin, parsed.broken).parse(cell.source, 0)
    return parsed


def _parse(source: str, offset: int) -> list[ast.stmt]:
    """Parse lines that have `offset` lines above them."""
    try:
        statements = ast.parse("\n" * offset + source).body
        # Only compiling finds a stray `return` or `break`, which must not cost the other methods.
        classes: list[ast.stmt] = [node for node in statements if isinstance(node, ast.ClassDef)]
        if classes:
            compile(ast.Module(classes, []), "", "exec", dont_inherit=True)
        return statements
    except (ValueError, RecursionError, MemoryError) as error:
        reason = "not text" if isinstance(error, ValueError) else "nested too deeply"
        raise SyntaxError(reason) from None


def _without_magics(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
    try:
        return "\n" * blank_lines + TransformerManager().transform_cell(source)
    except Exception:  # it fails in many ways on text that is not IPython either
        return source


def _statement_starts(lines: list[str]) -> list[int]:
    """The first line of each top-level statement, and the end."""
    found = [
        i
        for i, line in enumerate(lines)
        if i and _STATEMENT_START.match(line) and not lines[i - 1].startswith("@")
    ]
    starts = [0]
    for start, end in pairwise([*found, len(lines)]):
        # A line that has slipped out of a class is followed by more of its methods.
        slipped = lines[starts[-1]].startswith("class ") and not _BLOCK.match(lines[start])
        if not (slipped and any(map(_METHOD.match, lines[start:end]))):
            starts.append(start)
    return [*starts, len(lines)]


class _Parser(ast.NodeTransformer):
    def __init__(self, origin: str, broken: list[Broken]) -> None:
        self.origin = origin
        self.broken = broken
        self.reparsed = 0

    def parse(self, source: str, offset: int) -> list[ast.stmt]:
        try:
            statements = _parse(source, offset)
        except SyntaxError:
            source = source.translate(_INVISIBLE)
            if _WHOLE_CELL_SYNTAX.match(source):
                source = _without_magics(source)
            statements = list(self._recover(source.split("\n"), offset))
        if "get_ipython" not in source and "%" not in source and "!" not in source:
            return statements
        module = ast.Module(statements, [])
        try:
            return list(ast.fix_missing_locations(self.visit(module)).body)
        except RecursionError:
            return statements

    def _recover(self, lines: list[str], offset: int) -> Iterator[ast.stmt]:
        """Take the longest run of statements that parses, skip or mend the next, and repeat."""
        starts = _statement_starts(lines)
        first, last = 0, len(starts) - 1
        while first < len(starts) - 1:
            source = "\n".join(lines[starts[first] : starts[max(last, first + 1)]])
            self.reparsed += len(source) + starts[first] + 1000
            if self.reparsed > MAX_REPARSED_CHARACTERS:
                raise Unreadable(f"{self.origin} has too many syntax errors to be Python.")
            if last <= first:
                yield from self._mend(source, offset + starts[first])
                first, last = first + 1, len(starts) - 1
                continue
            try:
                yield from _parse(source, offset + starts[first])
                first, last = last, len(starts) - 1
            except SyntaxError as error:
                at = error.lineno - offset - 1 if error.lineno else starts[(first + last) // 2]
                last = min(last - 1, bisect_right(starts, at) - 1)

    def _mend(self, source: str, offset: int) -> list[ast.stmt]:
        """A broken function or method becomes one that raises its syntax error when called."""
        if re.search(r"[%!?]", source):
            source = _without_magics(source)
        try:
            return _parse(source, offset)
        except SyntaxError as error:
            definitions = list(_DEFINITION.finditer(source))
            is_class = definitions and not definitions[0][1] and definitions[0][2] == "class"
            if is_class and (mended := self._mend_class(source, offset)):
                return mended
            if isinstance(error, IndentationError) and not is_class:
                above = (error.lineno or 0) - 1
                head = "\n".join(source.split("\n")[: above - offset])
                # A definition that is out of line is the broken one, not what stands above it.
                stray = _DEFINITION.match(source, len(head) + 1) if head else None
                if stray and not _is_inner_helper(stray):
                    raiser = self._raiser(error, above, "", stray[3])
                    return [*self._mend(head, offset), *_parse(raiser, above)]
            if not definitions or definitions[0][1]:
                assigned = re.match(r"(\w+) *[=:]", source)
                self._record(error, offset, assigned[1] if assigned else None)
                return []
            return _parse(self._raiser(error, offset, "", definitions[0][3]), offset)

    def _mend_class(self, source: str, offset: int) -> list[ast.stmt]:
        inner = list(_DEFINITION.finditer(source))[1:]
        indent = _method_indent([match[1] for match in inner])
        methods = [match for match in inner if not _is_within(match[1], indent)]
        edges = [0, *(method.start() for method in methods), len(source)]
        header, *bodies = (source[start:end] for start, end in pairwise(edges))
        mended = header
        for method, body in zip(methods, bodies, strict=True):
            above = offset + mended.count("\n")
            try:
                if method[1] != indent:
                    raise IndentationError("it is indented unlike the other methods")
                # The last line may be the decorator of the next method.
                _parse(f"class _:\n{body}\n{indent}def _(): ...", above - 1)
                mended += body
            except SyntaxError as error:
                mended += self._raiser(error, above, indent, method[3])
                mended += "\n" * body.count("\n")
        try:
            return _parse(mended, offset)
        except SyntaxError:
            return []

    def _raiser(self, error: SyntaxError, offset: int, indent: str, name: str) -> str:
        broken = self._record(error, offset, name)
        message = f"{broken.error} (line {broken.line})"
        return f"{indent}def {name}(*args, **kwargs): raise SyntaxError({message!r})"

    def _record(self, error: SyntaxError, offset: int, name: str | None) -> Broken:
        self.broken.append(Broken(error.lineno or offset + 1, error.msg, name))
        return self.broken[-1]

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        kind, name, arguments = _magic(node.value)
        if name in _WRAPPING_MAGICS:
            offset = node.lineno - (kind == "run_line_magic")
            return self.parse(arguments[-1], offset) or ast.Pass()
        if name == "pylab":
            return _parse(_PYLAB, node.lineno - 1)
        if name == "run" and (script := _SCRIPT.search(arguments[0])):
            everything = ast.ImportFrom(script[1] or script[2], [ast.alias("*")], 0)
            return ast.copy_location(everything, node)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        kind, name, arguments = _magic(node)
        if not kind:
            return self.generic_visit(node)
        match self.parse(arguments[-1], node.lineno - 1) if name in _WRAPPING_MAGICS else None:
            case [ast.Expr(value)]:
                return value
        return ast.copy_location(ast.Constant(None), node)


def _is_inner_helper(definition: re.Match[str]) -> bool:
    uses = re.findall(rf"\b{definition[3]}\b", definition.string)
    return len(definition[1]) > 2 or len(uses) > 1


def _is_within(indent: str, outer: str) -> bool:
    """One space more is a slip, unless one space is the file's whole step."""
    return indent.startswith(outer) and len(indent) - len(outer) >= min(2, len(outer))


def _method_indent(indents: list[str]) -> str:
    """The commonest, apart from those of functions within methods."""
    outer = Counter(indent for indent in indents if not _is_within(indent, indents[0]))
    return max(outer, key=outer.__getitem__, default="")


def _magic(node: ast.expr) -> tuple[str, str, list[str]]:
    """Take apart a call that IPython made of a magic: its kind, name and arguments."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), kind), args):
            name, *rest = [str(getattr(arg, "value", "")) for arg in args] or [""]
            return kind, name if kind.startswith("run_") else "", rest or [""]
    return "", "", []

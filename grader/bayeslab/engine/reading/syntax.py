"""Parsing a cell so that a syntax error loses only the function or method that it is in.

A broken `def f(x)` becomes a function `f` that raises the error when it is called. Other broken
statements are left out.
"""

import ast
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from bayeslab.engine.reading import magics
from bayeslab.engine.reading.cells import Unreadable

MAX_REPARSED_CHARACTERS = 30_000_000
CONFLICT = re.compile(r"^<{7}.*\n((?:.*\n){0,999}?)={7}\n((?:.*\n){0,999}?)>{7}.*", re.M)

_CONFLICT_MARKER = re.compile(r"^[<=>|]{7}.*", re.M)
_STATEMENT_START = re.compile(r"(?![\s#)\]}]|$|[<=>|]{7}|(?:else|elif|except|finally)\b)")
_DEFINITION = re.compile(
    r"^(?P<indent>[ \t]*)(?:async +)?(?P<keyword>def|class) +(?P<name>\w+)", re.M
)
_BLOCK = re.compile(r"@|(?:class|def|async|if|for|while|with|try)\b|.*(?:\"\"\"|''')")
_METHOD = re.compile(r"[ \t]+def \w+\(self\b")
_MAGIC = re.compile(r"(^|=)[ \t]*[%!?]|\?$", re.M)
# A cell magic, pasted prompts, or a cell that is indented throughout.
_WHOLE_CELL_SYNTAX = re.compile(r"(?:[ \t]*\n)*(?:%%|>>>|In \[|[ \t]+[^\s#])")
# Mail, word processors and joined or re-encoded files put these in.
_INVISIBLE = str.maketrans("\xa0", " ", "\ufeff\u200b\x1a\0")


class Broken(NamedTuple):
    """Lines that are not Python."""

    line: int
    error: str
    name: str | None  # what they would have defined


def _parse(source: str, lines_above: int) -> list[ast.stmt]:
    try:
        statements = ast.parse("\n" * lines_above + source).body
        # Only compiling finds a stray `break`, or a `lazy import` within a function. Found here,
        # it is that function's or method's syntax error, and the rest of its class is kept.
        kinds = ast.ClassDef, ast.FunctionDef
        definitions: list[ast.stmt] = [node for node in statements if isinstance(node, kinds)]
        if definitions:
            compile(ast.Module(definitions, []), "", "exec", dont_inherit=True)
        return statements
    except (ValueError, RecursionError, MemoryError) as error:
        reason = "not text" if isinstance(error, ValueError) else "nested too deeply"
        raise SyntaxError(reason) from None


class Parser:
    """For one cell. Each method takes some lines, and the number of lines above them."""

    def __init__(self) -> None:
        self.broken: list[Broken] = []
        self.is_plain_python = True  # so far it has met no magic and no error
        self._reparsed_characters = 0

    def parse(self, source: str, lines_above: int) -> list[ast.stmt]:
        try:
            statements = _parse(source, lines_above)
        except SyntaxError:
            self.is_plain_python = False
            lines = _nearer_to_python(source).split("\n")
            statements = list(self._piece_by_piece(lines, lines_above))
        if self.is_plain_python and "get_ipython" not in source:
            return statements
        try:
            module = magics.Inliner(self.parse).visit(ast.Module(statements, []))
            return list(ast.fix_missing_locations(module).body)
        except RecursionError:
            return statements

    def _piece_by_piece(self, lines: list[str], lines_above: int) -> Iterator[ast.stmt]:
        """Take the longest run of statements that parses, salvage the next one, and repeat."""
        starts = _statement_starts(lines)
        count = len(starts) - 1
        first, end = 0, count  # the statements to try next, as in a slice
        while first < count:
            source = "\n".join(lines[starts[first] : starts[max(end, first + 1)]])
            self._reparsed_characters += len(source) + starts[first] + 1000
            if self._reparsed_characters > MAX_REPARSED_CHARACTERS:
                raise Unreadable("has too many syntax errors to be Python")
            if end <= first:  # the very first has the error
                yield from self._salvage(source, lines_above + starts[first])
                first, end = first + 1, count
                continue
            try:
                yield from _parse(source, lines_above + starts[first])
                first, end = end, count
            except SyntaxError as error:  # try again with the statements above it
                middle = starts[(first + end) // 2]
                line = error.lineno - lines_above - 1 if error.lineno else middle
                end = min(end - 1, bisect_right(starts, line) - 1)

    def _salvage(self, source: str, lines_above: int) -> list[ast.stmt]:
        """What can be kept of one top-level statement that does not parse."""
        if _MAGIC.search(source):
            source = magics.translate(source)
        try:
            return _parse(source, lines_above)
        except SyntaxError as caught:
            error = caught
        first = _DEFINITION.search(source)
        definition = first if first and not first["indent"] else None
        if definition and definition["keyword"] == "class":
            if kept := self._salvage_class(source, lines_above):
                return kept
        elif isinstance(error, IndentationError):
            # In "def a(): ...\n def b(): ..." it is b that is out of line, and a is whole.
            above = (error.lineno or 0) - 1
            head = "\n".join(source.split("\n")[: above - lines_above])
            stray = _DEFINITION.match(source, len(head) + 1) if head else None
            if stray and not _is_inner_helper(stray):
                raiser = self._raiser(error, above, "", stray["name"], 0)
                return [*self._salvage(head, lines_above), *_parse(raiser, above)]
        if definition:
            room = source.rstrip().count("\n")
            raiser = self._raiser(error, lines_above, "", definition["name"], room)
            return _parse(raiser, lines_above)
        assigned = re.match(r"(\w+) *[=:]", source)
        self._record(error, lines_above, assigned[1] if assigned else None)
        return []

    def _salvage_class(self, source: str, lines_above: int) -> list[ast.stmt]:
        """The class with each broken method replaced. Nothing, if the error is outside them."""
        inner = list(_DEFINITION.finditer(source))[1:]
        indent = _method_indent([match["indent"] for match in inner])
        methods = [match for match in inner if not _is_within(match["indent"], indent)]
        edges = [0, *(method.start() for method in methods), len(source)]
        kept, *bodies = (source[start:end] for start, end in pairwise(edges))
        for method, body in zip(methods, bodies, strict=True):
            above = lines_above + kept.count("\n")
            try:
                if method["indent"] != indent:
                    raise IndentationError("it is indented unlike the other methods")
                # The last line may be the decorator of the next method.
                _parse(f"class _:\n{body}\n{indent}def _(): ...", above - 1)
                kept += body
            except SyntaxError as error:
                raiser = self._raiser(error, above, indent, method["name"], body.count("\n") - 1)
                kept += raiser + "\n" * (body.count("\n") - raiser.count("\n"))
        try:
            return _parse(kept, lines_above)
        except SyntaxError:
            return []

    def _raiser(
        self, error: SyntaxError, lines_above: int, indent: str, name: str, room: int
    ) -> str:
        """Record the error, and return a function that raises it: in its line, given the `room`."""
        broken = self._record(error, lines_above, name)
        message = f"{broken.error} (line {broken.line})"
        gap = "\n" * min(broken.line - lines_above - 1, room) + f"{indent} "
        return f"{indent}def {name}(*args, **kwargs):{gap}raise SyntaxError({message!r})"

    def _record(self, error: SyntaxError, lines_above: int, name: str | None) -> Broken:
        self.broken.append(Broken(error.lineno or lines_above + 1, error.msg, name))
        return self.broken[-1]


def _nearer_to_python(source: str) -> str:
    """Without invisible characters and conflict markers, and with its magics translated."""
    source = CONFLICT.sub(_unmarked, source.translate(_INVISIBLE))
    if _WHOLE_CELL_SYNTAX.match(source):
        return magics.translate(source)
    if _MAGIC.search(source):
        translated = magics.translate(source)
        with suppress(SyntaxError):  # with an error elsewhere, each statement is translated alone
            _parse(translated, 0)
            return translated
    return source


def _unmarked(conflict: re.Match[str]) -> str:
    """Git's markers round whole definitions are dropped, and the later definition wins.

    Inside a function nobody can tell which lines were meant, so there they stay an error.
    """
    sides = (conflict[1] + conflict[2]).lstrip("\n")
    is_inside = sides.startswith((" ", "\t")) and not _DEFINITION.match(sides)
    return conflict[0] if is_inside else _CONFLICT_MARKER.sub("", conflict[0])


def _statement_starts(lines: list[str]) -> list[int]:
    """The first line of each top-level statement, and the end."""
    found = [
        i
        for i, line in enumerate(lines)
        if i and _STATEMENT_START.match(line) and not lines[i - 1].startswith("@")
    ]
    starts = [0]
    for start, end in pairwise([*found, len(lines)]):
        # An unindented `print(x)` between two methods is still part of their class.
        after_class = lines[starts[-1]].startswith("class ") and not _BLOCK.match(lines[start])
        if not (after_class and any(map(_METHOD.match, lines[start:end]))):
            starts.append(start)
    return [*starts, len(lines)]


def _is_inner_helper(definition: re.Match[str]) -> bool:
    """Whether it is meant to be inside: it is well indented, or the code around it uses it."""
    uses = re.findall(rf"\b{definition['name']}\b", definition.string)
    return len(definition["indent"]) > 2 or len(uses) > 1


def _is_within(indent: str, outer: str) -> bool:
    """One space more is a slip, unless one space is the file's whole step."""
    return indent.startswith(outer) and len(indent) - len(outer) >= min(2, len(outer))


def _method_indent(indents: list[str]) -> str:
    """The commonest, apart from those of functions within methods."""
    outer = Counter(indent for indent in indents if not _is_within(indent, indents[0]))
    return max(outer, key=outer.__getitem__, default="")

"""Edits of one operator, constant, argument, call or line of code that parses."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import pairwise
from textwrap import indent

from bayeslab.engine.reading.progress import leftover_stub
from bayeslab.fairness.slips.edit import Edit
from bayeslab.fairness.slips.evidence import Evidence
from bayeslab.fairness.slips.sites import Node, Scope, scopes, suspect_scopes

# What may have been meant by each operator, the likeliest first.
_OPERATORS = {
    "+": ["-", "*"],
    "-": ["+", "/"],
    "*": ["+", "/", "@", "**"],
    "/": ["*", "//", "-"],
    "//": ["/"],
    "%": ["/"],
    "@": ["*"],
    "^": ["**"],
    "**": ["*"],
    "&": ["|"],
    "|": ["&"],
    "<": ["<=", ">", ">="],
    "<=": ["<", ">=", ">"],
    ">": [">=", "<", "<="],
    ">=": [">", "<=", "<"],
    "==": ["!=", "=", ">=", "<=", "in"],
    "!=": ["=="],
    "is": ["==", "is not"],
    "is not": ["!=", "is"],
    "in": ["not in", "=="],
    "not in": ["in"],
    "and": ["or"],
    "or": ["and"],
    "=": ["+="],
    "+=": ["=", "-=", "*="],
    "-=": ["+="],
    "*=": ["+="],
    "/=": ["*="],
    "//=": ["/="],
}
_FORGOTTEN_CALLS = ["list({})", "set({})", "tuple({})", "len({})", "sorted({})", "dict({})", "-{}"]
_FORGOTTEN_IN_LOOPS = ["{}.items()", "enumerate({})", "range({})", "{}.values()", "range(len({}))"]
_FIRST_VALUES = ["0", "[]", "{}", "set()", "False", "None"]


def edits(evidence: Evidence) -> Iterator[Edit]:
    for scope in suspect_scopes(evidence):
        for node, parent in scope.nodes():
            yield from _operators(scope, node)
            if isinstance(node, ast.Constant):
                yield from _constants(evidence, scope, node)
            elif isinstance(node, ast.Call):
                yield from _calls(evidence, scope, node)
            if isinstance(node, ast.stmt):
                yield from _lines(scope, node, parent)
            elif isinstance(node, ast.expr):
                yield from _expressions(evidence, scope, node, parent)
        if isinstance(scope.node, ast.FunctionDef):
            yield from _functions(evidence, scope, scope.node)


def leftover_stubs(evidence: Evidence) -> Iterator[Edit]:
    for scope in scopes(evidence, evidence.statements):
        if leftover := leftover_stub(scope.node):
            yield scope.replace(leftover, "pass", "a line too many", 5)


def _operators(scope: Scope, node: Node) -> Iterator[Edit]:
    operands: list[ast.expr]
    match node:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
            operands = [left, right]
        case ast.Assign([ast.Name() | ast.Subscript() as left], right):
            operands = [left, right]
        case ast.Compare(left, _, others):
            operands = [left, *others]
        case ast.BoolOp(_, operands):
            pass
        case _:
            return
    for left, right in pairwise(operands):
        start, between = scope.end(left), scope.source[scope.end(left) : scope.start(right)]
        written = between.strip("()\\\n ")
        for rank, meant in enumerate(_OPERATORS.get(written, [])):
            at = start + between.find(written)
            weight = (0.4 if written == "=" else 1.5) / (1 + rank)
            yield scope.edit(at, at + len(written), meant, "a wrong operator", weight)
        first, second = scope.text(left), scope.text(right)
        if isinstance(node, ast.BinOp | ast.BoolOp) and len(operands) == 2:
            for kept in (first, second):
                yield scope.replace(node, f"({kept})", "a term too many", 0.5)
        if isinstance(node, ast.BinOp):
            if written in ("-", "/", "@", "+"):
                yield scope.replace(node, f"({second}) {written} ({first})", "swapped values", 0.3)
            yield from _brackets(scope, node, written)


def _brackets(scope: Scope, node: ast.BinOp, operator: str) -> Iterator[Edit]:
    """`a + b / c + d` for `(a + b) / (c + d)`: one pair of brackets at a time."""
    left, right = node.left, node.right
    if isinstance(right, ast.BinOp):
        start, end = scope.start(node), scope.end(right.left)
        yield scope.edit(start, end, f"({scope.source[start:end]})", "missing brackets", 0.8)
    if isinstance(left, ast.BinOp):
        start, end = scope.start(left.right), scope.end(node)
        yield scope.edit(start, end, f"({scope.source[start:end]})", "missing brackets", 0.8)


def _constants(evidence: Evidence, scope: Scope, node: ast.Constant) -> Iterator[Edit]:
    value, kind = node.value, "a wrong constant"
    if isinstance(value, bool):
        yield scope.replace(node, repr(not value), kind, 1.5)
    elif isinstance(value, int | float):
        for rank, other in enumerate([1, 0, value - 1, value + 1, 0.5, 2, "-float('inf')"]):
            yield scope.replace(node, str(other), kind, 2 / (1 + rank))
        for other in scope.variables:
            yield scope.replace(node, other, "a constant for a variable", 0.15)
    elif isinstance(value, str):
        seen = {*evidence.own_tokens, *(t for line in evidence.solution_lines for t in line)}
        strings = sorted(token for token in seen if token.endswith("'"))
        near = get_close_matches(repr(value).lower(), [s.lower() for s in strings], 3, 0.5)
        texts = [text for text in strings if text.lower() in near]
        texts += [re.sub(r"^f'|\{.*", "'", text) for text in texts if text[0] == "f"]
        for text in texts:
            yield scope.replace(node, text, kind, 2)


def _calls(evidence: Evidence, scope: Scope, node: ast.Call) -> Iterator[Edit]:
    function = scope.text(node.func)
    arguments = [*map(scope.text, node.args), *map(scope.text, node.keywords)]

    def called_with(changed: list[str], kind: str, weight: float) -> Edit:
        return scope.edit(
            scope.end(node.func), scope.end(node), f"({', '.join(changed)})", kind, weight
        )

    for i in range(len(arguments)):
        weight = 1.5 if i >= len(node.args) else 0.3
        yield called_with(arguments[:i] + arguments[i + 1 :], "an argument too many", weight)
    for i in range(len(node.args) - 1):
        swapped = [*arguments[:i], arguments[i + 1], arguments[i], *arguments[i + 2 :]]
        yield called_with(swapped, "swapped values", 0.8)
    if node.args:
        yield scope.replace(node, arguments[0], "a call too many", 0.5)
    if isinstance(node.func, ast.Attribute):
        yield scope.replace(node, scope.text(node.func.value), "a call too many", 0.5)
    if len(arguments) == 1:
        yield scope.replace(node, f"{function}[{arguments[0]}]", "the wrong brackets", 0.1)
    elif not node.keywords:
        yield called_with(
            [f"({', '.join(arguments)})"] if arguments else [], "missing brackets", 0.2
        )
    positional, named = arguments[: len(node.args)], arguments[len(node.args) :]
    lacks_one = re.search(r"missing|NoneType", evidence.failure.headline)
    for extra in ["0", *scope.variables]:
        weight = 0.6 if lacks_one else 0.03
        yield called_with([*positional, extra, *named], "a missing argument", weight)
    own_options = [f"{name.removeprefix('self.')}={name}" for name in scope.variables]
    for option in _options(evidence, function, own_options):
        yield called_with([*arguments, option], "a missing argument", 1.5)


def _options(evidence: Evidence, function: str, own: list[str]) -> Iterator[str]:
    """The keyword arguments that a function of this name gets in the solution, or can take."""
    name = function.rpartition(".")[2]
    yield from {"sorted": ["reverse=True"], "sort": ["reverse=True"]}.get(name, [])
    yield from ["axis=0", "axis=1"] if name in ("sum", "mean", "argmax") and "." in function else []
    for top in [*evidence.solution, *(statement.node for statement in evidence.statements)]:
        for node in ast.walk(top):
            if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == name:
                keywords = [keyword.arg for keyword in node.keywords]
                yield from map(ast.unparse, node.keywords)
            elif isinstance(node, ast.FunctionDef) and node.name == name:
                keywords = [
                    parameter.arg for parameter in node.args.args[-len(node.args.defaults) or 99 :]
                ]
            else:
                continue
            yield from (option for option in own if option.partition("=")[0] in keywords)


def _expressions(
    evidence: Evidence, scope: Scope, node: ast.expr, parent: ast.AST
) -> Iterator[Edit]:
    text = scope.text(node)
    match node:
        case ast.UnaryOp(operand=operand):
            yield scope.replace(node, f"({scope.text(operand)})", "a wrong sign", 1.5)
        case ast.Tuple([first, second]) | ast.IfExp(body=first, orelse=second):
            between = scope.source[scope.end(first) : scope.start(second)]
            swapped = scope.text(second) + between + scope.text(first)
            yield scope.edit(scope.start(first), scope.end(second), swapped, "swapped values", 0.8)
        case ast.Subscript(value, _, ast.Load()) if not isinstance(parent, ast.Subscript):
            yield scope.replace(node, scope.text(value), "an index too many", 0.3)
        case ast.Attribute(ctx=ast.Load()) if getattr(parent, "func", None) is not node:
            yield scope.replace(node, f"{text}()", "a missing call", 0.3)
        case ast.List([]) | ast.Dict([]):
            for other in ("[]", "{}", "set()"):
                yield scope.replace(node, other, "the wrong brackets", 0.4)
    is_written_to = not isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    if is_written_to or isinstance(node, ast.Constant) or getattr(parent, "func", None) is node:
        return
    if getattr(parent, "test", None) is node:
        yield scope.replace(node, f"not ({text})", "a missing not", 0.8)
    elif getattr(parent, "iter", None) is node:
        for pattern in _FORGOTTEN_IN_LOOPS:
            yield scope.replace(node, pattern.format(text), "a missing call", 0.5)
    if not isinstance(parent, ast.Attribute | ast.Expr):
        logs = [f"{module}.log({{}})" for module in ("math", "np") if evidence.own_tokens[module]]
        for pattern in [*_FORGOTTEN_CALLS, *logs, "{}.T", "{}.copy()", "{}[0]"]:
            yield scope.replace(
                node, pattern.format(f"({text})" if " " in text else text), "a missing call", 0.05
            )
        for term in ("+ 1", "- 1"):
            yield scope.replace(
                node, f"({text} {term})", "off by one", 0.3 if "len(" in text else 0.06
            )
        for name in scope.variables:
            for operator in "*+/":
                yield scope.replace(node, f"({text} {operator} {name})", "a missing term", 0.02)


def _lines(scope: Scope, node: ast.stmt, parent: ast.AST) -> Iterator[Edit]:
    text = scope.text(node)
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield scope.replace(node, f"return {scope.text(value)}", "a missing return", 1)
        case ast.Expr(value):
            yield scope.replace(node, f"return {text}", "a missing return", 1)
            for name in [n for n in scope.variables if re.search(rf"\b{n}\b", text)][:2]:
                yield scope.replace(node, f"{name} = {text}", "a lost result", 0.4)
        case ast.Assign([_], ast.Call(ast.Attribute()) as call):
            yield scope.replace(node, scope.text(call), "a stray assignment", 0.3)
        case ast.Break() | ast.Continue():
            yield scope.replace(node, "continue" if text == "break" else "break", "a wrong jump", 2)
    if not isinstance(node, ast.FunctionDef):
        yield scope.replace(node, "pass", "a line too many", 0.1 if "\n" in text else 0.4)
    if node is not scope.node:
        yield from _indents(scope, node, parent)


def _indents(scope: Scope, node: ast.stmt, parent: ast.AST) -> Iterator[Edit]:
    """A block's last statement may belong after the block, and the next one may belong in it."""
    start, end = scope.start(node) - node.col_offset, scope.end(node)
    margin = scope.source[start : scope.start(node)]
    blocks = (getattr(parent, field, []) for field in ("body", "orelse"))
    block = next((block for block in blocks if isinstance(block, list) and node in block), None)
    if margin.strip() or not block:
        return
    bare = re.sub(rf"(?m)^{margin}", "", scope.source[start:end])
    columns = set()
    if node is block[-1] and len(block) > 1:
        outer = (n for n, _ in scope.nodes() if isinstance(n, ast.stmt) and n is not scope.node)
        columns |= {
            n.col_offset
            for n in outer
            if n.end_lineno == node.end_lineno and n.lineno < node.lineno
        }
    if above := block[: block.index(node)]:
        inner = (n for n in ast.walk(above[-1]) if isinstance(n, ast.stmt) and n is not above[-1])
        columns |= {n.col_offset for n in inner if n.end_lineno == above[-1].end_lineno}
    for column in sorted(columns):
        weight = 4 if isinstance(node, ast.Return) and column < node.col_offset else 1
        yield scope.edit(start, end, indent(bare, margin[:1] * column), "a wrong indent", weight)
    if isinstance(parent, ast.For | ast.While) and node is block[0] and len(block) > 1:
        # `total = 0` as a loop's first line belongs above the loop.
        head = scope.source[scope.start(parent) : start].rstrip("\n")
        moved = f"{bare}\n{margin[:1] * parent.col_offset}{head}"
        edit = scope.edit(scope.start(parent), end, moved, "a line out of place", 1)
        yield replace(edit, blamed_line=node.lineno)


def _functions(evidence: Evidence, scope: Scope, node: ast.FunctionDef) -> Iterator[Edit]:
    """What a function lacks: `self`, its `return`, a setting, a first value, a step."""
    opening = scope.source.find("(", scope.start(node)) + 1
    if scope.owner and "self" not in [parameter.arg for parameter in node.args.args]:
        yield scope.edit(opening, opening, "self, ", "a missing self", 20)

    def after(statement: ast.stmt, line: str, kind: str, weight: float) -> Edit:
        margin = scope.source[
            scope.start(statement) - statement.col_offset : scope.start(statement)
        ]
        end = scope.end(statement)
        return scope.edit(end, end, f"\n{margin}{line}", kind, weight)

    def first(line: str, weight: float) -> Edit:
        start = scope.start(node.body[0])
        margin = scope.source[start - node.body[0].col_offset : start]
        return scope.edit(start, start, f"{line}\n{margin}", "a missing line", weight)

    if not isinstance(node.body[-1], ast.Return) and node.name != "__init__":
        for name in ["self"] * bool(scope.owner) + scope.variables:
            weight = 0.3 if "." in name or name in scope.parameters else 3
            yield after(node.body[-1], f"return {name}", "a missing return", weight)
    for name in scope.parameters if scope.owner else []:
        if f"self.{name}" not in scope.variables:
            yield after(node.body[-1], f"self.{name} = {name}", "a missing line", 1)
    for name in scope.variables:
        if name in evidence.error_words or (name.startswith("self.") and node.name != "__init__"):
            yield from (first(f"{name} = {value}", 0.15) for value in _FIRST_VALUES)
    for name in sorted(evidence.error_words.intersection(evidence.own_tokens) - {*scope.variables}):
        yield from (first(f"{name} = {value}", 0.1) for value in _FIRST_VALUES)
    counters = re.findall(r"(?m)^\s*([\w.]+) = [01]$", scope.text(node))
    for loop in (n for n, _ in scope.nodes() if isinstance(n, ast.For | ast.While | ast.If)):
        for block in filter(None, [loop.body, loop.orelse]):
            yield from (
                after(block[-1], f"{name} += 1", "a missing line", 0.5) for name in counters
            )

"""Edits of one operator, constant, argument or call."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import pairwise

from bayeslab.engine.reading.edit import Edit
from bayeslab.engine.repairs.slips.scopes import Node, Scope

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
    "==": ["!=", "in", ">=", "<="],
    "!=": ["==", "not in"],
    "is": ["==", "is not"],
    "is not": ["is", "!="],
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
# What a value of each type may have lacked.
_WRAPPINGS = {
    "number": ["-{}", "({} + 1)", "({} - 1)", "abs({})"],
    "dict": ["len({})", "{}.items()", "{}.values()", "dict({})", "list({})"],
    "list": ["len({})", "set({})", "list({})", "tuple({})", "sorted({})", "sum({})", "{}[0]"],
    "set": ["len({})", "list({})", "sorted({})"],
    "str": ["[{}]", "({},)", "{}.lower()"],
    "array": ["-{}", "{}.T", "{}.copy()", "len({})", "{}.sum()"],
    "": ["-{}", "list({})", "tuple({})", "set({})", "len({})"],
}
_METHODS = {*dir(str), *dir(list), *dir(dict), "sum", "toarray", "tocsr", "tolist"}


def edits(scope: Scope, node: Node, parent: ast.AST) -> Iterator[Edit]:
    yield from _operators(scope, node, parent)
    if isinstance(node, ast.Constant):
        yield from _constants(scope, node)
    elif isinstance(node, ast.expr) and not (isinstance(parent, ast.Call) and parent.func is node):
        yield from _rearrangements(scope, node, parent)
        if isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            yield from _additions(scope, node, parent)
    if isinstance(node, ast.Call):
        yield from _calls(scope, node)
        yield from _missing_arguments(scope, node)


def _operators(scope: Scope, node: Node, parent: ast.AST) -> Iterator[Edit]:
    operands: list[ast.expr]
    match node:
        case ast.BinOp(left, _, right) | ast.AugAssign(left, _, right):
            operands = [left, right]
        case ast.Assign([left], right) if scope.value_type(left) in ("number", "array", ""):
            operands = [left, right]
        case ast.Compare(left, _, others):
            operands = [left, *others]
        case ast.BoolOp(_, operands):
            pass
        case _:
            return
    for left, right in pairwise(operands):
        between = scope.source[scope.end(left) : scope.start(right)]
        written = between.strip("()\\\n ")
        start = scope.end(left) + between.find(written)
        if written == "=" and (sign := re.match(r"=([-+]) ", scope.source[start : start + 3])):
            yield scope.edit(start, start + 2, f"{sign[1]}=", "a wrong operator", 5)  # n =+ 1
            continue
        meant = ["="] if isinstance(parent, ast.Expr) else _OPERATORS.get(written, [])
        for rank, other in enumerate(meant):
            is_plain = written == "=" and not isinstance(parent, ast.For | ast.If | ast.While)
            weight = (0.1 if is_plain else 1.5) / (1 + rank)
            yield scope.edit(start, start + len(written), other, "a wrong operator", weight)
        first, second = scope.operand(left), scope.operand(right)
        if isinstance(node, ast.BinOp | ast.BoolOp) and len(operands) == 2:
            for kept in (first, second):
                yield scope.replace(node, kept, "a term too many", 0.5)
        if isinstance(node, ast.BinOp) and written != "*":
            weight = 0.1 if written == "+" else 0.5
            yield scope.replace(node, f"{second} {written} {first}", "swapped values", weight)


def _constants(scope: Scope, node: ast.Constant) -> Iterator[Edit]:
    value, kind = node.value, "a wrong constant"
    if isinstance(value, bool):
        yield scope.replace(node, repr(not value), kind, 1.5)
    elif isinstance(value, int | float):
        others = [n for n in dict.fromkeys([1, 0, value - 1, value + 1, 0.5, 2]) if n != value]
        for rank, other in enumerate([*others, "-float('inf')"]):
            yield scope.replace(node, str(other), kind, 1.5 / (1 + rank))
        for name in scope.variables:
            if scope.value_type(name) in ("number", ""):
                yield scope.replace(node, name, "a constant for a variable", 0.3)
    elif isinstance(value, str):
        if "{" in value:
            yield scope.replace(node, f"f{scope.text(node)}", "a missing f", 4)
        strings = [token for token in scope.evidence.known_tokens if token.endswith("'")]
        near = get_close_matches(repr(value).lower(), [s.lower() for s in strings], 3, 0.5)
        for text in (text for text in strings if text.lower() in near and text != repr(value)):
            yield scope.replace(node, text, kind, 2)


def _rearrangements(scope: Scope, node: ast.expr, parent: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.UnaryOp(operand=operand):
            yield scope.replace(node, scope.operand(operand), "a wrong sign", 1.5)
        case ast.Tuple([first, second]) | ast.IfExp(body=first, orelse=second):
            between = scope.source[scope.end(first) : scope.start(second)]
            swapped = scope.text(second) + between + scope.text(first)
            yield scope.edit(scope.start(first), scope.end(second), swapped, "swapped values", 0.8)
        case ast.Tuple([only]):
            yield scope.replace(node, scope.text(only), "a stray comma", 4)
        case ast.Subscript(ast.Subscript(table, first), second):  # logs[j][i]
            swapped = f"{scope.text(table)}[{scope.text(second)}][{scope.text(first)}]"
            yield scope.replace(node, swapped, "swapped values", 0.8)
            if isinstance(node.ctx, ast.Load) and not isinstance(parent, ast.Subscript):
                yield scope.replace(node, scope.text(node.value), "an index too many", 0.3)
        case ast.Subscript(value, _, ast.Load()) if not isinstance(parent, ast.Subscript):
            yield scope.replace(node, scope.text(value), "an index too many", 0.3)
        case ast.List([]) | ast.Dict([]):
            for other in ("[]", "{}", "set()"):
                yield scope.replace(node, other, "the wrong brackets", 0.4)
        case ast.BinOp(left, _, right):  # a + b / c for (a + b) / c, or a / b + c for a / (b + c)
            spans = [(node, right.left)] if isinstance(right, ast.BinOp) else []
            spans += [(left.right, node)] if isinstance(left, ast.BinOp) else []  # type: ignore[list-item]
            for start, end in ((scope.start(first), scope.end(last)) for first, last in spans):
                bracketed = f"({scope.source[start:end]})"
                yield scope.edit(start, end, bracketed, "missing brackets", 0.8)


def _additions(scope: Scope, node: ast.expr, parent: ast.AST) -> Iterator[Edit]:
    text, held = scope.text(node), scope.value_type(node)
    whole = scope.operand(node)
    if isinstance(node, ast.Attribute) and not held:
        is_method = node.attr in _METHODS or isinstance(parent, ast.Expr)
        yield scope.replace(node, f"{text}()", "a missing call", 5 if is_method else 0.2)
    match parent:
        case ast.AugAssign(target) if scope.value_type(target) == "list":
            yield scope.replace(node, f"[{text}]", "missing brackets", 3)
        case ast.If(test) | ast.While(test) | ast.IfExp(test) if test is node:
            return
        case ast.For(target, items) | ast.comprehension(target, items) if items is node:
            loops = ["{}.items()", "enumerate({})"] if isinstance(target, ast.Tuple) else []
            loops += ["range({})"] if held == "number" else ["{}.values()", "range(len({}))"]
            for pattern in [] if text.startswith("range(") else loops:
                yield scope.replace(node, pattern.format(whole), "a missing call", 0.5)
        case ast.Lambda() | ast.Tuple() if isinstance(node, ast.Subscript):  # a key to sort by
            yield scope.replace(node, f"-{text}", "a wrong sign", 1.5)
        case ast.Attribute() | ast.Expr():
            return
    if text.endswith(("inf", "inf')", 'inf")')):
        yield scope.replace(node, f"-{text}", "a wrong sign", 3)
    for pattern in _WRAPPINGS.get(held, []):
        weight = 0.4 if "1)" in pattern or isinstance(parent, ast.AugAssign | ast.Return) else 0.1
        yield scope.replace(node, pattern.format(whole), "a missing operation", weight)
    if held in ("number", "array") or isinstance(node, ast.BinOp) or ".log(" in text[:9]:
        for module in (name for name in ("math", "np") if scope.evidence.own_tokens[name]):
            for function in ("log", "exp"):
                yield scope.replace(
                    node, f"{module}.{function}({text})", "a missing operation", 0.1
                )
        for name in (name for name in scope.variables if scope.value_type(name) == "number"):
            for operator in "*+/":
                yield scope.replace(node, f"({text} {operator} {name})", "a missing term", 0.05)


def _calls(scope: Scope, node: ast.Call) -> Iterator[Edit]:
    arguments = _arguments(scope, node)
    for i in range(len(arguments)):
        weight = 1.5 if i >= len(node.args) else 0.3 if len(arguments) > 1 else 0.05
        rest = arguments[:i] + arguments[i + 1 :]
        yield _called_with(scope, node, rest, "an argument too many", weight)
    for i in range(len(node.args) - 1):
        swapped = [*arguments[:i], arguments[i + 1], arguments[i], *arguments[i + 2 :]]
        yield _called_with(scope, node, swapped, "swapped values", 0.6)
    if len(arguments) == 1:
        yield scope.replace(node, arguments[0], "a call too many", 0.3)
        indexed = f"{scope.text(node.func)}[{arguments[0]}]"
        yield scope.replace(node, indexed, "the wrong brackets", 0.1)
    elif node.args and not node.keywords:
        yield scope.replace(node, arguments[0], "a call too many", 0.1)
        yield _called_with(scope, node, [f"({', '.join(arguments)})"], "the wrong brackets", 0.2)
    elif isinstance(node.func, ast.Attribute) and not arguments:  # a needless .lower()
        yield scope.replace(node, scope.text(node.func.value), "a call too many", 0.6)


def _missing_arguments(scope: Scope, node: ast.Call) -> Iterator[Edit]:
    arguments, error = _arguments(scope, node), scope.evidence.failure.headline
    positional, named = arguments[: len(node.args)], arguments[len(node.args) :]
    for extra in ["0", *scope.variables]:
        weight = 0.6 if re.search(r"missing|NoneType|takes exactly", error) else 0.02
        yield _called_with(scope, node, [*positional, extra, *named], "a missing argument", weight)
    if positional and not named and "positional" in error:  # f(self.size) for f(size=self.size)
        last = f"{positional[-1].rpartition('.')[2].lstrip('_')}={positional[-1]}"
        yield _called_with(scope, node, [*positional[:-1], last], "a missing keyword", 3)
    given = {keyword.arg for keyword in node.keywords}
    for option in _options(scope, node):
        if option.partition("=")[0] not in given:
            yield _called_with(scope, node, [*arguments, option], "a missing argument", 1.5)


def _options(scope: Scope, node: ast.Call) -> Iterator[str]:
    """The keyword arguments that such a call usually has, or has elsewhere."""
    function = scope.text(node.func).rpartition(".")[2]
    if function in ("sorted", "sort"):
        yield "reverse=True"
    if function in ("max", "min", "sorted") and len(node.args) == 1:
        yield from (f"key={scope.text(node.args[0])}.get", "key=lambda pair: pair[1]")
    if function in ("sum", "mean", "argmax") and isinstance(node.func, ast.Attribute):
        yield from ("axis=0", "axis=1")
    for keyword, value in scope.evidence.options.get(function, []):
        own = [name for name in scope.variables if name.rpartition(".")[2].strip("_") == keyword]
        yield from (f"{keyword}={each}" for each in own or filter(None, [value]))


def _arguments(scope: Scope, node: ast.Call) -> list[str]:
    return [*map(scope.text, node.args), *map(scope.text, node.keywords)]


def _called_with(
    scope: Scope, node: ast.Call, arguments: list[str], kind: str, weight: float
) -> Edit:
    new = f"({', '.join(arguments)})"
    return scope.edit(scope.end(node.func), scope.end(node), new, kind, weight)

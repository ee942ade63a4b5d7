"""Edits of a whole line: one too many, one that is missing, or one that is out of place."""

import ast
import re
from collections.abc import Iterator
from textwrap import dedent, indent
from typing import TypeGuard

from bayeslab.engine.reading.edit import Edit
from bayeslab.engine.reading.statements import leftover_stub
from bayeslab.engine.repairs.slips.evidence import Evidence
from bayeslab.engine.repairs.slips.scopes import Node, Scope, scopes

_FIRST_VALUES = ["0", "[]", "{}", "set()", "False", "None"]


def edits(scope: Scope, node: Node, parent: ast.AST) -> Iterator[Edit]:
    if isinstance(node, ast.FunctionDef):
        yield from _missing_in_header(scope, node)
        yield from _missing_lines(scope, node)
    elif isinstance(node, ast.stmt):
        yield from _wrong_lines(scope, node)
        yield from _wrong_indents(scope, node, parent)


def leftover_stubs(scope: Scope) -> Iterator[Edit]:
    if leftover := leftover_stub(scope.node):
        yield scope.replace(leftover, "pass", "a line too many", 5)


def misplaced_methods(evidence: Evidence) -> Iterator[Edit]:
    """A method that is indented too far, or not at all, so that its class does not have it."""
    for scope in scopes(evidence, evidence.own_statements):
        for node, _ in scope.nodes:
            is_in_class = scope.owner and node is scope.node
            if not _is_method(node) or is_in_class:
                continue
            start, end = scope.start(node) - node.col_offset, scope.end(node)
            if scope.owner:  # it stands inside the method above
                moved = indent(dedent(scope.source[start:end]), scope.margin(scope.node))
            else:  # it has ended the class, and the later methods now stand inside it
                own_lines = [line for line in node.body if not _is_method(line)]
                end = scope.end(own_lines[-1]) if own_lines else end
                moved = indent(scope.source[start:end], "    ")
            yield scope.edit(start, end, moved, "a wrong indent", 5)


def _is_method(node: ast.AST) -> TypeGuard[ast.FunctionDef]:
    return isinstance(node, ast.FunctionDef) and [a.arg for a in node.args.args[:1]] == ["self"]


def _wrong_lines(scope: Scope, node: ast.stmt) -> Iterator[Edit]:
    text = scope.text(node)
    match node:
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield scope.replace(node, f"return {scope.text(value)}", "a missing return", 1)
        case ast.Expr(ast.Call(ast.Attribute(attr="append" | "add" | "extend" | "fit"))):
            pass
        case ast.Expr():
            yield scope.replace(node, f"return {text}", "a missing return", 2)
            for name in [n for n in scope.variables if re.search(rf"\b{n}\b", text)][:2]:
                yield scope.replace(node, f"{name} = {text}", "a lost result", 2)
        case ast.Assign([target], ast.Call(ast.Attribute(owner)) as call):  # x = x.sort()
            if scope.text(target) == scope.text(owner):
                yield scope.replace(node, scope.text(call), "a stray assignment", 2)
        case ast.Break() | ast.Continue():
            yield scope.replace(node, "continue" if text == "break" else "break", "a wrong jump", 2)
    if not isinstance(node, ast.Raise | ast.Assert):  # those only report a slip
        is_guard = isinstance(node, ast.If) and text.count("\n") == 1  # if not x: return []
        weight = 0.6 if is_guard else 0.1 if "\n" in text else 0.25
        yield scope.replace(node, "pass", "a line too many", weight)


def _wrong_indents(scope: Scope, node: ast.stmt, parent: ast.AST) -> Iterator[Edit]:
    """A block's last statement may belong after the block, and the next one may belong in it."""
    start, end, margin = scope.start(node) - node.col_offset, scope.end(node), scope.margin(node)
    blocks = (getattr(parent, field, []) for field in ("body", "orelse"))
    block = next((block for block in blocks if isinstance(block, list) and node in block), None)
    if margin.strip() or not block:
        return
    bare = re.sub(rf"(?m)^{margin}", "", scope.source[start:end])
    neighbours: list[ast.AST] = []
    if node is block[-1] and len(block) > 1:
        neighbours += [n for n, _ in scope.nodes if _ends_with(n, node) and n is not scope.node]
    if (above := block[: block.index(node)]) and not isinstance(node, ast.Return):
        neighbours += [n for n in ast.walk(above[-1]) if _ends_with(n, above[-1])]
    for column in sorted({n.col_offset for n in neighbours if isinstance(n, ast.stmt)}):
        weight = 5 if isinstance(node, ast.Return) else 0.7
        yield scope.edit(start, end, indent(bare, margin[:1] * column), "a wrong indent", weight)


def _ends_with(node: ast.AST, other: ast.stmt) -> bool:
    return isinstance(node, ast.stmt) and node.end_lineno == other.end_lineno


def _missing_in_header(scope: Scope, node: ast.FunctionDef) -> Iterator[Edit]:
    start = scope.start(node)
    if scope.owner and "self" not in [parameter.arg for parameter in node.args.args]:
        opening = scope.source.find("(", start) + 1
        yield scope.edit(opening, opening, "self, ", "a missing self", 20)
    if scope.owner and not scope.parameters and "method" in scope.evidence.error_words:
        yield scope.edit(start, start, f"@property\n{scope.margin(node)}", "a missing decorator", 9)


def _missing_lines(scope: Scope, node: ast.FunctionDef) -> Iterator[Edit]:
    def after(statement: ast.stmt, line: str, kind: str, weight: float) -> Edit:
        end = scope.end(statement)
        return scope.edit(end, end, f"\n{scope.margin(statement)}{line}", kind, weight)

    def first(line: str, weight: float) -> Edit:
        start, margin = scope.start(node.body[0]), scope.margin(node.body[0])
        return scope.edit(start, start, f"{line}\n{margin}", "a missing line", weight)

    last, quoted = node.body[-1], scope.evidence.error_words
    if node.name == "__init__":
        for name in (name for name in scope.parameters if f"self.{name}" not in scope.variables):
            yield after(last, f"self.{name} = {name}", "a missing line", 2)
    elif not isinstance(last, ast.Return):
        for name in ["self"] * bool(scope.owner) + scope.variables:
            weight = 0.3 if "." in name or name in scope.parameters else 3
            yield after(last, f"return {name}", "a missing return", weight)
    unset = [name for name in sorted(quoted) if scope.evidence.own_tokens[name]]
    unset += [f"self.{name}" for name in unset] if scope.owner else []
    unset += [name for name in scope.variables if "." in name and node.name != "__init__"]
    for name in unset:  # a total that never got a first value, or a table that is never reset
        yield from (first(f"{name} = {value}", 0.08) for value in _FIRST_VALUES)
    for flag in re.findall(r"(self\.\w+) = False", scope.text(scope.owner or node)):
        yield first(f"{flag} = True", 0.5)
    counters = re.findall(r"(?m)^\s*([\w.]+) = [01]$", scope.text(node))
    for loop in (n for n, _ in scope.nodes if isinstance(n, ast.For | ast.While | ast.If)):
        for block in filter(None, [loop.body, loop.orelse]):
            yield from (
                after(block[-1], f"{name} += 1", "a missing line", 0.5) for name in counters
            )

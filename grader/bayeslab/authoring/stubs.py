"""Deriving stubs from the solution, and finding answers where they should not be."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit

SHORTEST_ANSWER = 24  # characters; shorter lines, such as `return total`, give nothing away


class Block(NamedTuple):
    """A top-level statement of the starter, with the blank lines and comments above it."""

    name: str | None  # the graded name that it defines
    text: str


def starter_blocks(kit: Kit, part: str) -> list[Block]:
    """Graded bodies become stubs, names with a leading underscore go, and the rest is given."""
    source = kit.solution(part)
    lines = source.splitlines(keepends=True)
    tasks = kit.parts[part].tasks.items()
    task_of = {name: task_id for task_id, task in reversed(tasks) for name in task.names}
    blocks, start = [], 0
    for node in ast.parse(source).body:
        name, end = _name(node), node.end_lineno or 0
        if name in task_of:
            written = bool(kit.tasks[task_of[name]].rubric)
            blocks.append(Block(name, _stub(node, lines, start, name, written)))
        elif not name.startswith("_"):
            blocks.append(Block(None, "".join(lines[start:end])))
        start = end
    if missing := task_of.keys() - {block.name for block in blocks}:
        raise UsageError(f"solution/{part}.py does not define {min(missing)}")
    return blocks


def _name(node: ast.stmt) -> str:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return ""


def _stub(node: ast.stmt, lines: list[str], start: int, label: str, written: bool = False) -> str:
    if isinstance(node, ast.Assign | ast.AnnAssign):
        blank = 'r"""\n"""' if written else "None"
        return "".join(lines[start : node.lineno - 1]) + f"{label} = {blank}\n"
    if not isinstance(node, ast.FunctionDef | ast.ClassDef) or not ast.get_docstring(node):
        raise UsageError(f"{label} needs a docstring in the solution: it is the specification")
    end = node.body[0].end_lineno or 0
    text = "".join(lines[start:end])
    if isinstance(node, ast.FunctionDef):
        return f'{text}{" " * node.body[0].col_offset}raise NotImplementedError("write {label}")\n'
    for member in node.body[1:]:
        name = _name(member)
        if isinstance(member, ast.FunctionDef) and (name[0] != "_" or name.endswith("__")):
            text += _stub(member, lines, end, f"{label}.{name}")
        end = member.end_lineno or 0
    return text


def answer_lines(kit: Kit, part: str) -> set[str]:
    """The telling lines of all that the student is to write."""
    source = kit.solution(part)
    graded = {name for task in kit.parts[part].tasks.values() for name in task.names}
    nodes = (n for n in ast.parse(source).body if _name(n) in graded or _name(n).startswith("_"))
    return {line for node in nodes for line in telling_lines(node, source)}


def telling_lines(node: ast.stmt, source: str) -> set[str]:
    """The longer lines of a body. Not the headers of loops and branches: all code has those."""
    lines = source.splitlines()
    spans = (lines[part.lineno - 1 : part.end_lineno] for part in _working_statements(node))
    found = {line.partition("  # ")[0].strip() for span in spans for line in span}
    opening = (":", "(", '= """')
    return {line for line in found if len(line) >= SHORTEST_ANSWER and not line.endswith(opening)}


def _working_statements(node: ast.stmt) -> Iterator[ast.stmt]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        for statement in node.body[bool(ast.get_docstring(node)) :]:
            yield from _working_statements(statement)
    else:
        yield node

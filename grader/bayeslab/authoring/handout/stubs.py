"""Deriving the starter's stubs from the solution."""

import ast
from typing import NamedTuple

from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.authoring.handout.markers import BRACKET, TRAILER, refuse_marks
from bayeslab.authoring.python_names import (
    cells,
    lines_of,
    name_of,
    needed,
    parse_cell,
    parse_solution,
)
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.settings import TaskSettings


class Block(NamedTuple):
    """A top-level statement of the starter, with the blank lines and comments above it."""

    name: str | None  # the graded name that it defines
    text: str


def starter_blocks(kit: Kit, part: str) -> list[Block]:
    """Graded bodies become stubs, names with a leading underscore go, and the rest is given."""
    path, given = f"solution/{part}.py", given_instead(kit, part)
    nodes, lines = parse_solution(kit, part).body, lines_of(kit.solution(part))
    graded = {name: task for task in kit.parts[part].tasks.values() for name in task.names}
    off_names = {name for task in _off_tasks(kit, part) for name in task.names}
    off_methods = {method for task in _off_tasks(kit, part) for method in task.methods}
    missing = sorted(graded.keys() - set(map(name_of, nodes)))
    problems = [f"{path} does not define {name}" for name in missing]
    blocks, start = [], 0
    for node in nodes:
        name, end = name_of(node), _end(node, lines)
        try:
            if name in graded and isinstance(node, ast.Assign | ast.AnnAssign):
                blank = 'r"""\n"""' if graded[name].rubric else "None"
                above = _shown(lines, start, node.lineno - 1)
                blocks.append(Block(name, f"{above}{name} = {blank}\n"))
            elif name in graded:
                blocks.append(Block(name, _stub(node, lines, start, name, off_methods)))
            elif name in given:
                blocks.append(Block(None, "".join(map(_without_mark, lines[start:end]))))
            elif not name.startswith("_") and name not in off_names:
                blocks.append(Block(None, _shown(lines, start, end)))
        except UsageError as error:
            problems.append(f"{path}, {error}")
        start = end
    if problems:
        raise UsageError("\n".join(problems))
    return blocks


def _off_tasks(kit: Kit, part: str) -> list[TaskSettings]:
    return [task for name, task in kit.settings.part[part].tasks.items() if name not in kit.tasks]


def given_instead(kit: Kit, part: str) -> set[str]:
    """What belongs to tasks that are off, but is still called by other code or by a cell."""
    off = {name for task in _off_tasks(kit, part) for name in task.names} - set(kit.names)
    if not off:
        return set()
    nodes = parse_solution(kit, part).body
    by_name = {name_of(node): node for node in nodes}
    private = {name for name in by_name if name.startswith("_")}

    def called_by(trees: list[ast.AST], among: set[str]) -> set[str]:
        found: set[str] = set()
        while trees:
            new = (needed(trees.pop()) & among & by_name.keys()) - found
            found |= new
            trees += [by_name[name] for name in new]
        return found

    staying: list[ast.AST] = [node for node in nodes if name_of(node) not in off | private]
    staying += map(parse_cell, cells(read_chapter(kit, part)))
    called = called_by(staying, off | private) & off
    return called | called_by([by_name[name] for name in called], private)


def _end(node: ast.stmt, lines: list[str]) -> int:
    """Its last line, counting the indented comments that close a body, such as END SOLUTION."""
    end = node.end_lineno or 0
    for number, line in enumerate(lines[end:], end + 1):
        if line.strip().startswith("#") and line.index("#") > node.col_offset:
            end = number
        elif line.strip():
            break
    return end


def _without_mark(line: str) -> str:
    if BRACKET.match(line):
        return ""
    return f"{line[: mark.start()].rstrip()}\n" if (mark := TRAILER.search(line)) else line


def _shown(lines: list[str], start: int, end: int) -> str:
    """Lines that students get as they are, where a mark would hide nothing."""
    refuse_marks("", text := "".join(lines[start:end]), start)
    return text


def _stub(node: ast.stmt, lines: list[str], start: int, label: str, off: set[str]) -> str:
    if not isinstance(node, ast.FunctionDef | ast.ClassDef) or not ast.get_docstring(node):
        raise UsageError(f"line {node.lineno}: {label} needs a docstring, as its specification")
    end = node.body[0].end_lineno or 0
    text = _shown(lines, start, end)
    if isinstance(node, ast.FunctionDef):
        return text + _blank_body(node, lines, label)
    for member in node.body[1:]:
        name = name_of(member)
        is_public = not name.startswith("_") or name.endswith("__")
        if isinstance(member, ast.FunctionDef) and is_public and name not in off:
            text += _stub(member, lines, end, f"{label}.{name}", off)
        end = _end(member, lines)
    return text


def _blank_body(node: ast.FunctionDef, lines: list[str], label: str) -> str:
    """With SOLUTION comments, only what they mark goes, and the rest stays as scaffolding."""
    indent = " " * node.body[0].col_offset
    unwritten = f'raise NotImplementedError("write {label}")'
    position, end = node.body[0].end_lineno or 0, _end(node, lines)
    if not (gaps := _marked(node, lines, position, end)):
        return f"{indent}{unwritten}\n"
    # A stub must always raise, or it would earn the points for an empty input that skips a loop.
    before = "".join(lines[position : gaps[0].start])
    always_reached = _indent(lines[gaps[0].start]) == indent and "return" not in before
    text = "" if always_reached else f"{indent}{unwritten}  # delete this line when you begin\n"
    for gap in gaps:
        blank = unwritten if always_reached else "...  # your code goes here"
        text += _shown(lines, position, gap.start)
        placeholder = f"{_indent(lines[gap.start])}{blank}\n"
        if text.splitlines(keepends=True)[-1:] != [placeholder]:  # one will do for gaps in a row
            text += placeholder
        position = gap.stop
    text += _shown(lines, position, end)
    if not parse_cell(f"def stub():\n{text}").body:
        raise UsageError(
            f"line {gaps[0].start + 1}: SOLUTION comments must enclose whole statements"
        )
    return text


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _marked(node: ast.FunctionDef, lines: list[str], start: int, end: int) -> list[range]:
    """The lines from BEGIN SOLUTION to END SOLUTION, and of a statement that ends in # SOLUTION."""
    gaps, begun = [], None
    for number in range(start, end):
        if not (bracket := BRACKET.match(lines[number])) and not TRAILER.search(lines[number]):
            continue
        word = bracket[1].upper() if bracket else ""
        if word == "BEGIN" and begun is None:
            begun = number
        elif word == "END" and begun is not None:
            gaps.append(range(begun, number + 1))
            begun = None
        elif word:
            raise UsageError(f"line {number + 1}: this {word} SOLUTION has no partner")
        elif begun is None:
            if lines[number].lstrip().startswith("#"):
                return []  # on a line of its own it may mean all that follows, so nothing is kept
            statements = (inner for inner in ast.walk(node) if isinstance(inner, ast.stmt))
            spans = (range(inner.lineno - 1, inner.end_lineno or 0) for inner in statements)
            around = (span for span in spans if number in span)
            gaps.append(min(around, key=len, default=range(number, number + 1)))
    if begun is not None:
        raise UsageError(
            f"line {begun + 1}: this BEGIN SOLUTION has no END SOLUTION in its function"
        )
    return gaps

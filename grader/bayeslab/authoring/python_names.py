"""Parsing a kit's Python, and finding which names it defines, uses and imports."""

import ast
import re
from pathlib import Path

from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit

CELL = re.compile(r"^```python\n(.*?)^```", re.M | re.S)


def parse(root: Path, name: str) -> ast.Module:
    """A Python file of the kit."""
    try:
        return ast.parse((root / name).read_bytes(), name)
    except FileNotFoundError:
        raise UsageError(f"{name} is missing") from None
    except SyntaxError as error:
        raise UsageError(f"{name}, line {error.lineno}: {error.msg}") from None


def parse_solution(kit: Kit, part: str) -> ast.Module:
    parse(kit.root, f"solution/{part}.py")  # names a missing file, or the line of an error
    return ast.parse(kit.solution(part))


def cells(markdown: str) -> list[str]:
    """The code of each fenced python block."""
    return CELL.findall(markdown)


def parse_cell(code: str) -> ast.Module:
    """Without IPython's % and ! lines. A cell that is no Python at all is empty."""
    try:
        return ast.parse(re.sub(r"(?m)^( *)[%!][a-z%].*", r"\1pass", code))
    except SyntaxError:
        return ast.Module([], [])


def lines_of(source: str) -> list[str]:
    """As Python counts them. `str.splitlines` would also cut at a form feed."""
    return [f"{line}\n" for line in source.split("\n")]


def name_of(node: ast.stmt) -> str:
    """What a `def`, a `class` or `name = ...` defines. Empty for any other statement."""
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return name
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return ""


def defined(tree: ast.AST) -> set[str]:
    """At any depth, so with parameters and the variables of loops."""
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name):
                names.add(name)
            case ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.alias(name, other):
                names.add(other or name.partition(".")[0])
    return names


def needed(tree: ast.AST) -> set[str]:
    """The names that it reads, and leaves to other code to define."""
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - defined(tree)


def imported(tree: ast.AST) -> set[str]:
    """Top-level packages: `from scipy.sparse import lil_matrix` gives "scipy"."""
    modules = []
    for node in ast.walk(tree):
        match node:
            case ast.Import(aliases):
                modules += [alias.name for alias in aliases]
            case ast.ImportFrom(str(module), level=0):
                modules.append(module)
    return {module.partition(".")[0] for module in modules}

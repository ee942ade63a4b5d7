"""Pointing a format 1 kit's imports at `bayeslab.checks`. Every other byte stays as it was."""

import ast
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import accumulate
from typing import NamedTuple

from bayeslab import checks

PUBLIC = "bayeslab.checks"
_MODULES = {
    "bayeslab.grading.student",
    "bayeslab.grading.failure",
    "bayeslab.grading.difference",
    "bayeslab.sandbox.plain",
    "bayeslab.plugin",
}
_PACKAGES = {"bayeslab.grading", "bayeslab.sandbox"}
_IN_A_STRING = rb"bayeslab\.(grading\.(student|failure|difference)|sandbox\.plain)\b"


class Replacement(NamedTuple):
    node: ast.stmt | ast.expr | ast.alias
    old: bytes  # a pattern, replaced once within the node
    new: str


def with_new_imports(source: bytes) -> bytes:
    if b"bayeslab" not in source:
        return source
    if source.startswith(BOM_UTF8):
        return BOM_UTF8 + with_new_imports(source.removeprefix(BOM_UTF8))
    starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
    edits = sorted(_edits(ast.parse(source)), key=lambda e: (e.node.lineno, e.node.col_offset))
    for node, old, new in reversed(edits):
        start = starts[node.lineno - 1] + node.col_offset
        end = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
        edited = re.sub(old, new.encode(), source[start:end], count=1, flags=re.S)
        source = source[:start] + edited + source[end:]
    return source


def _edits(tree: ast.Module) -> Iterator[Replacement]:
    bound = _bound_names(tree)
    for node in ast.walk(tree):
        match node:
            case ast.Import(aliases):
                moved = (alias for alias in aliases if alias.name in _MODULES | _PACKAGES)
                yield from (Replacement(alias, rb"[\w.]+", PUBLIC) for alias in moved)
            case ast.ImportFrom(module) if module in _MODULES:
                yield Replacement(node, rb"bayeslab[\w.]*", PUBLIC)
            case ast.ImportFrom(module, aliases) if module in {"bayeslab", *_PACKAGES}:
                # `from bayeslab.grading import failure` to `from bayeslab import checks as failure`
                found = [a for a in aliases if f"{module}.{a.name}" in _MODULES | _PACKAGES]
                yield from (
                    Replacement(a, rb".+", f"checks as {a.asname or a.name}") for a in found
                )
                if found:
                    yield Replacement(node, rb"bayeslab[\w.]*", "bayeslab")
            case ast.Attribute():
                name, _, rest = ast.unparse(node).partition(".")
                if f"{bound.get(name)}.{rest}" in _MODULES:
                    yield Replacement(
                        node, rb".+", f"{name}.checks" if bound[name] == "bayeslab" else name
                    )
            case ast.Constant("bayeslab.options"):  # in `pytest_plugins`
                yield Replacement(node, rb"options", "plugin")
            case ast.Constant(str(text)) if re.match(_IN_A_STRING, text.encode(errors="replace")):
                yield Replacement(node, _IN_A_STRING, PUBLIC)  # as for `importlib.import_module`


def _bound_names(tree: ast.Module) -> dict[str, str]:
    """What each imported name stands for: {"f": "bayeslab.grading.failure"}."""
    bound = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                bound[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom):
            bound |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    return bound


def lost_names(source: bytes) -> Iterator[tuple[int, str]]:
    """By line, what a migrated file still takes from the inside of the old grader."""
    tree = ast.parse(source)
    # A check's parameter `student` hides a module that was imported under that name.
    parameters = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    bound = {name: path for name, path in _bound_names(tree).items() if name not in parameters}
    for node in ast.walk(tree):
        match node:
            case ast.Import(aliases):
                used = [alias.name for alias in aliases]
            case ast.ImportFrom(module, aliases):
                used = [f"{module}.{alias.name}" for alias in aliases]
            case ast.Attribute():
                name, _, rest = ast.unparse(node).partition(".")
                used = [f"{bound.get(name)}.{rest}"]
            case _:
                continue
        yield from ((node.lineno, path) for path in used if _is_lost(path))


def _is_lost(path: str) -> bool:
    match path.split("."):
        case ["bayeslab", "checks", name, *_]:
            return name not in ("*", *checks.__all__)
        case ["bayeslab", "sandbox", *_]:
            return True
        case ["bayeslab", name, *_] if name.isidentifier() and not name.startswith("_"):
            return not find_spec(f"bayeslab.{name}")
    return False

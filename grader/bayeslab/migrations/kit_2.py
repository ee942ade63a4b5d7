"""Migrating a kit of format 2 that counts on something which bayeslab 2.1 had.

`tolerance_is_absolute = true` made each check's `tolerance` its `absolute` too. The checks now say
so themselves. And `bayeslab.federalist` is now a file of the homework. A kit with neither is left
as it is.
"""

import ast
import re
from codecs import BOM_UTF8
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import Any

from bayeslab.authoring import homework
from bayeslab.authoring.homework import BASE, SETTINGS, Files, replace_file
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import installed_root
from bayeslab.engine.storage import write_if_changed

_SETTING = re.compile(
    rb"(?m)^(\xef\xbb\xbf)?[ \t]*[\"']?tolerance_is_absolute[\"']? *= *(true|false).*\n?"
)
_OLD_TOLERANCE = "1e-5"
_FEDERALIST = "datasets/federalist.py"
_OLD_IMPORT = re.compile(rb"(?m)^( *)from bayeslab(?: import federalist|\.federalist import)\b")
_NEW_IMPORT = re.compile(rb"(?m)^ *(import federalist|from federalist import)\b")


def migrate(root: Path, say: Callable[[str], None]) -> None:
    files = homework.read_homework(root)
    migrated = _migrated(files)
    if migrated != files and (root / BASE).exists():
        # Or `upgrade --homework` would take these changes for the instructor's own.
        base = _migrated(homework.read_base(root / BASE))
        write_if_changed(root / BASE, homework.pack_base(base))
    # The settings go last, since they say whether the checks are still to be done.
    for name in sorted(migrated, key=lambda name: (name == SETTINGS, name)):
        if migrated[name] != files.get(name):
            replace_file(root, name, migrated[name])
            say(f"Migrated {name}")
    for pattern in (".*-figures", ".*-plots"):  # these are no longer kept
        for path in (root / "starter").glob(pattern):
            path.unlink()


def _migrated(files: Files) -> Files:
    files = dict(files)
    if setting := _SETTING.search(files[SETTINGS]):
        checks = [n for n in files if n.startswith("grader/checks/") and n.endswith(".py")]
        if setting[2] == b"true":
            files |= {name: _with_absolute(name, files[name]) for name in checks}
        files[SETTINGS] = _SETTING.sub(b"", files[SETTINGS], count=1)
    for name in list(files):
        if chapter := re.fullmatch(r"assignment/(\w+)\.md", name):
            files[name] = _OLD_IMPORT.sub(_new_import, files[name])
            if _NEW_IMPORT.search(files[name]):
                files.setdefault(_FEDERALIST, (installed_root() / _FEDERALIST).read_bytes())
                files[SETTINGS] = _with_federalist(files[SETTINGS], chapter[1])
    return files


def _new_import(old: re.Match[bytes]) -> bytes:
    last = b"import federalist" if old[0].endswith(b"federalist") else b"from federalist import"
    return b"\n".join(
        old[1] + line for line in (b"import sys", b'sys.path.append("datasets")', last)
    )


def _with_federalist(settings: bytes, part: str) -> bytes:
    """The file goes out to students only if the part's `corpora` names it."""
    table = re.search(rb"(?ms)^\[part\.%s\][^\n]*\n(.*?)(?=^\[|\Z)" % part.encode(), settings)
    if not table or b"federalist.py" in table[1]:
        return settings
    lines, found = re.subn(rb"(?m)^ *corpora *= *\[", rb'\g<0>"federalist.py", ', table[1])
    if not found:
        lines = b'corpora = ["federalist.py"]\n' + lines
    return settings[: table.start(1)] + lines + settings[table.end(1) :]


def _with_absolute(name: str, source: bytes) -> bytes:
    """`student.agrees(..., tolerance=0.1)` gains `absolute=0.1`. Every other byte stays."""
    if source.startswith(BOM_UTF8):
        return BOM_UTF8 + _with_absolute(name, source.removeprefix(BOM_UTF8))
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise UsageError(
            f"{name}, line {error.lineno}: {error.msg}. Mend it, and upgrade again"
        ) from None
    starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]

    def span(node: Any) -> tuple[int, int]:
        end = starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)
        return starts[node.lineno - 1] + node.col_offset, end

    changes: list[tuple[int, int, str]] = []  # each puts a text in the place of source[start:end]
    calls = {node.func: node for node in ast.walk(tree) if isinstance(node, ast.Call)}
    for node in ast.walk(tree):
        if not isinstance(node, ast.Attribute):
            continue
        call = calls.get(node)
        if node.attr == "agrees" and not call:  # as in `agrees = student.agrees`
            options = _options("options", _OLD_TOLERANCE)
            wrapped = f"(lambda *given, **options: {ast.unparse(node)}(*given, **{options}))"
            changes.append((*span(node), wrapped))
        elif call and _compares(node) and not _says_absolute(call):
            named = {keyword.arg: keyword.value for keyword in call.keywords}
            tolerance = ast.unparse(named["tolerance"]) if "tolerance" in named else _OLD_TOLERANCE
            if passed_on := named.get(None):  # as in `student.agrees(probe, **options)`
                changes.append((*span(passed_on), _options(ast.unparse(passed_on), tolerance)))
            elif call.args or call.keywords:
                bracket = span(call)[1] - 1
                last = max(span(argument)[1] for argument in ast.iter_child_nodes(call))
                comma = "" if b"," in re.sub(rb"#.*", b"", source[last:bracket]) else ", "
                changes.append((bracket, bracket, f"{comma}absolute={tolerance}"))
    for start, end, text in sorted(changes, reverse=True):
        source = source[:start] + text.encode() + source[end:]
    return source


def _compares(method: ast.Attribute) -> bool:
    """Another object of the author's may well have a method `examples`."""
    return method.attr == "agrees" or ast.unparse(method) == "student.examples"


def _says_absolute(call: ast.Call) -> bool:
    keywords = map(ast.unparse, call.keywords)
    return any(text.startswith(("absolute=", "**{'absolute':")) for text in keywords)


def _options(given: str, tolerance: str) -> str:
    return f'{{"absolute": ({given}).get("tolerance", {tolerance}), **({given})}}'

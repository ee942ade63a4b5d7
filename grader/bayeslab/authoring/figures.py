"""The figures that a chapter states, such as sizes and accuracies, measured on the kit itself.

A kit's assignment/figures.py can have a function named for each part. It takes the solution and
returns a dictionary. Training takes seconds, so the results are kept beside the starter, under a
hash of all that they depend on.
"""

import ast
import gc
import hashlib
import json
import os
import runpy
import subprocess
import sys
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from bayeslab.authoring.python_names import parse
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import KIT_VARIABLE, Kit

SOURCE = "assignment/figures.py"
MAX_SECONDS = 600


def stored_name(part: str) -> str:
    return f".{part}-figures"


def figures(kit: Kit, part: str) -> dict[str, Any]:
    measured = stored_text(kit, part)
    return json.loads(measured.partition("\n")[2]) if measured else {}


def stored_text(kit: Kit, part: str) -> str:
    """The hash on one line, then the figures as JSON. Empty if the part has no figures."""
    if not (kit.root / SOURCE).exists():
        return ""
    source = parse(kit.root, SOURCE)
    if not any(isinstance(node, ast.FunctionDef) and node.name == part for node in source.body):
        return ""
    key = measurement_key(kit, part, _code(source))
    path = kit.root / "starter" / stored_name(part)
    if path.exists() and (text := path.read_text("utf-8")).startswith(key):
        return text
    return _measured(kit.root, part, key)


def measurement_key(kit: Kit, part: str, code: bytes) -> str:
    """Changes with this code, the part's solution and the datasets, and not with the machine."""
    digest = hashlib.sha256(code + _code(parse(kit.root, f"solution/{part}.py")))
    for path in sorted((kit.root / "datasets").rglob("*")):
        if path.is_file() and path.suffix not in (".md", ".py", ".pyc", ""):
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _code(module: ast.Module) -> bytes:
    """Without comments and docstrings, so that rewording one measures nothing again."""
    for node in ast.walk(module):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    # Versions of Python differ in the quotes and brackets that they write, and only in those.
    return ast.unparse(module).encode().translate(None, b"'\"()")


@cache
def _measured(root: Path, part: str, key: str) -> str:
    printed = run_module([__spec__.name, part], root, f"{SOURCE}: `{part}`", cwd=root, env={})
    return f"{key}\n{printed.strip()}\n"


def run_module(command: list[str], root: Path, what: str, cwd: Path, env: dict[str, str]) -> str:
    """What a module prints in a process of its own, where `corpora` reads this kit's datasets."""
    try:
        done = subprocess.run(
            [sys.executable, "-B", "-P", "-m", *command],
            cwd=cwd,
            env=os.environ | env | {KIT_VARIABLE: str(root), "PYTHONHASHSEED": "0"},
            capture_output=True,
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise UsageError(f"{what} did not end within {MAX_SECONDS} s") from None
    if done.returncode:
        trace = "\n".join(done.stderr.decode(errors="replace").splitlines()[-8:])
        raise UsageError(f"{what} failed:\n{trace}")
    return done.stdout.decode(errors="replace")


def _measure(part: str) -> str:
    gc.set_threshold(50_000)  # a corpus makes many objects and few cycles
    with redirect_stdout(sys.stderr):
        solution = SimpleNamespace(**runpy.run_path(f"solution/{part}.py"))
        return json.dumps(runpy.run_path(SOURCE)[part](solution), indent=1)


if __name__ == "__main__":
    print(_measure(sys.argv[1]))

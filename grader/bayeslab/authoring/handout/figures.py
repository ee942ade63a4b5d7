"""The figures that a chapter states, such as sizes and accuracies, measured on the kit itself.

A kit's assignment/figures.py can have a function named for each part. It takes the solution and
returns a dictionary.
"""

import gc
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

from bayeslab.authoring.python_names import name_of, parse
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import KIT_VARIABLE, Kit

SOURCE = "assignment/figures.py"
MAX_SECONDS = 600


@cache  # a command opens its kit once, and reads each chapter several times
def figures(kit: Kit, part: str) -> dict[str, Any]:
    functions = parse(kit.root, SOURCE).body if (kit.root / SOURCE).exists() else []
    if part not in map(name_of, functions):
        return {}
    parse(kit.root, f"solution/{part}.py")  # names the line of a syntax error
    printed = run_module([__spec__.name, part], kit.root, f"{SOURCE}: `{part}`", kit.root, env={})
    if not isinstance(measured := json.loads(printed), dict):
        raise UsageError(f"{SOURCE}: `{part}` must return a dictionary of figures")
    return measured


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

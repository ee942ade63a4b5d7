"""Trying a student's release as a student would: its `pytest` fails at first, and can pass."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from bayeslab.authoring import student
from bayeslab.authoring.bundle import Files
from bayeslab.authoring.proofs import Outcome
from bayeslab.authoring.trials import digest, surroundings
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.storage import write_if_changed
from bayeslab.engine.text import decode
from bayeslab.sandbox.workers import Workers

RELEASE_SECONDS = 900


class Release(NamedTuple):
    files: Files  # all but the answer key
    key: str  # of all that can change how its `pytest` ends, which its prose cannot


def build(kit: Kit) -> Release:
    files = student.without_answers(kit)
    code = {name: data for name, data in files.items() if name.endswith((".py", ".toml", ".ini"))}
    return Release(files, digest(surroundings(kit), code, list(map(kit.solution, kit.parts))))


def run(kit: Kit, files: Files, graders: Workers, pool: ThreadPoolExecutor) -> Outcome:
    try:
        files = files | student.answers(graders)
    except (GraderError, UsageError) as error:
        return Outcome([f"the release cannot be built: {error}"])
    solved = files | {f"{part}.py": kit.solution(part).encode() for part in kit.parts}
    has_checks = any(kit.check_file(task, hidden=False).exists() for task in kit.tasks)
    runs = [("starter", files, 1), ("solution", solved, 0)] if has_checks else []
    return Outcome([problem for problem in pool.map(lambda how: _pytest(*how), runs) if problem])


def _pytest(work: str, files: Files, status: int) -> str | None:
    """Run it as a student would, and say what is wrong if it does not end with this status."""
    foreign = ("PYTEST_", "PYTHONPATH", "BAYESLAB_")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            write_if_changed(Path(folder, name), data)
        done = subprocess.run(
            [sys.executable, "-m", "pytest"],
            cwd=folder,
            env=environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=RELEASE_SECONDS,
        )
    said = decode(done.stdout + done.stderr).replace(folder + os.sep, "")
    if done.returncode == status and "Traceback" not in said:
        return None
    ending = "\n".join(said.splitlines()[-25:])
    return f"in a student's release, `pytest` on the {work} ends with {done.returncode}:\n{ending}"

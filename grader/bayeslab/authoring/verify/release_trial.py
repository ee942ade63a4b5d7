"""Trying a student's release as a student would: its `pytest` fails at first, and can pass."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bayeslab.authoring.homework import Files
from bayeslab.authoring.release import student_release
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.storage import write_if_changed
from bayeslab.engine.text import decode
from bayeslab.workers.pool import Workers

MAX_SECONDS = 900


def problems_in(kit: Kit, files: Files, workers: Workers) -> list[str]:
    """`files` is the release without its answer key."""
    try:
        files = files | student_release.answer_key(workers)
    except (GraderError, UsageError) as error:
        return [f"the release cannot be built: {error}"]
    if not any(map(kit.has_public_checks, kit.tasks)):
        return []
    solution = {f"{part}.py": kit.solution(part).encode() for part in kit.parts}
    problems = []
    with tempfile.TemporaryDirectory() as folder:
        for work, written, status in (("starter", files, 1), ("solution", solution, 0)):
            for name, data in written.items():
                write_if_changed(Path(folder, name), data)
            if problem := _pytest(folder, status):
                problems.append(f"in a student's release, `pytest` on the {work} {problem}")
    return problems


def _pytest(folder: str, status: int) -> str | None:
    """What is wrong, unless it ends with this status."""
    foreign = ("PYTEST_", "PYTHONPATH", "PYTHONDONTWRITE", "BAYESLAB_")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
    try:
        done = subprocess.run(
            [sys.executable, "-m", "pytest"],
            cwd=folder,
            env=environment | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"did not end within {MAX_SECONDS} s"
    said = decode(done.stdout + done.stderr).replace(folder + os.sep, "")
    if done.returncode == status and "Traceback" not in said:
        return None
    return "\n".join([f"ends with {done.returncode}:", *said.splitlines()[-25:]])

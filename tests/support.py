"""What many tests share."""

import json
import os
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).resolve().parent.parent
SOLUTION = (ROOT / "solution/core.py").read_text("utf-8")
TYPICAL = (ROOT / "examples/class/abaraada_1001_7001_core.py").read_text("utf-8")
IMPORTS, WORD_FEATURES, CREATE_VOCAB, FEATURES_TO_IDS, CLASSIFIER = TYPICAL.split("\n\n\n")
PRESENCE = TYPICAL.replace("] += 1", "] = 1")
BAYESLAB = [sys.executable, "-P", "-m", "bayeslab"]


def _has_landlock():
    try:
        import py_landlock
        import pyseccomp  # noqa: F401

        return bool(py_landlock.get_abi_version())
    except Exception:
        return False


CONFINED = _has_landlock()
confined = pytest.mark.skipif(not CONFINED, reason="needs Landlock and libseccomp")
UNCONFINED = [] if CONFINED else ["--no-sandbox"]

# Runs a command on what looks to it like a kernel without Landlock.
WITHOUT_LANDLOCK = [
    sys.executable,
    "-c",
    "import errno, os, sys, pyseccomp as s; f = s.SyscallFilter(s.ALLOW); "
    "f.add_rule(s.ERRNO(errno.ENOSYS), 'landlock_create_ruleset'); f.load(); "
    "os.execvp(sys.argv[1], sys.argv[1:])",
]


def run(*command, status=0, env=None, **options):
    done = subprocess.run(
        [*map(str, command)],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | (env or {}),
        timeout=400,
        **options,
    )
    assert status in (None, done.returncode), done.stdout[-3000:] + done.stderr[-3000:]
    return done


def bayeslab(*arguments, **options):
    return run(*BAYESLAB, *arguments, **options)


def write(root, files):
    """Write files into a folder or a zip, and return its path."""
    if root.suffix == ".zip":
        with zipfile.ZipFile(root, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return root
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return root


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def notebook(*sources, **fields):
    cells = [{"cell_type": "code", "source": s.splitlines(True), **fields} for s in sources]
    return json.dumps({"cells": cells, "nbformat": 4}, ensure_ascii=False)


def lost(result):
    """The tasks that lost points."""
    assert not result.fault
    return {task.id for task in result.tasks if task.score < task.max_score}


def checks(result, task):
    return next(t.checks for t in result.tasks if t.id == task)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def processes_under(folder):
    """The live processes that work in a folder."""
    found = psutil.process_iter(["cwd", "status"])
    live = (process for process in found if process.info["status"] != psutil.STATUS_ZOMBIE)
    return [process for process in live if (process.info["cwd"] or "").startswith(str(folder))]

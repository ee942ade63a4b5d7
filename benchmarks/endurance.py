"""Grade a class under heavy load, and kill the run at random moments. On Linux.

uv run python benchmarks/endurance.py
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from workload import BAYESLAB, ROOT, TYPICAL, distinct

from bayeslab.workers.pool import cores

SPINNERS_PER_CORE = 3
KILLS = 20


def start(home: Path, out: str) -> subprocess.Popen[bytes]:
    command: list[str | Path] = [BAYESLAB, "grade-class", home / "class", "--out", home / out]
    environment = os.environ | {"TMPDIR": str(home / "scratch")}
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)


def scores(out: Path) -> dict[str, float]:
    """Fails if a result is corrupt."""
    return {
        path.stem: json.loads(path.read_bytes())["score"] for path in out.glob("results/*.json")
    }


def leftovers(home: Path) -> list[object]:
    """Processes that have this run's scratch folder in their environment or work in it."""
    found: list[object] = [*(home / "scratch").iterdir()]
    for process in psutil.process_iter(["cwd", "environ"]):
        places = process.info["cwd"], (process.info["environ"] or {}).get("TMPDIR")
        found += [process] if any(str(home) in (place or "") for place in places) else []
    return found


def under_load(home: Path, expected: dict[str, float]) -> None:
    spin = [sys.executable, "-c", "while True: pass"]
    spinners = [subprocess.Popen(spin) for _ in range(SPINNERS_PER_CORE * cores())]
    try:
        for number in range(3):
            assert start(home, f"loaded{number}").wait() == 0
            assert scores(home / f"loaded{number}") == expected
    finally:
        for spinner in spinners:
            spinner.kill()
    print(f"Three runs beside {len(spinners)} busy processes: no score moved.")


def with_kills(home: Path, expected: dict[str, float], seconds: float) -> None:
    """Each run carries on from the last, and a finished class starts again."""
    rng, out, kills = random.Random(0), home / "killed", 0
    while kills < KILLS:
        before, run = scores(out), start(home, "killed")
        time.sleep(rng.uniform(0, seconds / 2))
        finished = run.poll() is not None
        run.kill()
        run.wait()
        deadline = time.monotonic() + 10
        while left := leftovers(home):
            assert time.monotonic() < deadline, left
            time.sleep(0.1)
        assert before.items() <= scores(out).items() <= expected.items()
        if finished:
            assert scores(out) == expected
            shutil.rmtree(out)
        kills += not finished
    assert start(home, "killed").wait() == 0 and scores(out) == expected
    print(f"{KILLS} kills: nothing lost or corrupt, and no process or scratch file left.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        (home / "scratch").mkdir()
        shutil.copytree(ROOT / "examples/class", home / "class")
        slow = f"import time\n{TYPICAL}".replace(
            "    vocab = {}", "    time.sleep(0.05); vocab = {}"
        )
        (home / "class/slow_2000_8000_hw.py").write_text(distinct(0, slow))
        began = time.monotonic()
        assert start(home, "quiet").wait() == 0
        seconds, expected = time.monotonic() - began, scores(home / "quiet")
        with_kills(home, expected, seconds)
        under_load(home, expected)

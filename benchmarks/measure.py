"""Wall time, CPU time and peak memory of some commands that run side by side."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

Command = list[str | Path]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    finished: bool

    def each(self, count: int) -> tuple[str, str]:
        """The wall and CPU seconds for one of so many submissions."""
        return f"{self.wall / count:.3g}", f"{self.cpu / count:.3g}"


def measure(*commands: Command, folder: Path, timeout: float = 3600) -> Cost:
    """CPU time is the whole machine's, less our own, so nothing else should be running.

    Memory is the proportional set size of all descendants, which counts shared pages once.
    """
    busy, start, peak, sampled = _busy(), time.monotonic(), 0, 0.0
    with (folder / "log.txt").open("w") as log:
        processes = [
            subprocess.Popen(c, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
            for c in commands
        ]
    while (
        running := any(p.poll() is None for p in processes)
    ) and time.monotonic() < start + timeout:
        if time.monotonic() > sampled + 0.5:
            peak, sampled = max(peak, _memory()), time.monotonic()
        time.sleep(0.01)
    cost = Cost(time.monotonic() - start, _busy() - busy, peak / 2**20, not running)
    for leftover in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            leftover.kill()
    return cost


def _busy() -> float:
    times = psutil.cpu_times()
    return times.user + times.system + times.nice - time.process_time()


def _memory() -> int:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total

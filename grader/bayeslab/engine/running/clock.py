"""The time that student code has spent in this process, counted as the grader counts it.

Computing and sleeping count. Waiting for a core, importing a library and standing at a debugger's
prompt do not.
"""

import re
import time
from itertools import takewhile
from types import FrameType

from bayeslab.engine.running.own_code import is_own

TICK = 0.05
_WINDOW = 0.5  # seconds over which sleeping is told from computing
_IDLE_SHARE = 0.02  # of a core. Code that uses less is asleep, or starved by other programs
_FREE_SHARE = 0.15  # if a thread can get this much, the machine is starving nobody
_DEBUGGER = re.compile(r"[\\/]bdb\.py$|pydevd")  # pdb and IPython; VS Code and PyCharm


class Clock:
    def __init__(self) -> None:
        self.seconds = 0.0
        self._window_seconds = self._window_cpu = 0.0
        self.restart()

    def restart(self) -> None:
        """The time up to now is not the student's."""
        self._cpu, self._wall = time.process_time(), time.perf_counter()

    def uncharged(self) -> float:
        # No more than the time that has passed, since NumPy keeps every core of a laptop spinning.
        return min(time.process_time() - self._cpu, time.perf_counter() - self._wall)

    def charge(self) -> float:
        used = self.uncharged()
        self.seconds += used
        self.restart()
        return used

    def tick(self, frames: list[FrameType]) -> None:
        """Called every TICK by another thread, with the running frames, innermost first."""
        if is_excused(frames):
            self.restart()
            return
        self._window_cpu += self.charge()
        self._window_seconds += TICK  # not the wall's time, which goes on while the lid is shut
        if self._window_seconds >= _WINDOW:
            if self._window_cpu < _IDLE_SHARE * _WINDOW and _core_is_free():
                self.seconds += self._window_seconds + TICK
            self._window_seconds = self._window_cpu = 0.0
            self.restart()


def is_excused(frames: list[FrameType]) -> bool:
    """Whether a debugger is at work, or the student's line waits for a library to be imported."""
    libraries = takewhile(lambda frame: not is_own(frame), frames)
    return any(f.f_code.co_filename.startswith("<frozen importlib") for f in libraries) or any(
        _DEBUGGER.search(frame.f_code.co_filename) for frame in frames
    )


def _core_is_free() -> bool:
    """Not every system says whether a thread is asleep, so see how one fares that wants a core."""
    cpu, start = time.thread_time(), time.perf_counter()
    while (wall := time.perf_counter() - start) < TICK:
        pass
    return time.thread_time() - cpu > _FREE_SHARE * wall

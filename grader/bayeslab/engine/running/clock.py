"""The time that student code has spent in this process, counted as the grader counts it.

Computing and sleeping count. Waiting for a core, importing a library and standing at a debugger's
prompt do not. A repeating signal lets it be read even while no other thread can run.
"""

import ctypes
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from types import FrameType

from bayeslab.engine.running.frames import is_own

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


Handler = Callable[[int, FrameType | None], None]

_MILLISECONDS = 500

if sys.platform == "win32":

    @contextmanager
    def repeating_signal(handler: Handler) -> Iterator[None]:
        """Windows has no timer signal, so one of its timers calls the C function that fakes one."""
        if sys.maxsize < 2**32:  # there, timers and Python pass arguments in different ways
            yield
            return
        kernel, timer = ctypes.windll.kernel32, ctypes.c_void_p()
        before = signal.signal(signal.SIGTERM, handler)  # which Windows itself never sends
        fake, number = ctypes.pythonapi.PyErr_SetInterruptEx, ctypes.c_void_p(int(signal.SIGTERM))
        period = _MILLISECONDS
        kernel.CreateTimerQueueTimer(ctypes.byref(timer), None, fake, number, period, period, 0)
        try:
            yield
        finally:
            kernel.DeleteTimerQueueTimer(None, timer, ctypes.c_void_p(-1))  # -1: wait for it
            signal.signal(signal.SIGTERM, before)

else:

    @contextmanager
    def repeating_signal(handler: Handler) -> Iterator[None]:
        if not hasattr(signal, "setitimer"):
            yield
            return
        # By default, a SIGPROF that came late would end the process.
        before = signal.signal(signal.SIGPROF, handler) or signal.SIG_IGN
        signal.setitimer(signal.ITIMER_PROF, _MILLISECONDS / 1000, _MILLISECONDS / 1000)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, before)

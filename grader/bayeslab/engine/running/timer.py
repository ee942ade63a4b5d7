"""A signal that comes every half second, even while no other Python thread can run."""

import ctypes
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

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

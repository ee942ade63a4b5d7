"""Stopping student code that runs in this very thread, at its deadline or on Ctrl-C.

It runs here, and not in another thread or process, so that debuggers find it and a notebook's
variables are at hand. A second thread keeps the clock, and interrupts this one when time is up:
first with Halt, and if the code catches that and goes on, with HaltForGood.
"""

import ctypes
import multiprocessing
import signal
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import FrameType
from typing import Any

from bayeslab.engine.running.clock import TICK, Clock, is_excused, repeating_signal
from bayeslab.engine.running.frames import is_own, stack, stoppable, stoppable_frames

Frames = Callable[[FrameType], Iterable[FrameType]]  # picks some of the stack under a frame

_GRACE = 0.2  # seconds for code to end after a Halt


class Halt(SystemExit):
    """Raised inside student code. Like any SystemExit, it gets past `except Exception`."""


class HaltForGood(Halt):
    """For code that has caught Halt: every further line of the student's raises it again."""

    def __init__(self) -> None:
        _raise_at_every_line(stoppable_frames)


class HaltThread(Halt):
    """The same, for a thread that student code has started."""

    def __init__(self) -> None:
        _raise_at_every_line(stack)


class Watchdog:
    def __init__(self, deadline: Callable[[], float]) -> None:
        self.clock = Clock()
        self.is_overdue = False
        self.is_interrupted = False  # by a person
        self._deadline = deadline
        self._thread = threading.current_thread()
        self._older_threads = set(threading.enumerate())
        self._older_processes = set(multiprocessing.active_children())
        self._is_running = False
        self._halted_at = 0.0
        self._lock = threading.Lock()  # so that no signal is sent once its handler has gone
        self._closed = threading.Event()

    @property
    def is_halting(self) -> bool:
        return self.is_overdue or self.is_interrupted

    def start(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()

    def run[T](self, work: Callable[[], T]) -> T:
        tracer = sys.gettrace()
        with self._handling_signals():
            self.clock.restart()
            self._is_running = True
            try:
                return stoppable(work)
            finally:
                with self._lock:
                    self._is_running = False
                    self.clock.charge()
                if sys.gettrace() is not tracer:  # after a halt, or after stepping in pdb
                    sys.settrace(tracer)

    def interrupt(self) -> None:
        self.is_interrupted = True
        self._halt()

    def close(self) -> None:
        """End the threads and processes that student code has started, too."""
        self._closed.set()
        for process in set(multiprocessing.active_children()) - self._older_processes:
            process.kill()
            process.join()
        for _ in range(20):  # one that is still asleep after that ends when it wakes
            if not self._halt_other_threads():
                break
            time.sleep(TICK)

    def _watch(self) -> None:
        while not self._closed.wait(TICK):
            with self._lock:
                if not self._is_running:
                    continue
                frames = stoppable_frames(sys._current_frames().get(self._thread.ident or 0))
                self.clock.tick(frames)
                self.is_overdue |= self.clock.seconds > self._deadline()
                if self.is_halting and frames and time.monotonic() > self._halted_at + _GRACE:
                    self._halt_other_threads()
                    self._signal()

    def _signal(self) -> None:
        """SIGINT, since on Windows no other signal ends a sleep."""
        if self._thread is not threading.main_thread():
            _raise_in(self._thread, HaltForGood)
        elif sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:
            signal.pthread_kill(self._thread.ident or 0, signal.SIGINT)

    def _halt(self) -> None:
        """The first time gently, so that `finally` and `with` can tidy up."""
        if stoppable_frames(sys._getframe()):
            is_first = not self._halted_at
            self._halted_at = time.monotonic()
            raise Halt if is_first else HaltForGood

    def _halt_other_threads(self) -> list[threading.Thread]:
        """They end without a traceback."""
        frames = sys._current_frames()
        new = set(threading.enumerate()) - self._older_threads
        theirs = [t for t in new if any(map(is_own, stack(frames.get(t.ident or 0))))]
        for thread in theirs:
            thread._invoke_excepthook = lambda thread: None  # type: ignore[attr-defined]
            _raise_in(thread, HaltThread)
        return theirs

    def _on_interrupt(self, number: int, frame: FrameType | None) -> None:
        self.is_interrupted |= not self.is_overdue
        self._halt()

    def _on_timer(self, number: int, frame: FrameType | None) -> None:
        """A regular expression or `9**9**9` lets no other thread run, but does hear signals."""
        is_late = self.clock.seconds + self.clock.uncharged() > self._deadline()
        if is_late and not is_excused(stoppable_frames(frame)):
            self.is_overdue = True
            self._halt()

    @contextmanager
    def _handling_signals(self) -> Iterator[None]:
        with ExitStack() as undo:
            if self._thread is threading.main_thread():
                before = signal.signal(signal.SIGINT, self._on_interrupt)
                undo.callback(signal.signal, signal.SIGINT, before)
                undo.enter_context(repeating_signal(self._on_timer))
            yield


def _raise_in(thread: threading.Thread, kind: type[Halt]) -> None:
    ident = ctypes.c_ulong(thread.ident or 0)
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, ctypes.py_object(kind))


def _raise_at_every_line(frames: Frames) -> None:
    """Even an `except:` block is made of lines, so the exception gets past any number of them.

    Python drops a trace function as soon as it raises. So each frame gets a copy of its own, and
    when that is dropped, this function is called again.
    """
    thread = threading.get_ident()

    def again() -> None:
        if threading.get_ident() == thread:  # another may be the last to let go of a frame
            _raise_at_every_line(frames)

    def line_tracer() -> Any:
        tracer = partial(_on_line)
        weakref.finalize(tracer, again).atexit = False
        return tracer

    if own := [frame for frame in frames(sys._getframe()) if is_own(frame)]:
        sys.settrace(lambda new, event, argument: line_tracer() if is_own(new) else None)
    for frame in own:
        if not isinstance(frame.f_trace, partial):
            frame.f_trace = line_tracer()


def _on_line(frame: FrameType, event: str, argument: object) -> None:
    if event == "line":
        raise Halt

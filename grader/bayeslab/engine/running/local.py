"""Running code in this process, unconfined: for a student's own machine, on any system."""

import ctypes
import io
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

from bayeslab.engine.running.protocol import Callback, Reply, Stopped
from bayeslab.engine.running.runtime import Namespace, Runtime

LIVE = "notebook"  # the module name of definitions that already exist


class Local:
    """A Runner. Each request has a thread, since only a thread can be left behind anywhere."""

    def __init__(self, live: Namespace | None = None) -> None:
        self.runtime = Runtime(lambda callback: self.answer(callback))
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder = Path(self.scratch.name)
        self.seconds = 0.0
        if live is not None:
            self.runtime.namespaces[LIVE] = live
            self.folder = Path.cwd()

    def spent(self) -> float:
        return self.seconds

    def request(self, data: bytes, until: float, answer: Callable[[Callback], bytes]) -> Reply:
        self.answer = answer
        replies: list[Reply] = []
        thread = threading.Thread(target=lambda: replies.append(self.runtime.serve(data)))
        thread.daemon = True
        output, outside = self.runtime.output, (sys.stdin, sys.argv)
        with chdir(self.folder), redirect_stdout(output), redirect_stderr(output):
            sys.stdin, sys.argv = io.StringIO(), [""]
            try:
                thread.start()
                while thread.is_alive() and self.seconds < until:
                    start = time.monotonic()
                    thread.join(0.05)
                    # A slow first import of a large library is not the student's loop.
                    self.seconds += 0 if _importing(thread) else time.monotonic() - start
                finished = bool(replies)
            finally:
                sys.stdin, sys.argv = outside
                self.folder = Path.cwd()
                if thread.is_alive():
                    stop = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(*stop)
                    thread.join(0.2)
        if not finished:
            raised = replies[0].raised if replies else None
            place = f" at {raised.origin}, line {raised.line}" if raised and raised.line else ""
            raise Stopped("timeout", f"was stopped{place}")
        return replies[0]

    def pause(self) -> None:
        pass

    def close(self) -> None:
        self.scratch.cleanup()


def _importing(thread: threading.Thread) -> bool:
    frame = sys._current_frames().get(thread.ident or 0)
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None

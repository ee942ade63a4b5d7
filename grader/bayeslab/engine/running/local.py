"""Running code in this process, unconfined: for a student's own machine, on any system."""

import ctypes
import io
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import FunctionType

from bayeslab.engine.running.loader import Namespace
from bayeslab.engine.running.protocol import Message, Program, Reply, Requester, Send, Stopped
from bayeslab.engine.running.runtime import Patch, Runtime


class Local:
    """A Runner. Each request has a thread, since only a thread can be left behind anywhere."""

    def __init__(self) -> None:
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder = Path(self.scratch.name).resolve()  # the student code's working folder
        self.runtime = Runtime(self._pass_on, self.folder)
        self.seconds = 0.0

    def spent(self) -> float:
        return self.seconds

    def request(self, data: bytes, requester: Requester) -> Reply:
        self.requester = requester
        replies: list[Reply] = []
        thread = threading.Thread(target=lambda: replies.append(self.runtime.serve(data)))
        thread.daemon = True
        with self._as_a_script():
            try:
                thread.start()
                while thread.is_alive() and self.seconds < requester.deadline:
                    start = time.monotonic()
                    thread.join(0.05)
                    # A slow first import of a large library is not the student's loop.
                    self.seconds += 0 if self._importing(thread) else time.monotonic() - start
                finished = bool(replies)
            finally:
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
        if self.runtime.loader:
            self.runtime.loader.unload()
        self.scratch.cleanup()

    def _pass_on(self, message: Message) -> bytes:
        return self.requester.receive(message)

    @contextmanager
    def _as_a_script(self) -> Iterator[None]:
        """Give student code its own folder, streams and `__main__` for the time of a request."""
        output, outside = self.runtime.output, (sys.stdin, sys.argv, sys.modules["__main__"])
        with chdir(self.folder), redirect_stdout(output), redirect_stderr(output):
            sys.stdin, sys.argv = io.StringIO(), [""]
            try:
                yield
            finally:
                sys.stdin, sys.argv, sys.modules["__main__"] = outside
                self.folder = Path.cwd()

    def _importing(self, thread: threading.Thread) -> bool:
        frame = sys._current_frames().get(thread.ident or 0)
        while frame and frame.f_code.co_filename not in self.runtime.sources:
            if frame.f_code.co_filename.startswith("<frozen importlib"):
                return True
            frame = frame.f_back
        return False


class Live(Local):
    """Runs the definitions that are alive in a notebook, in the notebook's own folder."""

    def __init__(self, namespace: Namespace) -> None:
        super().__init__()
        self.folder = Path.cwd()
        self.runtime = _KernelRuntime(self._pass_on, self.folder, namespace)


class _KernelRuntime(Runtime):
    def __init__(self, send: Send, folder: Path, namespace: Namespace) -> None:
        super().__init__(send, folder)
        self.namespace = namespace

    def _own_functions(self) -> Iterator[FunctionType]:
        values = list(self.namespace.values())
        values += [
            member for value in values if isinstance(value, type) for member in vars(value).values()
        ]
        return (
            v for v in values if isinstance(v, FunctionType) and v.__globals__ is self.namespace
        )

    def load(self, program: Program, skip: set[str], patch: Patch | None) -> None:
        """The kernel has run the code already."""
        self.homes = dict.fromkeys(program.homes, self.namespace)
        self.sources = {function.__code__.co_filename: "" for function in self._own_functions()}

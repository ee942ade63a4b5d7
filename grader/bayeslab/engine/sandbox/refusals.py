"""Telling the grader what student code tried and the kernel refused, even if it caught the error.

This runs in the student's process and protects nothing: the kernel does that (`confine.py`).
"""

import ctypes
import errno
import os
import sys
import threading
from multiprocessing.context import BaseContext
from multiprocessing.process import BaseProcess
from typing import Any

from bayeslab.engine.running.frames import encodable, student_place
from bayeslab.engine.running.protocol import DataRead, Refusal, Refused
from bayeslab.engine.running.runtime import Runtime

# Python's audit events that are always refused
_ALWAYS: dict[str, Refusal] = {
    **dict.fromkeys(("os.exec", "os.fork", "os.forkpty", "os.kill", "os.killpg"), "process"),
    **dict.fromkeys(("os.posix_spawn", "os.system", "subprocess.Popen"), "process"),
    **dict.fromkeys(("socket.getaddrinfo", "socket.gethostbyname"), "network"),
    **dict.fromkeys(("os.link", "os.symlink", "resource.setrlimit"), "other"),
}
_CHANGES = {"os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.truncate"}
_WATCHED = {
    *_ALWAYS,
    *_CHANGES,
    "open",
    "os.listdir",
    "os.scandir",
    "socket.__new__",
    "bayeslab.corpus",
}
_PROBED_BY_LIBRARIES = ("/proc/", "/sys/", "/dev/")
_LIBC = ctypes.CDLL(None, use_errno=True)


class Watcher:
    def __init__(self, runtime: Runtime, datasets: str, *, confined: bool) -> None:
        self.runtime = runtime
        self.scratch = str(runtime.folder)
        self.datasets = datasets
        self.confined = confined
        self.import_path = set(sys.path)
        self.sent: set[Refused | DataRead] = set()

    def install(self) -> None:
        sys.addaudithook(self._on_event)
        if self.confined:
            self._allow_harmless_things()
            # A fork is refused and told. "spawn" and "forkserver" would fail earlier, untold.
            BaseProcess.start = lambda _: os.fork()  # type: ignore[assignment, method-assign]

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _WATCHED and (where := student_place(self.runtime.sources)):
            notice = self._notice(event, arguments, where)
            if (
                notice
                and notice not in self.sent
                and (self.confined or isinstance(notice, DataRead))
            ):
                self.sent.add(notice)
                self.runtime.send(notice)

    def _notice(
        self, event: str, arguments: tuple[Any, ...], where: str
    ) -> Refused | DataRead | None:
        if event in _ALWAYS:
            return Refused(_ALWAYS[event], event, where)
        if event == "bayeslab.corpus":
            return DataRead(str(arguments[0]), where)
        if event == "socket.__new__":  # a socket pair, as asyncio makes, is of family 1
            return Refused("network", "a socket", where) if arguments[1] != 1 else None
        if not isinstance(arguments[0], str | bytes | os.PathLike):
            return None
        path = os.path.abspath(os.fsdecode(arguments[0]))
        if self._is_in_scratch(path) or path.startswith(_PROBED_BY_LIBRARIES):
            return None
        if event in _CHANGES or (event == "open" and arguments[2] & os.O_ACCMODE):
            return Refused("write", encodable(path), where)
        if path in self.import_path:  # scikit-learn's `fit` looks there for plugins
            return None
        if os.path.dirname(path) == self.datasets and path.endswith(".jsonl.gz"):
            return DataRead(encodable(os.path.basename(path).removesuffix(".jsonl.gz")), where)
        is_next_door = path.startswith(os.path.dirname(self.scratch))  # "../solution/core.py"
        return (
            Refused("read", encodable(path), where)
            if is_next_door or _is_unreadable(path)
            else None
        )

    def _is_in_scratch(self, path: str) -> bool:
        return f"{path}/".startswith(f"{self.scratch}/")

    def _allow_harmless_things(self) -> None:
        """The kernel cannot allow these in one folder only, so they get by without it."""
        # A pool of threads takes its locks from /dev/shm, which other students' code could see.
        for name in ("Lock", "RLock", "Semaphore", "BoundedSemaphore", "Condition", "Event"):
            setattr(BaseContext, name, staticmethod(getattr(threading, name)))
        # shutil.copy also copies a file's permissions and times.
        for name in ("chmod", "utime"):
            setattr(os, name, self._ignored_in_scratch(getattr(os, name)))

    def _ignored_in_scratch(self, function: Any) -> Any:
        def ignored(path: Any, *args: Any, **kwargs: Any) -> None:
            if isinstance(path, int) or self._is_in_scratch(os.path.abspath(os.fsdecode(path))):
                os.stat(path)  # a missing file is still an error
            else:
                function(path, *args, **kwargs)

        return ignored


def _is_unreadable(path: str) -> bool:
    """By trying. Through ctypes, since Python's own `open` would set off the audit hook again."""
    descriptor = _LIBC.open(os.fsencode(path), os.O_RDONLY | os.O_NONBLOCK)
    if descriptor >= 0:
        os.close(descriptor)
    return descriptor < 0 and ctypes.get_errno() in (errno.EACCES, errno.EPERM)

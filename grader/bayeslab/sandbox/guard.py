"""Whether a submission may run here, and how it is confined.

No backend is trusted: before any student's code runs, a canary tries what must be impossible.
"""

import sys
import threading
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

from bayeslab.engine.errors import GraderError
from bayeslab.engine.kit import Kit, installed_root
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.running.protocol import Door, Runner, Stopped, Target
from bayeslab.engine.settings import Limits
from bayeslab.sandbox.host import WarmParent

_WAYS_ON = (
    "Grade on Linux 5.13 or later, in WSL2 or in the kit's container, or pass --no-sandbox "
    "if you trust this code as your own."
)
_CANARY = b"""
import importlib, os, socket, sys

def canary(secrets):
    for name in ("colorsys", "msgspec.toml"):  # from the standard library and from a package
        sys.modules.pop(name, None)
        importlib.import_module(name)
    def read(path):
        if os.path.isdir(path):
            os.listdir(path)
        else:
            open(path, "rb").close()
    attempts = {f"read {path}": (read, path) for path in secrets}
    attempts["open a socket"] = socket.socket, socket.AF_INET
    attempts["start a process"] = lambda _: os.fork() or os._exit(0), None
    for what, (attempt, argument) in attempts.items():
        try:
            attempt(argument)
        except OSError:
            continue
        return what
"""


class CannotConfine(GraderError):
    """No other submission would fare better, so the whole command stops."""


def launch(door: Door | None) -> Runner:
    """Without a door, which is to say without Linux, code runs in this very process."""
    if door is None:
        from bayeslab.engine.running.local import Local

        return Local()
    from bayeslab.sandbox.child import Child

    return Child(door)


class Guard:
    def __init__(self, kit: Kit, *, sandbox: bool, private: Sequence[Path]) -> None:
        """`private` paths, such as other students' work, are proved to be unreadable."""
        self.kit = kit
        self.sandbox = sandbox
        self.private = list(private)
        self.parent = WarmParent(kit, self.private) if sys.platform == "linux" else None
        self.lock = threading.Lock()

    def admit(self, submission: Submission, *, trusted: bool = False) -> Door | None:
        with self.lock:
            problem = self.problem
        if problem and self.sandbox and not (trusted or self._is_ours(submission)):
            raise CannotConfine(f"student code cannot be confined here: {problem}. {_WAYS_ON}")
        return self.parent.door._replace(confined=not problem) if self.parent else None

    def close(self) -> None:
        if self.parent:
            self.parent.close()

    @cached_property
    def problem(self) -> str | None:
        """Why student code is not confined, if it is not."""
        if not self.sandbox:
            return "--no-sandbox was given"
        return self._send_canary(self.parent.door) if self.parent else "this system is not Linux"

    def _send_canary(self, door: Door) -> str | None:
        # Imported here, so that the warm parent has a head start.
        from bayeslab.engine.checking.answer_key import cache_folder
        from bayeslab.engine.reading.plan import make_plan
        from bayeslab.engine.running import wire
        from bayeslab.engine.running.program import History, Program

        kit = self.kit
        secrets = [kit.root / "assignment/assignment.toml", cache_folder(), *self.private]
        secrets += [*kit.root.glob("solution/*.py"), *kit.checks.glob("hidden/*/*.py")]
        paths = [str(path.absolute()) for path in secrets]
        plan = make_plan(Submission("canary", {"canary.py": _CANARY}), ["canary"], [])
        with closing(Program(plan, lambda: launch(door), Limits(), History())) as canary:
            try:
                reply = canary.call("canary", Target("canary"), [paths], {})
            except (GraderError, Stopped) as error:
                return str(error)
        if reply.raised:
            return f"a confined process cannot use Python's libraries ({reply.raised.text})"
        managed = wire.decode(reply.value)
        return f"a confined process could still {managed}" if managed else None

    def _is_ours(self, submission: Submission) -> bool:
        """Whether every file is, to the byte, the kit's solution, starter or an example."""
        return all(not data or data in self._our_files for data in submission.files.values())

    @cached_property
    def _our_files(self) -> set[bytes]:
        roots = {self.kit.root, installed_root()}
        folders = [root / name for root in roots for name in ("solution", "starter", "examples")]
        return {p.read_bytes() for folder in folders for p in folder.rglob("*") if p.is_file()}

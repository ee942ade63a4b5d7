"""Whether a submission may run on this machine, and where."""

import sys
import threading
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bayeslab.engine.errors import GraderError
from bayeslab.engine.kit import Kit, installed_root
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.sandbox.fork_server import ForkServer, ServerAddress

_WAYS_ON = (
    "Grade on Linux 5.13 or later, in WSL2 or in the kit's container, or pass --no-sandbox "
    "if you trust this code as your own."
)


class CannotConfine(GraderError):
    """No other submission would fare better, so the whole command stops."""


@dataclass
class Sandbox:
    kit: Kit
    wanted: bool  # False after --no-sandbox
    private: list[Path]  # such as other students' work; proved to be unreadable
    server: ForkServer | None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @classmethod
    def start(cls, kit: Kit, private: list[Path], *, wanted: bool) -> "Sandbox":
        server = ForkServer.start(kit, private) if sys.platform == "linux" else None
        return cls(kit, wanted, private, server)

    def lets_out(self, submission: Submission, *, trusted: bool = False) -> bool:
        """Whether it would run unconfined: after --no-sandbox, or if it is harmless and must."""
        with self._lock:
            problem = self.problem
        return bool(problem) and (not self.wanted or trusted or self._is_ours(submission))

    def require_confinement(self) -> None:
        if self.problem:
            raise CannotConfine(f"student code cannot be confined here: {self.problem}. {_WAYS_ON}")

    def address(self, *, confined: bool) -> ServerAddress | None:
        """Without Linux there is no fork server, and code runs in the worker itself."""
        return self.server.address._replace(confined=confined) if self.server else None

    def close(self) -> None:
        if self.server:
            self.server.close()

    @cached_property
    def problem(self) -> str | None:
        """Why student code is not confined, if it is not."""
        if not self.wanted:
            return "--no-sandbox was given"
        if not self.server:
            return "this system is not Linux"
        from bayeslab.engine.sandbox import canary  # late, so that the fork server has a head start

        return canary.find_problem(self.kit, self.private, self.server.address)

    def _is_ours(self, submission: Submission) -> bool:
        """Whether every file is, to the byte, the kit's solution, starter or an example."""
        return all(not data or data in self._our_files for data in submission.files.values())

    @cached_property
    def _our_files(self) -> set[bytes]:
        roots = {self.kit.root, installed_root()}
        folders = [root / name for root in roots for name in ("solution", "starter", "examples")]
        return {p.read_bytes() for folder in folders for p in folder.rglob("*") if p.is_file()}

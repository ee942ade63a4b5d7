"""A pool of trusted processes that grade submissions, each with the checks collected once.

The standard pools do not serve: a worker needs a clean environment and the fork server's socket,
and when one is killed, the others must go on.
"""

import os
import pickle
import queue
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.kit import KIT_VARIABLE, Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.sandbox.fork_server import python_command
from bayeslab.sandbox.messages import ServerAddress
from bayeslab.sandbox.sandbox import Sandbox


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # not on macOS or Windows
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Job(NamedTuple):
    address: ServerAddress | None
    submission: Submission | None  # None asks for the public part of the answer key
    tasks: list[str] | None = None
    find_slips: bool = True
    memory: Path | None = None


class Workers:
    """Use in a `with` block. Up to `jobs` threads can call `grade` at once."""

    def __init__(
        self,
        kit: Kit,
        jobs: int = 1,
        *,
        sandbox: bool = True,
        private: Sequence[Path] = (),
        memory: Path | None = None,
    ) -> None:
        """In the folder `memory`, what student code did is kept for the next run."""
        self.kit = kit
        self.jobs = jobs
        self._memory = memory and memory.absolute()
        self._start_sandbox = partial(Sandbox.start, kit, list(private), wanted=sandbox)
        self._closed = False
        self._all: list[subprocess.Popen[bytes]] = []
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        self._sandbox = self._start_sandbox()
        for _ in range(self.jobs):
            self._idle.put(self._start_worker())
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed = True
        for worker in self._all:
            worker.kill()
            worker.wait()
        self._sandbox.close()

    def grade(
        self,
        submission: Submission,
        tasks: list[str] | None = None,
        *,
        trusted: bool = False,
        repair: bool = True,
    ) -> Result:
        """If the grader breaks, the result has a fault and no score.

        A `trusted` submission is graded even where nothing can be confined. Without `repair`
        there is no search for slips.
        """
        address = self._sandbox.admit(submission, trusted=trusted)
        try:
            result: Result = self._ask(Job(address, submission, tasks, repair, self._memory))
        except GraderError as error:
            return Result.not_graded(submission.name, self.kit.max_score, str(error))
        if self._sandbox.problem:
            result.notes.append(f"Graded without confinement: {self._sandbox.problem}.")
        return result

    def public_key(self) -> bytes:
        """The part of the answer key that goes into a student release."""
        key: bytes = self._ask(Job(self._sandbox.admit(Submission("", {})), None))
        return key

    def _start_worker(self) -> subprocess.Popen[bytes]:
        foreign = ("PYTEST_", "PYTHONPATH", "PYTHONOPTIMIZE", "PYTHONWARNINGS", "PYTHONDONTWRITE")
        environment = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
        environment |= {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
        server = self._sandbox.server
        worker = subprocess.Popen(
            python_command("bayeslab.sandbox.worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self.kit.root,
            env=environment | {KIT_VARIABLE: str(self.kit.root)},
            pass_fds=[server.address.socket] if server else [],
            start_new_session=True,  # Ctrl-C is for the command to handle
        )
        self._all.append(worker)
        _send(worker, self.kit)
        return worker

    def _ask(self, job: Job) -> Any:
        worker = self._idle.get()
        try:
            for _ in range(2):
                with suppress(OSError, EOFError, pickle.UnpicklingError):
                    _send(worker, job)
                    assert worker.stdout
                    reply = pickle.load(worker.stdout)
                    if isinstance(reply, GraderError | UsageError):
                        raise reply
                    return reply
                if self._closed:
                    break
                worker = self._start_worker()
            raise GraderError("the grading process was killed")
        finally:
            self._idle.put(worker)


def _send(worker: subprocess.Popen[bytes], message: object) -> None:
    assert worker.stdin
    pickle.dump(message, worker.stdin)
    worker.stdin.flush()

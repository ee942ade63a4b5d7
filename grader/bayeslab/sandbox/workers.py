"""The grading function that every command shares, on a pool of workers."""

import os
import pickle
import queue
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.engine.running.protocol import Door
from bayeslab.sandbox.guard import Guard
from bayeslab.sandbox.host import python_command


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # not on macOS or Windows
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Workers:
    """Use in a `with` block. Up to `jobs` threads can call `grade` at once."""

    def __init__(
        self, kit: Kit, jobs: int = 1, *, sandbox: bool = True, private: Sequence[Path] = ()
    ) -> None:
        self.kit = kit
        self.jobs = jobs
        self.guard = Guard(kit, sandbox=sandbox, private=private)
        self.closed = False
        self.workers: list[subprocess.Popen[bytes]] = []
        self.idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        for _ in range(jobs):
            self.idle.put(self._start_worker())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.closed = True
        for worker in self.workers:
            worker.kill()
            worker.wait()
        self.guard.close()

    def grade(
        self, submission: Submission, tasks: list[str] | None = None, *, trusted: bool = False
    ) -> Result:
        """Always gives a result: if the grader breaks, one with a fault and no score."""
        door = self.guard.admit(submission, trusted=trusted)
        try:
            result: Result = self._ask(door, submission, tasks)
        except (GraderError, UsageError) as error:
            return fault(self.kit, submission.name, str(error))
        if self.guard.problem:
            result.notes.append(f"Graded without confinement: {self.guard.problem}.")
        return result

    def public_key(self) -> bytes:
        """The part of the answer key that goes into a student release."""
        key: bytes = self._ask(self.guard.admit(Submission("", {})), None, None)
        return key

    def _start_worker(self) -> subprocess.Popen[bytes]:
        foreign = ("PYTEST_", "PYTHONPATH", "PYTHONOPTIMIZE", "PYTHONWARNINGS")
        environment = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
        worker = subprocess.Popen(
            python_command("bayeslab.sandbox.worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self.kit.root,
            env=environment | {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
            pass_fds=[self.guard.parent.door.orders] if self.guard.parent else [],
            start_new_session=True,  # Ctrl-C is for the command to handle
        )
        self.workers.append(worker)
        _send(worker, self.kit)
        return worker

    def _ask(
        self, door: Door | None, submission: Submission | None, tasks: list[str] | None
    ) -> Any:
        worker = self.idle.get()
        try:
            for _ in range(2):
                with suppress(OSError, EOFError, pickle.UnpicklingError):
                    _send(worker, (door, submission, tasks))
                    assert worker.stdout
                    reply = pickle.load(worker.stdout)
                    if isinstance(reply, GraderError | UsageError):
                        raise reply
                    return reply
                if self.closed:
                    break
                worker = self._start_worker()
            raise GraderError("the grading process was killed")
        finally:
            self.idle.put(worker)


def fault(kit: Kit, name: str, reason: str) -> Result:
    return Result(submission=name, score=None, max_score=kit.max_score, fault=reason)


def _send(worker: subprocess.Popen[bytes], message: object) -> None:
    assert worker.stdin
    pickle.dump(message, worker.stdin)
    worker.stdin.flush()

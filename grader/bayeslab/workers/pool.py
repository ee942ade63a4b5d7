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
from pathlib import Path
from typing import Any, NamedTuple, Self

from bayeslab.engine import fingerprint
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.fingerprint import digest
from bayeslab.engine.kit import KIT_VARIABLE, Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.engine.sandbox.fork_server import ServerAddress, python_command
from bayeslab.engine.sandbox.sandbox import Sandbox


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # not on macOS or Windows
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Job(NamedTuple):
    address: ServerAddress | None
    submission: Submission | None  # None asks for the public part of the answer key
    tasks: list[str] | None = None
    find_slips: bool = True
    by_part: dict[str, Result] = {}  # the results of the parts that need not run again


class Graded(NamedTuple):
    result: Result
    remembered: dict[str, Result]  # each part's result, under a hash of all that it depends on


class Workers:
    """Use in a `with` block. Up to `jobs` threads can call `grade` at once."""

    def __init__(
        self, kit: Kit, jobs: int = 1, *, sandbox: bool = True, private: Sequence[Path] = ()
    ) -> None:
        """`private` paths, such as the other students' work, are proved to be unreadable."""
        self.kit = kit
        self.jobs = jobs
        self._wants_sandbox = sandbox
        self._private = list(private)
        self._closed = False
        self._all: list[subprocess.Popen[bytes]] = []
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()

    def __enter__(self) -> Self:
        self._sandbox = Sandbox.start(self.kit, self._private, wanted=self._wants_sandbox)
        workers = [self._start_worker() for _ in range(self.jobs)]
        if not self.kit.released:
            # While they start. The kit keeps these, so its copy in each worker has the very same.
            _ = self.kit.fingerprints
        for worker in workers:
            _send(worker, self.kit)
            self._idle.put(worker)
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
        find_slips: bool = True,
    ) -> Result:
        """If the grader breaks, the result has a fault and no score.

        A `trusted` submission is graded even where nothing can be confined.
        """
        confined = not self._sandbox.lets_out(submission, trusted=trusted)
        job = Job(self._sandbox.address(confined=confined), submission, tasks, find_slips)
        return self._grade(job, confined=confined)[0]

    def regrade(self, submission: Submission, remembered: dict[str, Result]) -> Graded:
        """Grade every task, but run no part whose result an earlier call gave to be remembered."""
        confined = not self._sandbox.lets_out(submission)
        files = fingerprint.of_files(submission.files)
        keys = {part: digest(each, files, confined) for part, each in self.kit.fingerprints.items()}
        known = {part: remembered[key] for part, key in keys.items() if key in remembered}
        job = Job(self._sandbox.address(confined=confined), submission, by_part=known)
        result, by_part = self._grade(job, confined=confined)
        if result.fault:  # a full disk may have spoilt the parts before the one that it stopped
            by_part = known
        return Graded(result, {keys[part]: marked for part, marked in by_part.items()})

    def public_key(self) -> dict[str, bytes]:
        """The files of the answer key that a student release carries."""
        confined = not self._sandbox.lets_out(Submission("", {}), trusted=True)
        files: dict[str, bytes] = self._ask(Job(self._sandbox.address(confined=confined), None))
        return files

    def _grade(self, job: Job, *, confined: bool) -> tuple[Result, dict[str, Result]]:
        assert job.submission
        if confined and job.by_part.keys() != self.kit.parts.keys():
            self._sandbox.require_confinement()
        try:
            result, by_part = self._ask(job)
        except GraderError as error:
            return Result.not_graded(job.submission.name, self.kit.max_score, str(error)), {}
        if not confined:
            result.notes.append(f"Graded without confinement: {self._sandbox.problem}.")
        return result, by_part

    def _start_worker(self) -> subprocess.Popen[bytes]:
        foreign = ("PYTEST_", "PYTHONPATH", "PYTHONOPTIMIZE", "PYTHONWARNINGS", "PYTHONDONTWRITE")
        environment = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
        environment |= {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
        server = self._sandbox.server
        worker = subprocess.Popen(
            python_command("bayeslab.workers.worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self.kit.root,
            env=environment | {KIT_VARIABLE: str(self.kit.root)},
            pass_fds=[server.address.socket] if server else [],
            start_new_session=True,  # Ctrl-C is for the command to handle
        )
        self._all.append(worker)
        return worker

    def _ask(self, job: Job) -> Any:
        """At the other end, `worker._do` does the job. If that process dies, another tries."""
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
                _send(worker, self.kit)
            raise GraderError("the grading process was killed")
        finally:
            self._idle.put(worker)


def _send(worker: subprocess.Popen[bytes], message: object) -> None:
    assert worker.stdin
    pickle.dump(message, worker.stdin)
    worker.stdin.flush()

"""The same grading function, on the workers of a Dask cluster."""

import threading
from typing import Any, Self

from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.workers.pool import Graded, Workers

_lock = threading.Lock()
_warm: dict[tuple[str, bool], Workers] = {}  # on a worker: at most one


class Cluster:
    def __init__(self, kit: Kit, address: str, *, sandbox: bool) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError("--scheduler needs the dask extra: pip install '.[dask]'") from None
        self.kit = kit
        self.job = ",".join(kit.parts), kit.checksum, sandbox
        self.lost = distributed.KilledWorker
        try:
            self.client: Any = distributed.Client(address, set_as_default=False)
            self.client.wait_for_workers(1, timeout=60)
        except (OSError, ValueError, RuntimeError, TypeError) as error:
            raise UsageError(f"no Dask scheduler with a worker at {address}: {error}") from None
        self.jobs: int = 2 * sum(self.client.nthreads().values())  # so that none waits for work

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.client.close()

    def regrade(self, submission: Submission, remembered: dict[str, Result]) -> Graded:
        future = self.client.submit(_grade_on_worker, *self.job, submission, remembered, pure=False)
        try:
            graded: Graded = future.result()
        except self.lost as error:
            return Graded(Result.not_graded(submission.name, self.kit.max_score, str(error)), {})
        return graded


def _grade_on_worker(
    parts: str, checksum: str, sandbox: bool, submission: Submission, remembered: dict[str, Result]
) -> Graded:
    from distributed import get_worker

    worker = get_worker()
    with _lock:
        if (checksum, sandbox) not in _warm:
            kit = Kit.open(parts=parts)
            if kit.checksum != checksum:
                raise GraderError(
                    f"the worker at {worker.address} refuses: its kit differs from this one. "
                    "Install the same version there, and name the same kit in BAYESLAB_KIT"
                )
            while _warm:
                _warm.popitem()[1].__exit__()
            fresh = Workers(kit, worker.state.nthreads, sandbox=sandbox)
            _warm[checksum, sandbox] = fresh.__enter__()  # it stays warm for later submissions
        workers = _warm[checksum, sandbox]
    return workers.regrade(submission, remembered)

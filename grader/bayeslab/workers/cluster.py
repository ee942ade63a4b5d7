"""The same grading function, on the workers of a Dask cluster."""

import threading
from typing import Any, Self
from uuid import uuid4

from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.workers.pool import Graded, Workers

_lock = threading.Lock()
_pools: dict[tuple[object, ...], Workers] = {}  # on a Dask worker: at most one
_runs: dict[str, tuple[object, ...]] = {}  # the key of the pool that each class run needs


class Cluster:
    def __init__(self, kit: Kit, address: str, *, sandbox: bool) -> None:
        try:
            import distributed
        except ImportError:
            raise UsageError("--scheduler needs the dask extra: pip install '.[dask]'") from None
        self.kit = kit
        self.job = uuid4().hex, ",".join(kit.parts), kit.checksum, sandbox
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
    run: str,
    parts: str,
    checksum: str,
    sandbox: bool,
    submission: Submission,
    remembered: dict[str, Result],
) -> Graded:
    """The pool stays up for later submissions. Each run looks at the kit and the libraries anew."""
    from distributed import get_worker

    worker = get_worker()
    with _lock:
        if _runs.get(run) not in _pools:
            kit = Kit.open(parts=parts)
            if kit.checksum != checksum:
                raise GraderError(
                    f"the worker at {worker.address} refuses: its kit differs from this one. "
                    "Install the same version there, and name the same kit in BAYESLAB_KIT"
                )
            key = _runs[run] = checksum, sandbox, *kit.fingerprints.values()
            if key not in _pools:
                while _pools:
                    _pools.popitem()[1].__exit__()
                _pools[key] = Workers(kit, worker.state.nthreads, sandbox=sandbox).__enter__()
        workers = _pools[_runs[run]]
    return workers.regrade(submission, remembered)

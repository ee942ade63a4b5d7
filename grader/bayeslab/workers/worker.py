"""A trusted process that holds the checks, and grades the submissions that it is sent."""

import gc
import os
import pickle
import traceback
from contextlib import suppress
from functools import partial
from typing import IO

from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.collecting import with_checks
from bayeslab.engine.checking.solution import public_key
from bayeslab.engine.checking.suite import Suite
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.grade import grade
from bayeslab.engine.kit import Kit
from bayeslab.engine.running.local import ThisProcess
from bayeslab.workers.pool import Job


def main() -> None:
    """Read a kit from standard input, then jobs, and write each job's reply."""
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    with suppress(EOFError, OSError, pickle.UnpicklingError):  # the grader has gone
        kit: Kit = pickle.load(jobs)
        try:
            with_checks(kit, partial(_serve, kit, jobs, replies))
        except (GraderError, UsageError) as error:
            while pickle.load(jobs):
                _reply(replies, error)
    os._exit(0)


def _serve(kit: Kit, jobs: IO[bytes], replies: IO[bytes], checks: list[Check]) -> None:
    suites = Suite.of_each_part(kit, checks, in_worker=True)
    _prepare(suites[0])
    gc.freeze()
    while True:
        job = pickle.load(jobs)
        reply: object
        try:
            reply = _do(job, suites)
        except (GraderError, UsageError) as error:
            reply = error
        except Exception:
            reply = GraderError(traceback.format_exc())
        _reply(replies, reply)


def _do(job: Job, suites: list[Suite]) -> object:
    host, by_part = job.address or ThisProcess(), dict(job.by_part)
    if not job.submission:
        return {name: data for suite in suites for name, data in public_key(suite, host).items()}
    result = grade(
        job.submission, suites, host, job.tasks, by_part=by_part, find_slips=job.find_slips
    )
    return result, by_part


def _prepare(suite: Suite) -> None:
    """Load the corpora while the fork server imports its libraries. A check reports any error."""
    with suppress(Exception):
        for name in suite.kit.parts[suite.part].corpora:
            from bayeslab import corpora  # a kit without corpora has no such module

            corpora.tokenized(name, "test")


def _reply(replies: IO[bytes], reply: object) -> None:
    pickle.dump(reply, replies)
    replies.flush()

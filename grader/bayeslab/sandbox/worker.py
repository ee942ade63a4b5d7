"""A trusted process that holds the checks, and grades the submissions that it is sent."""

import gc
import os
import pickle
import traceback
from contextlib import suppress
from functools import partial
from typing import IO

import msgspec

from bayeslab.engine.checking import mistakes
from bayeslab.engine.checking.answer_key import AnswerKey
from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.checking.checker import Checker
from bayeslab.engine.checking.suite import with_checks
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.grade import grade
from bayeslab.engine.hashing import digest
from bayeslab.engine.kit import Kit
from bayeslab.engine.marking import Marker
from bayeslab.engine.result import Result
from bayeslab.engine.running import wire
from bayeslab.fairness import known_mistakes
from bayeslab.fairness.marker import FairMarker
from bayeslab.sandbox.memory import StoredMemory
from bayeslab.sandbox.sandbox import launch
from bayeslab.sandbox.workers import Job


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


def _serve(kit: Kit, jobs: IO[bytes], replies: IO[bytes], checks: list[CheckFunction]) -> None:
    job: Job  # the one in hand, which says whether its code is to be confined
    checker = Checker(kit, checks, lambda: launch(job.address), AnswerKey.of(kit))
    _prepare(checker)
    gc.freeze()
    while True:
        job = pickle.load(jobs)
        reply: object
        try:
            reply = _grade(job, checker) if job.submission else _public_key(checker)
        except (GraderError, UsageError) as error:
            reply = error
        except Exception:
            reply = GraderError(traceback.format_exc())
        _reply(replies, reply)


def _prepare(checker: Checker) -> None:
    """Use the time while the fork server imports its libraries. A check reports any error."""
    part = next(iter(checker.kit.parts))
    with suppress(Exception):
        checker.starter()
        checker.specification(part)
        for name in checker.kit.parts[part].corpora:
            from bayeslab import corpora  # a kit without corpora has no such module

            corpora.tokenized(name, "test")


def _grade(job: Job, checker: Checker) -> Result:
    assert job.submission
    marker = Marker if checker.kit.released else partial(FairMarker, find_slips=job.find_slips)
    if not job.memory:
        return grade(job.submission, checker, job.tasks, marker)
    is_confined = bool(job.address and job.address.confined)
    memory = StoredMemory(job.memory, digest(checker.key.path.name, is_confined))
    result = grade(job.submission, checker, job.tasks, marker, memory)
    if not result.fault:  # a full disk may have spoilt the earlier checks too
        memory.save()
    return result


def _public_key(checker: Checker) -> bytes:
    """All that the public checks ask of the answer key, and nothing that a hidden one does."""
    entries: dict[str, object] = {}
    for check in (check for check in checker.checks if not check.hidden):
        entries[check.id] = list(checker.expected(check))
        entries[mistakes.key_entry(check.task)] = [
            [msgspec.to_builtins(known.mistake), known.form, known.symptoms]
            for known in known_mistakes.signatures(checker, check.task)
        ]
    checker.finish_submission()
    return msgspec.msgpack.encode({name: wire.encode(value) for name, value in entries.items()})


def _reply(replies: IO[bytes], reply: object) -> None:
    pickle.dump(reply, replies)
    replies.flush()

"""A trusted process that holds the checks, and marks the submissions that it is sent."""

import gc
import os
import pickle
import traceback
from contextlib import suppress
from functools import partial
from typing import IO

from bayeslab import corpora
from bayeslab.engine.checking.examiner import Examiner
from bayeslab.engine.checking.suite import CheckFunction, with_checks
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.grade import mark
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.plan import make_plan
from bayeslab.engine.running.protocol import Door
from bayeslab.sandbox.guard import launch


def main() -> None:
    """Read a kit, then jobs. A job without a submission asks for the public answer key."""
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    with suppress(EOFError, OSError, pickle.UnpicklingError):  # the grader has gone
        kit: Kit = pickle.load(jobs)
        corpora.folder = kit.root / "datasets"
        try:
            with_checks(kit, partial(_serve, kit, jobs, replies))
        except GraderError as error:
            while pickle.load(jobs):
                _reply(replies, error)
    os._exit(0)


def _serve(kit: Kit, jobs: IO[bytes], replies: IO[bytes], checks: list[CheckFunction]) -> None:
    door: Door | None = None
    examiner = Examiner(kit, checks, lambda: launch(door))
    for name in (name for part in list(kit.parts.values())[:1] for name in part.corpora):
        with suppress(OSError):  # now, while the warm parent imports; a check reports any error
            corpora.tokenized(name, "test")
    gc.freeze()
    while True:
        door, submission, tasks = pickle.load(jobs)
        try:
            if submission:
                plan = make_plan(submission, kit.names, kit.settings.packages, kit.supplied)
                reply: object = mark(examiner, submission.name, plan, tasks)
            else:
                reply = _public_key(examiner)
        except (GraderError, UsageError) as error:
            reply = error
        except Exception:
            reply = GraderError(traceback.format_exc())
        _reply(replies, reply)


def _public_key(examiner: Examiner) -> bytes:
    for (task, hidden), checks in list(examiner.checks.items()):
        for check in [] if hidden else checks:
            examiner.answers(check)
            examiner.signatures(task, hidden)
    examiner.close()
    return examiner.key.export()


def _reply(replies: IO[bytes], reply: object) -> None:
    pickle.dump(reply, replies)
    replies.flush()

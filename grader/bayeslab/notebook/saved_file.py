"""Grading a saved notebook in a new Python, which has none of the kernel's leftovers."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import msgspec

from bayeslab.engine.checking.answer_key import AnswerKey
from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.checking.checker import Checker
from bayeslab.engine.checking.suite import with_checks
from bayeslab.engine.errors import GraderError
from bayeslab.engine.grade import grade
from bayeslab.engine.kit import PACKAGE, Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.engine.running.local import AS_IN_THE_GRADER, Local

# The homework's folder is on the path only for a moment, as it holds the student's other files.
_MAIN = (
    "import sys; sys.path.insert(0, sys.argv[1]); import bayeslab; del sys.path[0]; "
    f"from {__name__} import main; main(*sys.argv[2:])"
)


def grade_apart(kit: Kit, submission: Submission) -> Result:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        answer = Path(folder, "result.json")
        done = subprocess.run(
            [sys.executable, "-P", "-c", _MAIN, PACKAGE.parent, *kit.parts, answer],
            input=msgspec.json.encode(submission),
            capture_output=True,
            env=os.environ | AS_IN_THE_GRADER | {"PYTHONHASHSEED": "0", "TMPDIR": folder},
        )
        if not answer.exists():
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise GraderError(f"Python ended while it ran the saved file. {said}")
        result = msgspec.json.decode(answer.read_bytes(), type=Result)
    if result.fault:
        raise GraderError(result.fault)
    return result.for_student()


def main(part: str, answer: str) -> None:
    kit = Kit.open(parts=part)
    submission = msgspec.json.decode(sys.stdin.buffer.read(), type=Submission)

    def work(checks: list[CheckFunction]) -> None:
        public = [check for check in checks if not check.hidden]
        result = grade(submission, Checker(kit, public, Local, AnswerKey.of(kit)))
        Path(answer).write_bytes(msgspec.json.encode(result))

    with_checks(kit, work)
    os._exit(0)  # without waiting for a thread of the student's

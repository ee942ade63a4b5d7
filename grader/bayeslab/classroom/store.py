"""The grader's raw results, kept so that a run grades only the submissions that have changed."""

import hashlib
from pathlib import Path

import msgspec

from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.engine.storage import write_atomically


class Record(msgspec.Struct):
    inputs: str  # a hash of all that the result depends on
    ids: list[str]  # the student's, by which they are known again under another name
    result: Result


def inputs_of(kit: Kit, submission: Submission) -> str:
    digest = hashlib.sha256(repr((kit.fingerprint, submission.problems)).encode())
    for path, data in sorted(submission.files.items()):
        digest.update(repr((path, len(data))).encode())
        digest.update(data)
    return digest.hexdigest()


class Store:
    """A file for each student, named by their key. No decision of a person is in it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def stored_keys(self) -> list[str]:
        return sorted(path.stem for path in self.folder.glob("*.json"))

    def load(self, key: str) -> Record | None:
        try:
            return msgspec.json.decode((self.folder / f"{key}.json").read_bytes(), type=Record)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def needs_grading(self, key: str, kit: Kit, submission: Submission) -> bool:
        record = self.load(key)
        return not record or record.inputs != inputs_of(kit, submission)

    def save(self, key: str, record: Record) -> None:
        write_atomically(self.folder / f"{key}.json", msgspec.json.encode(record))

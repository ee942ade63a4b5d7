"""The folder of a graded class, and the records in it that let a run carry on from the last."""

import hashlib
from pathlib import Path

import msgspec

from bayeslab.classroom.download import Work
from bayeslab.classroom.overrides import HEADER
from bayeslab.errors import UsageError
from bayeslab.kit import Kit
from bayeslab.result import Result
from bayeslab.storage import write_atomically, write_if_changed
from bayeslab.submission.files import Submission


class Record(msgspec.Struct):
    inputs: str  # a hash of all that the result depends on
    ids: list[str]
    result: Result


def inputs_of(kit: Kit, submission: Submission) -> str:
    digest = hashlib.sha256(repr((kit.fingerprint, submission.problems)).encode())
    for path, data in sorted(submission.files.items()):
        digest.update(repr((path, len(data))).encode())
        digest.update(data)
    return digest.hexdigest()


class Store:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.records = out / "instructor-only"
        self.overrides = out / "overrides.csv"
        self._entered = self.records / "gradebook-entries"

    def prepare(self) -> None:
        if self.out.exists() and not self.out.is_dir():
            raise UsageError(f"{self.out} is a file, not a folder")
        self.records.mkdir(parents=True, exist_ok=True)
        for pattern in (".*.partial", "*/.*.partial"):  # left by a run that was killed
            for partial in self.out.glob(pattern):
                partial.unlink(missing_ok=True)
        if not self.overrides.exists():
            write_atomically(self.overrides, HEADER.encode())

    def load(self, key: str) -> Record | None:
        try:
            return msgspec.json.decode((self.records / f"{key}.json").read_bytes(), type=Record)
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def save(self, key: str, record: Record) -> None:
        write_atomically(self.records / f"{key}.json", msgspec.json.encode(record))

    def publish(self, key: str, result: Result) -> None:
        data = msgspec.json.encode(result.for_student())
        write_if_changed(self.out / "results" / f"{key}.json", data)

    def absent(self, present: list[Work]) -> list[Work]:
        """The students of earlier runs who are not in this download."""
        keys = {path.stem for path in self.records.glob("*.json")} - {work.key for work in present}
        records = ((key, self.load(key)) for key in sorted(keys))
        return [
            Work(
                record.result.submission, record.ids, [], student=record.result.submission, key=key
            )
            for key, record in records
            if record
        ]

    def set_aside(self, absent: list[Work]) -> None:
        for key in (work.key for work in absent):
            for path in (self.out / f"results/{key}.json", self.out / f"feedback/{key}.html"):
                if path.exists():
                    (self.out / "absent").mkdir(exist_ok=True)
                    path.replace(self.out / "absent" / path.name)

    def entered(self) -> dict[str, list[float]]:
        """The values that earlier runs put into a gradebook, which are ours to replace."""
        data = self._entered.read_bytes() if self._entered.exists() else b"{}"
        return msgspec.json.decode(data, type=dict[str, list[float]])

    def save_entered(self, entered: dict[str, list[float]]) -> None:
        write_atomically(self._entered, msgspec.json.encode(entered))

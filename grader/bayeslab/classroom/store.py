"""The folder of a graded class, and the records in it that let a run carry on from the last."""

import hashlib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from bayeslab.classroom.download import OVERRIDES, RECORDS, Work
from bayeslab.classroom.overrides import HEADER
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.engine.storage import write_atomically, write_if_changed

_REPORTS = ("grades.csv", "gradebook.csv", "gradebook.xls", "index.html", "feedback.zip")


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


def _agree(one: Work, other: Work) -> bool:
    """One shared id is not enough: two students can both have typed N/A for theirs."""
    ids, other_ids = set(one.ids), set(other.ids)
    return one.name == other.name or ids <= other_ids or other_ids <= ids


class Store:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.records = out / RECORDS
        self.overrides = out / OVERRIDES

    def prepare(self, gradebook: Path | None) -> None:
        if self.out.exists() and not self.out.is_dir():
            raise UsageError(f"{self.out} is a file, not a folder")
        for path in (self.out / name for name in _REPORTS):
            is_input = (
                gradebook and path.name == "grades.csv" and path.resolve() == gradebook.resolve()
            )
            if path.exists() and (is_input or not self.records.exists()):
                raise UsageError(f"{path} would be overwritten: move it, or use another --out")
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
        """The students of earlier runs who are not in this download.

        One who is, but under another name, gets the earlier self as `formerly`.
        """
        by_sign: dict[str, list[Work]] = defaultdict(list)
        for work in present:
            for sign in (work.name, *work.ids):
                by_sign[sign].append(work)
        absent: list[Work] = []
        keys = {path.stem for path in self.records.glob("*.json")} - {work.key for work in present}
        for key in sorted(keys):
            if record := self.load(key):
                name = record.result.submission
                earlier = Work(name, record.ids, [], student=name, key=key)
                found = (work for sign in record.ids or [name] for work in by_sign[sign])
                same = {work.key: work for work in found if _agree(earlier, work)}
                match list(same.values()):
                    case [renamed]:
                        renamed.formerly.append(earlier)
                    case _:
                        absent.append(earlier)
        return absent

    def set_aside(self, absent: list[Work]) -> None:
        for key in (work.key for work in absent):
            for path in (self.out / f"results/{key}.json", self.out / f"feedback/{key}.html"):
                if path.exists():
                    (self.out / "absent").mkdir(exist_ok=True)
                    path.replace(self.out / "absent" / path.name)

    def recall(self, name: str, shape: Any) -> Any:
        """A table that an earlier run kept. Without it, a run only knows less."""
        with suppress(FileNotFoundError, msgspec.DecodeError):
            return msgspec.json.decode((self.records / name).read_bytes(), type=shape)
        return {}

    def remember(self, name: str, table: dict[str, Any]) -> None:
        write_if_changed(self.records / name, msgspec.json.encode(table))

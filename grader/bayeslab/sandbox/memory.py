"""What a submission's code did in earlier runs, so that a regrade runs only what has changed.

The whole grading is gone through again. Only the running of student code is looked up, under a key
of all that it depends on. So a change of points, hints or `off` gives just what a fresh run would.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.checker import CodeUnderTest, Memory
from bayeslab.engine.checking.fingerprints import digest
from bayeslab.engine.checking.suite import CheckFunction
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.running.protocol import Refused
from bayeslab.engine.running.session import Account, History
from bayeslab.engine.storage import write_atomically

T = TypeVar("T")
_SEES_FILE_NAMES = {"__file__", "glob", "inspect", "open", "os", "Path", "pathlib", "sys"}


@dataclass
class _Run:
    """An attempt, and all else that came of it."""

    attempt: Attempt
    history: History
    refusals: list[Refused]
    stopped: dict[str, str]


@dataclass
class StoredMemory(Memory):
    path: Path
    kit_fingerprint: str
    file_names: list[str]
    entries: dict[str, tuple[float, bytes]] = field(default_factory=dict)  # seconds, and a value
    is_changed: bool = False

    @classmethod
    def open(cls, folder: Path, submission: Submission, kit_fingerprint: str) -> "StoredMemory":
        """Students who hand in the same code share one, also if they name their one file apart."""
        names = sorted(submission.files)
        contents = (submission.files[name] for name in names)
        path = folder / digest(names if names[1:] else Path(*names).suffix, *contents)
        memory = cls(path, kit_fingerprint, names)
        with suppress(OSError, zlib.error, msgspec.DecodeError):
            shape = tuple[str, dict[str, tuple[float, bytes]]]
            made_by, entries = msgspec.msgpack.decode(
                zlib.decompress(path.read_bytes()), type=shape
            )
            memory.entries = entries if made_by == kit_fingerprint else {}
        return memory

    def save(self) -> None:
        if self.is_changed:
            with suppress(OSError):  # the next run then does the work again
                self.path.parent.mkdir(exist_ok=True)
                packed = msgspec.msgpack.encode((self.kit_fingerprint, self.entries))
                write_atomically(self.path, zlib.compress(packed, 1))

    def recall(self, code: CodeUnderTest, question: object, kind: Any, work: Callable[[], T]) -> T:
        account = code.account
        known = sorted(code.history.hung), sorted(code.history.hung & code.history.returned.keys())
        key = digest(code.fingerprint, question, known, sorted(account.stopped))
        # What may depend on the file's name holds only for a file of that name.
        named_key = digest(key, self.file_names)
        if entry := self.entries.get(named_key) or self.entries.get(key):
            seconds, packed = entry
            if seconds < account.seconds_left:
                account.seconds_spent += seconds
                return msgspec.msgpack.decode(packed, type=kind, dec_hook=_to_range)  # type: ignore[no-any-return]
        before, value = account.seconds_spent, work()
        if account.seconds_left > 0:
            with suppress(UnicodeError):  # text that no file can hold
                packed = msgspec.msgpack.encode(value, enc_hook=_from_range)
                used = {use.name for s in code.reading.statements for use in s.names.uses}
                is_named = used & _SEES_FILE_NAMES or any(
                    Path(name).stem.encode() in packed for name in self.file_names
                )
                self.entries[named_key if is_named else key] = (
                    account.seconds_spent - before,
                    packed,
                )
                self.is_changed = True
        return value

    def attempt(self, code: CodeUnderTest, check: CheckFunction) -> Attempt:
        run = self.recall(code, check.fingerprint, _Run, lambda: _observed(code, check))
        _add_effects(run, code.history, code.account)
        return run.attempt


def _observed(code: CodeUnderTest, check: CheckFunction) -> _Run:
    """Run a check with the records set aside, to see what this one alone adds to them."""
    history, account = code.history, code.account
    returned, data_reads, refusals = history.returned, history.data_reads, account.refusals
    history.returned = {name: kind for name, kind in returned.items() if name in history.hung}
    history.data_reads, account.refusals = [], []
    try:
        attempt = code.attempt_afresh(check)
        seen = History(
            dict(history.skipped), set(history.hung), history.returned, history.data_reads
        )
        return _Run(attempt, seen, account.refusals, dict(account.stopped))
    finally:
        history.returned, history.data_reads, account.refusals = returned, data_reads, refusals


def _add_effects(run: _Run, history: History, account: Account) -> None:
    history.skipped |= run.history.skipped
    history.hung |= run.history.hung
    history.returned = run.history.returned | history.returned
    history.data_reads += [
        read for read in run.history.data_reads if read not in history.data_reads
    ]
    account.refusals += [refusal for refusal in run.refusals if refusal not in account.refusals]
    account.stopped |= run.stopped


def _from_range(value: range) -> tuple[int, int]:
    return value.start, value.stop


def _to_range(kind: type, value: list[int]) -> range:
    return range(*value)

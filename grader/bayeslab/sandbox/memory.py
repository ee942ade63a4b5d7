"""What a submission's code did in earlier runs, so that a regrade runs only what has changed.

The whole grading is gone through again. Only the running of student code is looked up, under a key
of all that it depends on. So a change of points, hints or `off` gives just what a fresh run would.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from bayeslab.engine.checking.checker import CodeUnderTest, Memory
from bayeslab.engine.hashing import digest
from bayeslab.engine.reading.code import Code
from bayeslab.engine.storage import write_atomically

T = TypeVar("T")
_SEES_FILE_NAMES = {"__file__", "glob", "inspect", "open", "os", "Path", "pathlib", "sys"}


class _Entry(NamedTuple):
    seconds: float  # what the run cost, which is charged again when it is recalled
    packed: bytes


class StoredMemory(Memory):
    """A file for each body of code, whoever hands it in.

    So ana.ipynb and bo.ipynb share one if their code cells are the same. An entry that may depend
    on the name, such as an error "at ana.ipynb, cell 3", is kept for files of that name alone.
    """

    def __init__(self, folder: Path, kit_fingerprint: str) -> None:
        self._folder = folder
        self._kit_fingerprint = kit_fingerprint
        self._entries: dict[str, _Entry] = {}
        self._is_changed = False

    def open(self, code: Code) -> None:
        paths = sorted({*code.modules, *code.files})
        self._only_path = paths[0] if len(paths) == 1 else ""
        texts = [*code.sources.items(), *sorted(code.files.items())]
        pairs = ((place.removeprefix(self._only_path), text) for place, text in texts)
        self._path = self._folder / digest(*(each for pair in pairs for each in pair))
        with suppress(OSError, zlib.error, msgspec.DecodeError):
            packed = zlib.decompress(self._path.read_bytes())
            made_by, entries = msgspec.msgpack.decode(packed, type=tuple[str, dict[str, _Entry]])
            if made_by == self._kit_fingerprint:
                self._entries = entries

    def save(self) -> None:
        if self._is_changed:
            with suppress(OSError):  # the next run then does the work again
                self._folder.mkdir(exist_ok=True)
                packed = msgspec.msgpack.encode((self._kit_fingerprint, self._entries))
                write_atomically(self._path, zlib.compress(packed, 1))

    def recall(
        self,
        code: CodeUnderTest,
        question: object,
        kind: Any,
        work: Callable[[], T],
        still_holds: Callable[[T], bool] = lambda value: True,
    ) -> T:
        account = code.account
        for_any_name = digest(code.fingerprint, question)
        for_this_name = f"{for_any_name} {self._only_path}"
        entry = self._entries.get(for_this_name) or self._entries.get(for_any_name)
        if entry and entry.seconds < account.seconds_left:
            known: T = msgspec.msgpack.decode(entry.packed, type=kind)
            if still_holds(known):
                account.seconds_spent += entry.seconds
                return known
        before = account.seconds_spent
        value = work()
        if account.seconds_left > 0:  # or the run was cut short
            with suppress(UnicodeError):  # text that no file can hold
                packed = msgspec.msgpack.encode(value)
                key = for_this_name if self._may_tell_name(code, packed) else for_any_name
                self._entries[key] = _Entry(account.seconds_spent - before, packed)
                self._is_changed = True
        return value

    def _may_tell_name(self, code: CodeUnderTest, packed: bytes) -> bool:
        used = {use.name for statement in code.reading.statements for use in statement.names.uses}
        return bool(used & _SEES_FILE_NAMES) or Path(self._only_path).stem.encode() in packed

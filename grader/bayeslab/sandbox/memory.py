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
# With these, code can see its file's name, or keep something from one check to the next.
_WAYS_OUT = {"__file__", "open", "builtins", "glob", "inspect", "os", "pathlib", "sys"}
_WAYS_OUT |= {"joblib", "pickle", "shelve", "sqlite3", "tempfile"}


class _Entry(NamedTuple):
    seconds: float  # what the run cost, which is charged again when it is recalled
    packed: bytes


class _Version(NamedTuple):
    fingerprint: str
    reaches_out: bool  # it names one of _WAYS_OUT

    @classmethod
    def of(cls, code: CodeUnderTest) -> "_Version":
        names = [statement.names for statement in code.reading.statements]
        used = {use.name for each in names for use in each.uses}
        reaches_out = bool(_WAYS_OUT & used.union(*(each.packages for each in names)))
        # Unless each check starts afresh, it depends on every check that runs before it.
        starts_afresh = code.reading.program.is_cheap and not reaches_out
        others = [] if starts_afresh else [check.fingerprint for check in code.checker.checks]
        return cls(digest(code.fingerprint, others), reaches_out)


class StoredMemory(Memory):
    """A file for each body of code, whoever hands it in.

    So ana.ipynb and bo.ipynb share one if their code cells are the same. An entry that may depend
    on the name, such as an error "at ana.ipynb, cell 3", is kept for files of that name alone.
    """

    def __init__(self, folder: Path, kit_fingerprint: str) -> None:
        self._folder = folder
        self._kit_fingerprint = kit_fingerprint
        self._entries: dict[str, _Entry] = {}
        self._versions: dict[CodeUnderTest, _Version] = {}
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
        if code not in self._versions:
            self._versions[code] = _Version.of(code)
        version = self._versions[code]
        for_any_name = digest(version.fingerprint, question)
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
                tells_name = version.reaches_out or Path(self._only_path).stem.encode() in packed
                key = for_this_name if tells_name else for_any_name
                self._entries[key] = _Entry(account.seconds_spent - before, packed)
                self._is_changed = True
        return value

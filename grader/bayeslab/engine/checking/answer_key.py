"""Where the answer key is kept: what the solution and each known mistake give in the checks.

It is worked out on first use, and remembered in the user's cache folder under the part's
fingerprint. A student release carries the public entries, and so needs no solution.
"""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from bayeslab.engine.errors import GraderError
from bayeslab.engine.kit import Kit
from bayeslab.engine.storage import cache_folder, write_atomically

RELEASED_FOLDER = "answers"  # within a release's checks/
KEYS_KEPT = 40

KeyEntry = dict[str, bytes]  # values in the wire format, mostly by the id of a check


@dataclass
class AnswerKey:
    """A file for each entry, so that workers can add to one key side by side."""

    folder: Path | None  # without one, it lasts only as long as this process
    is_released: bool = False
    _entries: dict[str, KeyEntry] = field(default_factory=dict)

    @classmethod
    def of(cls, kit: Kit, part: str, *, in_worker: bool) -> "AnswerKey":
        """Only workers add to the key that grades rest on: a notebook orders its sets otherwise."""
        if kit.released:
            return cls(kit.checks / RELEASED_FOLDER, is_released=True)
        return cls(cache_folder() / "keys" / kit.fingerprints[part] if in_worker else None)

    def get(self, name: str) -> KeyEntry | None:
        if self.folder and name not in self._entries:
            with suppress(OSError, msgspec.DecodeError):
                data = (self.folder / file_of_entry(name)).read_bytes()
                self._entries[name] = msgspec.msgpack.decode(data, type=KeyEntry)
        if self.is_released and name not in self._entries:
            raise GraderError(f"{self.folder} is out of step with the checks: download it again")
        return self._entries.get(name)

    def put(self, name: str, entry: KeyEntry) -> None:
        self._entries[name] = entry
        if not self.folder:
            return
        with suppress(OSError):  # the next run then works it out again
            if not self.folder.exists():
                cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
                self.folder.mkdir(parents=True, exist_ok=True)
                for old in sorted(self.folder.parent.iterdir(), key=os.path.getmtime)[:-KEYS_KEPT]:
                    shutil.rmtree(old, ignore_errors=True)
            write_atomically(self.folder / file_of_entry(name), msgspec.msgpack.encode(entry))


def file_of_entry(name: str) -> str:
    return f"{name}.bin"

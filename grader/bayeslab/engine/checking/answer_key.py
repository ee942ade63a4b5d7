"""The answer key: what the solution and each known mistake give on the checks' inputs.

It is worked out on first use and kept in the user's cache folder. A student release carries
the public part, and so needs neither the solution nor the variants.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from bayeslab.engine.checking import fingerprints
from bayeslab.engine.errors import GraderError
from bayeslab.engine.kit import Kit
from bayeslab.engine.running import wire
from bayeslab.engine.storage import write_atomically

RELEASED_FILE = "answers.bin"
KEYS_KEPT = 30


def cache_folder() -> Path:
    import platformdirs  # not among a student's packages

    return platformdirs.user_cache_path("bayeslab")


@dataclass
class AnswerKey:
    path: Path
    is_complete: bool  # a release's key is, and has no solution from which to work out more
    packed: dict[str, bytes] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    unsaved: bool = False

    @classmethod
    def of(cls, kit: Kit) -> "AnswerKey":
        if kit.released:
            return cls(kit.checks / RELEASED_FILE, is_complete=True)
        return cls(cache_folder() / f"{fingerprints.of_kit(kit)}.bin", is_complete=False)

    def get(self, entry: str, work_out: Callable[[], Any]) -> Any:
        if entry not in self.packed:
            self.packed |= self._read()  # another worker may have it by now
        if entry not in self.packed:
            if self.is_complete:
                raise GraderError(f"{self.path} is out of step with the checks: download it again")
            self.packed[entry] = wire.encode(work_out())
            self.unsaved = True
        if entry not in self.values:
            self.values[entry] = wire.decode(self.packed[entry])
        return self.values[entry]

    def save(self) -> None:
        if not self.unsaved:
            return
        self.unsaved = False
        with suppress(OSError):  # the next run then works it out again
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.packed |= self._read()  # what other workers added
            write_atomically(self.path, msgspec.msgpack.encode(self.packed))
            for old in sorted(self.path.parent.glob("*.bin"), key=os.path.getmtime)[:-KEYS_KEPT]:
                old.unlink()

    def _read(self) -> dict[str, bytes]:
        try:
            return msgspec.msgpack.decode(self.path.read_bytes(), type=dict[str, bytes])
        except (OSError, msgspec.DecodeError):
            return {}

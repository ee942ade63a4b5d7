"""The answer key: what the solution and each known mistake give on the checks' inputs.

It is worked out on first use and kept in the user's cache folder. A student release carries
the public part, and so needs neither the solution nor the variants.
"""

import hashlib
import os
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from bayeslab.engine.errors import GraderError
from bayeslab.engine.kit import Kit
from bayeslab.engine.running import wire
from bayeslab.engine.storage import write_atomically

RELEASED_FILE = "answers.bin"
KEYS_KEPT = 30


def cache_folder() -> Path:
    import platformdirs  # not among a student's packages

    return platformdirs.user_cache_path("bayeslab")


class AnswerKey:
    def __init__(self, kit: Kit) -> None:
        self.released = kit.released
        if self.released:
            self.path = kit.checks / RELEASED_FILE
        else:
            libraries = int(os.path.getmtime(sysconfig.get_path("purelib")))  # moves on an upgrade
            name = hashlib.sha256(f"{kit.fingerprint}{libraries}".encode()).hexdigest()
            self.path = cache_folder() / f"{name[:32]}.bin"
        self.packed = self._read()
        self.values: dict[str, Any] = {}
        self.unsaved = False

    def get(self, entry: str, work_out: Callable[[], Any]) -> Any:
        if entry not in self.packed:
            self.packed |= self._read()  # another worker may have it by now
        if entry not in self.packed:
            if self.released:
                raise GraderError(f"{self.path} is out of step with the checks: download it again")
            self.packed[entry] = wire.encode(work_out())
            self.unsaved = True
        if entry not in self.values:
            self.values[entry] = wire.decode(self.packed[entry])
        return self.values[entry]

    def export(self) -> bytes:
        """Only the entries that were asked for."""
        return msgspec.msgpack.encode({entry: self.packed[entry] for entry in self.values})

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

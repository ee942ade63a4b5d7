"""Writing into a person's folder without ever replacing or deleting what they made or edited."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from bayeslab.engine.errors import UsageError
from bayeslab.engine.storage import write_if_changed

LEDGER = ".bayeslab-files"


class OwnFiles:
    """A folder, with a ledger of what we wrote there. Names are relative POSIX paths."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def ledger(self) -> dict[str, str]:
        """Each file's hash. While a file is being replaced, both its old and its new hash."""
        path = self.folder / LEDGER
        return json.loads(path.read_bytes()) if path.is_file() else {}

    def write(self, files: Mapping[str, bytes], advice: str, remove: Iterable[str] = ()) -> None:
        """Write all the files or, if one would replace a person's work, stop with `advice`.

        A file in `remove` is deleted only if it is still as we wrote it.
        """
        if self.folder.exists() and not self.folder.is_dir():
            raise UsageError(f"{self.folder} is a file, not a folder")
        ledger = self.ledger()
        new = {name: _hash(data) for name, data in files.items()}
        paths = {name: self.folder / name for name in [*files, *remove]}
        found = {name: _hash(path.read_bytes()) for name, path in paths.items() if path.is_file()}
        ours = {name for name in found if found[name] in ledger.get(name, "").split()}
        for name in files:
            if name in found and name not in ours and found[name] != new[name]:
                raise UsageError(f"{paths[name]} would be overwritten: {advice}")
        self._save(ledger | {name: f"{found.get(name, '')} {new[name]}" for name in files})
        for name, data in files.items():
            write_if_changed(paths[name], data)
        for name in ours - files.keys():
            if paths[name].resolve().is_relative_to(self.folder.resolve()):
                paths[name].unlink()
            del ledger[name]
        self._save(ledger | new)

    def _save(self, ledger: dict[str, str]) -> None:
        write_if_changed(self.folder / LEDGER, json.dumps(ledger, indent=0).encode())


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]

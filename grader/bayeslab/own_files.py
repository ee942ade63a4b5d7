"""Writing into a person's folder without ever replacing or deleting what they made or edited."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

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
        try:
            return msgspec.json.decode(path.read_bytes(), type=dict[str, str])
        except FileNotFoundError, NotADirectoryError, msgspec.DecodeError:
            return {}  # git may have left conflict markers in it. Then no file counts as ours

    def check(self, files: Mapping[str, bytes | None], advice: str) -> None:
        """Stop with `advice` if `write` would. None stands for a content that is not known yet."""
        self._ours(files, advice)

    def write(self, files: Mapping[str, bytes], advice: str, remove: Iterable[str] = ()) -> None:
        """Write all the files or, if one would replace a person's work, stop with `advice`.

        A file in `remove` is deleted only if it is still as we wrote it.
        """
        found, ledger = self._ours(files, advice), self.ledger()
        new = {name: _hash(data) for name, data in files.items()}
        if changed := [name for name in files if found.get(name) != new[name]]:
            self._save(ledger | {name: f"{found.get(name, '')} {new[name]}" for name in changed})
        for name in changed:
            write_if_changed(self.folder / name, files[name])
        for name in set(remove) & ledger.keys() - files.keys():
            path = self.folder / name
            if path.is_file() and _hash(path.read_bytes()) in ledger[name].split():
                if path.resolve().is_relative_to(self.folder.resolve()):
                    path.unlink()
                del ledger[name]
        self._save(ledger | new)

    def adopt(self, names: Iterable[str]) -> None:
        """Take files for ours as they are now, and start the ledger if there is none."""
        hashes = {name: _hash((self.folder / name).read_bytes()) for name in names}
        self._save(self.ledger() | hashes)

    def _ours(self, files: Mapping[str, bytes | None], advice: str) -> dict[str, str]:
        """The hashes of those that exist, each of which must be ours or already as it should be."""
        for step in {step for name in [LEDGER, *files] for step in _folders(name)}:
            if (folder := self.folder / step).exists() and not folder.is_dir():
                raise UsageError(f"{folder} is a file, not a folder")
        ledger, found = self.ledger(), {}
        for name, data in files.items():
            if (path := self.folder / name).is_dir():
                raise UsageError(f"{path} is a folder, where a file must go: move it")
            if path.exists():
                found[name] = _hash(existing := path.read_bytes())
                if found[name] not in ledger.get(name, "").split() and existing != data:
                    raise UsageError(f"{path} would be overwritten: {advice}")
        return found

    def _save(self, ledger: dict[str, str]) -> None:
        write_if_changed(self.folder / LEDGER, json.dumps(ledger, indent=0).encode())


def _folders(name: str) -> list[str]:
    steps = name.split("/")
    return ["/".join(steps[:depth]) for depth in range(len(steps))]


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]

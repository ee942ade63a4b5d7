"""Reading what was handed in: regular files only, from a file, a folder, a zip or a tar archive."""

import io
import os
import re
import tarfile
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath

from msgspec import Struct

from bayeslab.engine.errors import UsageError
from bayeslab.engine.reading.entries import (
    MAX_FOLDER_DEPTH,
    MAX_LISTED_FILES,
    Entry,
    UnsafeArchive,
    disk_entry,
    folder_entries,
    tar_entries,
    zip_entries,
)
from bayeslab.engine.text import printable

MAX_MEGABYTES = 200  # of the files that are kept. Code is kept first
MAX_FILES = 2000
MAX_ARCHIVES = 50
MAX_ARCHIVE_MEGABYTES = 1000  # of all archives together, packed
MAX_ARCHIVE_DEPTH = 3

_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.I)
_CODE = re.compile(r"\.(py|ipynb)(\.\w+)?$", re.I)


class Submission(Struct):
    name: str
    files: dict[str, bytes]  # by relative POSIX path. That of an empty folder ends in a slash
    problems: list[str] = []  # what was refused or left out, and why


def require_readable(path: Path) -> None:
    if not os.access(path, os.R_OK):
        reason = "permission denied" if os.path.exists(path) else "no such file or folder"
        raise UsageError(f"cannot read {path}: {reason}")


def read_path(path: Path) -> Submission:
    """Read a path that the user named. Links are never followed."""
    name = printable(path.name or path.resolve().name)
    try:
        if path.is_dir() and not path.is_symlink():
            return read_entries(name, folder_entries(path, empty_folders=True))
        return read_entries(name, [disk_entry(path, path.name)])
    except OSError as error:
        raise UsageError(f"cannot read {error.filename or path}: {error.strerror}") from None


def read_entries(name: str, entries: Iterable[Entry]) -> Submission:
    """Read files and unpack archives. An OSError is the machine's fault, so it is passed on."""
    listing = _Listing()
    try:
        listing.add(list(entries), depth=0)
    except UnsafeArchive as error:
        return Submission(name, {}, [printable(f"The submission was refused: {error}.")])
    files = {}
    for entry in listing.within_limits():
        try:
            with entry.open() as file:
                files[printable(entry.path)] = file.read(entry.size)
        except Exception as error:  # each compression method has errors of its own
            if entry.path not in listing.unpacked:
                raise
            listing.problems.append(_cannot_unpack(entry, error))
    problems = list(dict.fromkeys(map(printable, listing.problems)))
    return Submission(name, files, problems[:10])


@dataclass
class _Listing:
    """The files of a submission, with the contents of each archive in the archive's place."""

    entries: list[Entry] = field(default_factory=list)
    unpacked: set[str] = field(default_factory=set)  # the paths that lie in an archive
    problems: list[str] = field(default_factory=list)
    archives: int = 0
    archive_bytes: int = 0

    def add(self, entries: list[Entry], depth: int, prefix: str = "") -> None:
        if len(self.entries) + len(entries) > MAX_LISTED_FILES:
            raise UnsafeArchive(f"it holds more than the limit of {MAX_LISTED_FILES:,} files")
        is_alone = len(entries) == 1
        has_code = any(_CODE.search(entry.path) for entry in entries)
        for entry in entries:
            if PureWindowsPath(entry.path).root or ".." in entry.path.split("/"):
                raise UnsafeArchive(f"the path {entry.path} leads out of its folder")
            path = prefix + PurePosixPath(entry.path).as_posix()
            if entry.path.endswith("/"):
                path += "/"
            if not entry.regular:
                problem = f"{path} was left out: it is a link or a device, not a regular file."
                self.problems.append(problem)
            elif path.count("/") > MAX_FOLDER_DEPTH:
                problem = f"Folders nested past the limit of {MAX_FOLDER_DEPTH} were left out."
                self.problems.append(problem)
            elif is_alone and (_ARCHIVE.search(path) or _is_unnamed_zip(entry)):
                self._unpack(entry, depth + 1, prefix)
            elif _ARCHIVE.search(path):
                self._unpack(entry, depth + 1, f"{_ARCHIVE.sub('', path)}/")
                if has_code:  # which may open the archive itself: ZipFile("lexicon.zip")
                    self._keep(entry, path, depth)
            else:
                self._keep(entry, path, depth)

    def _keep(self, entry: Entry, path: str, depth: int) -> None:
        self.entries.append(entry._replace(path=path))
        if depth:
            self.unpacked.add(path)

    def _unpack(self, entry: Entry, depth: int, prefix: str) -> None:
        if depth > MAX_ARCHIVE_DEPTH:
            raise UnsafeArchive(f"its archives are nested more than {MAX_ARCHIVE_DEPTH} deep")
        self.archives += 1
        self.archive_bytes += entry.size
        if self.archives > MAX_ARCHIVES or self.archive_bytes > MAX_ARCHIVE_MEGABYTES * 2**20:
            limit = f"{MAX_ARCHIVES} archives or {MAX_ARCHIVE_MEGABYTES} MB"
            self.problems.append(f"{entry.path} was left out: it is past the limit of {limit}.")
            return
        packed = None
        try:
            with entry.open() as file:
                packed = io.BytesIO(file.read(entry.size))
            members = _members(packed, entry.path)
        except UnsafeArchive:
            raise
        except Exception as error:  # each compression method has errors of its own
            if packed is None and depth == 1:  # the disk is at fault, or the class's download
                raise
            self.problems.append(_cannot_unpack(entry, error))
            return
        self.add(members, depth, prefix)

    def within_limits(self) -> list[Entry]:
        """The entries to keep, in their own order. Of folders, only the empty ones are kept."""
        parents = {f"{PurePosixPath(entry.path).parent}/" for entry in self.entries}
        candidates = {entry.path: entry for entry in self.entries if entry.path not in parents}
        kept: set[str] = set()
        size = 0
        for entry in sorted(candidates.values(), key=_dispensability):
            if len(kept) < MAX_FILES and size + entry.size <= MAX_MEGABYTES * 2**20:
                kept.add(entry.path)
                size += entry.size
        if left_out := [path for path in candidates if path not in kept]:
            limit = f"{MAX_FILES} files" if len(kept) == MAX_FILES else f"{MAX_MEGABYTES} MB"
            others = f" and {len(left_out) - 1} more" if len(left_out) > 1 else ""
            self.problems.append(f"Left out, past the limit of {limit}: {left_out[0]}{others}.")
        return [entry for path, entry in candidates.items() if path in kept]


def _dispensability(entry: Entry) -> tuple[bool, int, int]:
    """Code is kept first, then what lies nearest the top, then what is smallest."""
    return not _CODE.search(entry.path), entry.path.count("/"), entry.size


def _members(packed: io.BytesIO, path: str) -> list[Entry]:
    if zipfile.is_zipfile(packed) or path.lower().endswith(".zip"):
        return list(zip_entries(zipfile.ZipFile(packed), empty_folders=True))
    packed.seek(0)
    return list(tar_entries(tarfile.open(fileobj=packed)))


def _cannot_unpack(entry: Entry, error: Exception) -> str:
    return f"{entry.path} cannot be unpacked: it is truncated, damaged or locked ({error})."


def _is_unnamed_zip(entry: Entry) -> bool:
    """Some uploads lose their extension."""
    if "." in entry.path or entry.path.endswith("/"):
        return False
    with entry.open() as file:
        return file.read(4) == b"PK\3\4"

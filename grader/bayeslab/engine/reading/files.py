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
MAX_ARCHIVE_MEGABYTES = 1000  # of all archives together, packed
MAX_ARCHIVE_DEPTH = 3
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.I)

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
            listing.problems.append(
                f"{entry.path} cannot be unpacked: it is damaged or locked ({error})."
            )
    return Submission(name, files, [printable(problem) for problem in listing.problems[:10]])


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
        for entry in entries:
            if PureWindowsPath(entry.path).root or ".." in entry.path.split("/"):
                raise UnsafeArchive(f"the path {entry.path} leads out of its folder")
            path = prefix + PurePosixPath(entry.path).as_posix() + "/" * entry.path.endswith("/")
            if not entry.regular:
                self.problems.append(
                    f"{path} was left out: it is a link or a device, not a regular file."
                )
            elif path.count("/") > MAX_FOLDER_DEPTH:
                problem = f"Folders nested past the limit of {MAX_FOLDER_DEPTH} were left out."
                self.problems += [] if problem in self.problems else [problem]
            elif ARCHIVE.search(path) or (len(entries) == 1 and _is_unnamed_zip(entry)):
                inside = prefix if len(entries) == 1 else f"{ARCHIVE.sub('', path)}/"
                self._unpack(entry, depth + 1, inside)
            else:
                self.entries.append(entry._replace(path=path))
                self.unpacked |= {path} if depth else set()

    def _unpack(self, entry: Entry, depth: int, prefix: str) -> None:
        if depth > MAX_ARCHIVE_DEPTH:
            raise UnsafeArchive(f"its archives are nested more than {MAX_ARCHIVE_DEPTH} deep")
        self.archives += 1
        self.archive_bytes += entry.size
        if self.archive_bytes > MAX_ARCHIVE_MEGABYTES * 2**20 or self.archives > 50:
            limit = f"50 archives or {MAX_ARCHIVE_MEGABYTES} MB"
            self.problems.append(f"{entry.path} was left out: it is past the limit of {limit}.")
            return
        try:
            with entry.open() as file:
                packed = io.BytesIO(file.read(entry.size))
        except Exception:
            if depth == 1:  # the disk or the class's download is at fault, and not the student
                raise
            packed = io.BytesIO()
        try:
            if zipfile.is_zipfile(packed) or entry.path.lower().endswith(".zip"):
                members = list(zip_entries(zipfile.ZipFile(packed), empty_folders=True))
            else:
                packed.seek(0)
                members = list(tar_entries(tarfile.open(fileobj=packed)))  # noqa: SIM115
        except UnsafeArchive:
            raise
        except Exception as error:  # each compression method has errors of its own
            problem = (
                f"{entry.path} cannot be unpacked: it is truncated, damaged or locked ({error})."
            )
            self.problems.append(problem)
            return
        self.add(members, depth, prefix)

    def within_limits(self) -> list[Entry]:
        """Code first, then what lies nearest the top and is smallest. In their own order again."""
        parents = {str(PurePosixPath(entry.path).parent) + "/" for entry in self.entries}
        candidates = [entry for entry in self.entries if entry.path not in parents]
        kept, size = set[str](), 0
        for entry in sorted(
            candidates, key=lambda e: (not _CODE.search(e.path), e.path.count("/"), e.size)
        ):
            if len(kept) < MAX_FILES and size + entry.size <= MAX_MEGABYTES * 2**20:
                kept.add(entry.path)
                size += entry.size
        if left_out := [entry.path for entry in candidates if entry.path not in kept]:
            limit = f"{MAX_FILES} files" if len(kept) == MAX_FILES else f"{MAX_MEGABYTES} MB"
            others = f" and {len(left_out) - 1} more" if left_out[1:] else ""
            self.problems.append(f"Left out, past the limit of {limit}: {left_out[0]}{others}.")
        return list({entry.path: entry for entry in candidates if entry.path in kept}.values())


def _is_unnamed_zip(entry: Entry) -> bool:
    """Some uploads lose their extension."""
    if "." in entry.path or entry.path.endswith("/"):
        return False
    with entry.open() as file:
        return file.read(4) == b"PK\3\4"

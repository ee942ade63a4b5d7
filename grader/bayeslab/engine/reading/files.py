"""Reading what was handed in: regular files only, from a file, a folder, a zip or a tar archive."""

import io
import os
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, NamedTuple

from msgspec import Struct

from bayeslab.engine.errors import UsageError
from bayeslab.engine.text import printable

MAX_MEGABYTES = 200  # of the files that are kept. Code is kept first
MAX_FILES = 2000
MAX_ARCHIVE_MEGABYTES = 1000  # of all archives together, packed; twice that when unpacked
MAX_ARCHIVE_DEPTH = 3
MAX_FOLDER_DEPTH = 50
MAX_LISTED_FILES = 200_000
KIT_FOLDERS = ("bayeslab", "checks", "datasets")  # in a student release, each with the marker
KIT_MARKER = "NOT-YOUR-WORK.txt"
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz))$", re.I)

_CODE = re.compile(r"\.(py|ipynb)(\.\w+)?$", re.I)
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}
_ENVIRONMENT_MARKER = re.compile(r"(|.*/)(pyvenv\.cfg$|conda-meta($|/))")
_ENVIRONMENT_PARTS = (
    "bin conda-meta etc include Include lib Lib lib64 Library pyvenv.cfg Scripts share"
)
_UTF8_NAME = 0x800


class Submission(Struct):
    name: str
    files: dict[str, bytes]  # by relative POSIX path. That of an empty folder ends in a slash
    problems: list[str] = []  # what was refused or left out, and why


class Entry(NamedTuple):
    """A file that has not been read yet."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]
    regular: bool = True


class _Refused(Exception):
    pass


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
    except _Refused as error:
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


def disk_entry(path: Path, name: str) -> Entry:
    status = path.lstat()
    return Entry(name, status.st_size, partial(io.FileIO, path), stat.S_ISREG(status.st_mode))


def folder_entries(
    folder: Path, *, empty_folders: bool = False, skip: Collection[str] = ()
) -> Iterator[Entry]:
    """`skip` names folders, such as "drive/", that are not even listed."""
    pending = [(folder, "")]
    while pending:
        folder, prefix = pending.pop()
        with os.scandir(folder) as listing:
            children = {prefix + child.name: child for child in listing}
        if prefix.count("/") > MAX_FOLDER_DEPTH or (empty_folders and prefix and not children):
            yield Entry(prefix, 0, io.BytesIO)
            continue
        for path in _work_among(sorted(children)):
            if children[path].is_dir(follow_symlinks=False):
                if f"{path}/" not in skip:
                    pending.append((Path(children[path].path), f"{path}/"))
            else:
                yield disk_entry(Path(children[path].path), path)


def member_name(info: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and zipfile then reads them as CP437."""
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def zip_entries(archive: zipfile.ZipFile, *, empty_folders: bool = False) -> Iterator[Entry]:
    members = {member_name(info): info for info in archive.infolist()}
    for name in _work_among(members):
        info = members[name]
        if empty_folders or not name.endswith("/"):
            regular = not stat.S_ISLNK(info.external_attr >> 16)
            yield Entry(name, info.file_size, partial(archive.open, info), regular)


def tar_entries(archive: tarfile.TarFile) -> Iterator[Entry]:
    members: dict[str, tarfile.TarInfo] = {}
    for info in archive:  # to list a packed tar is to unpack it, so the limits hold here already
        if info.offset_data + info.size > 2 * MAX_ARCHIVE_MEGABYTES * 2**20:
            raise _Refused(f"it unpacks to more than the limit of {2 * MAX_ARCHIVE_MEGABYTES} MB")
        if len(members) == MAX_LISTED_FILES:
            raise _Refused(f"it holds more than the limit of {MAX_LISTED_FILES:,} files")
        members[info.name.removeprefix("./") + "/" * info.isdir()] = info
    for name in _work_among(members):
        info = members[name]
        opener = partial(archive.extractfile, info) if info.isfile() else io.BytesIO
        yield Entry(name, info.size, opener, info.isfile() or info.isdir())  # type: ignore[arg-type]


def is_clutter(path: str) -> bool:
    """Checkpoints, caches and the like, which editors and operating systems leave behind."""
    # Not after a dot and a space: an LMS writes a missing first name that way.
    return any(re.match(r"\.[^. ]", part) or part in _CLUTTER for part in path.split("/"))


def _work_among(paths: Collection[str]) -> Iterator[str]:
    """Without clutter, the release's own folders and the insides of a Python environment."""
    foreign = set()
    for path in paths:
        # Only its parts, since `python -m venv .` turns the student's own folder into one.
        if environment := _ENVIRONMENT_MARKER.match(path):
            foreign |= {f"{environment[1]}{part}/" for part in _ENVIRONMENT_PARTS.split()}
        folder, _, name = path.rpartition("/")
        if name == KIT_MARKER and folder.rpartition("/")[2] in KIT_FOLDERS:
            foreign.add(f"{folder}/")
    prefixes = tuple(foreign)
    return (path for path in paths if not (is_clutter(path) or f"{path}/".startswith(prefixes)))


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
            raise _Refused(f"it holds more than the limit of {MAX_LISTED_FILES:,} files")
        for entry in entries:
            if PureWindowsPath(entry.path).root or ".." in entry.path.split("/"):
                raise _Refused(f"the path {entry.path} leads out of its folder")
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
            raise _Refused(f"its archives are nested more than {MAX_ARCHIVE_DEPTH} deep")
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
        except _Refused:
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

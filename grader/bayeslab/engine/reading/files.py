"""Reading what was handed in: regular files only, from a file, a folder or a zip."""

import io
import os
import re
import stat
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, NamedTuple

from msgspec import Struct

from bayeslab.engine.errors import UsageError
from bayeslab.engine.text import printable

MAX_MEGABYTES = 200
MAX_FILES = 2000
MAX_ZIP_DEPTH = 3
KIT_FOLDERS = ("bayeslab", "checks", "datasets")  # in a student release, each with the marker
KIT_MARKER = "NOT-YOUR-WORK.txt"
_UTF8_NAME = 0x800
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}


class Submission(Struct):
    name: str
    files: dict[str, bytes]  # by relative POSIX path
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
        is_folder = path.is_dir() and not path.is_symlink()
        entries = folder_entries(path) if is_folder else [disk_entry(path, path.name)]
        return read_entries(name, entries)
    except OSError as error:
        raise UsageError(f"cannot read {error.filename or path}: {error.strerror}") from None


def read_entries(name: str, entries: Iterable[Entry]) -> Submission:
    """Read files and unpack zips. An OSError is the machine's fault, so it is passed on."""
    submission = Submission(name, {})
    try:
        _add(submission, entries, depth=0)
    except _Refused as error:
        return Submission(name, {}, [printable(f"The submission was refused: {error}.")])
    return submission


def disk_entry(path: Path, name: str) -> Entry:
    status = path.lstat()
    return Entry(name, status.st_size, partial(io.FileIO, path), stat.S_ISREG(status.st_mode))


def folder_entries(folder: Path, prefix: str = "") -> Iterator[Entry]:
    pending = [(folder, prefix)]
    while pending:
        folder, prefix = pending.pop()
        with os.scandir(folder) as listing:
            children = sorted(listing, key=lambda child: child.name)
        if prefix and any(_not_work(prefix + child.name) for child in children):
            continue
        for child in children:
            if is_clutter(child.name):
                continue
            if child.is_dir(follow_symlinks=False):
                pending.append((Path(child.path), f"{prefix}{child.name}/"))
            else:
                yield disk_entry(Path(child.path), prefix + child.name)


def member_name(info: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and zipfile then reads them as CP437."""
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    members = [(member_name(info), info) for info in archive.infolist()]
    not_work = tuple(name[: name.rindex("/") + 1] for name, _ in members if _not_work(name))
    for name, info in members:
        if not (name.endswith("/") or name.startswith(not_work) or is_clutter(name)):
            regular = not stat.S_ISLNK(info.external_attr >> 16)
            yield Entry(name, info.file_size, partial(archive.open, info), regular)


def _not_work(path: str) -> bool:
    """Whether this file shows its folder to be the kit's own or a Python environment."""
    *_, folder, name = "", *path.split("/")
    is_environment = "env" in folder.lower() and name in ("pyvenv.cfg", "conda-meta")
    return is_environment or (name == KIT_MARKER and folder in KIT_FOLDERS)


def is_clutter(path: str) -> bool:
    """Checkpoints, caches and the like, which editors and operating systems leave behind."""
    # Not after a dot and a space: an LMS writes a missing first name that way.
    return any(re.match(r"\.[^. ]", part) or part in _CLUTTER for part in path.split("/"))


def _add(submission: Submission, entries: Iterable[Entry], depth: int, prefix: str = "") -> None:
    accepted: list[Entry] = []
    size = sum(map(len, submission.files.values()))
    for entry in entries:
        size += entry.size
        if PureWindowsPath(entry.path).root or ".." in entry.path.split("/"):
            raise _Refused(f"the path {entry.path} leads out of its folder")
        if size > MAX_MEGABYTES * 2**20:
            raise _Refused(f"it is larger than the limit of {MAX_MEGABYTES} MB")
        if len(accepted) + len(submission.files) + len(submission.problems) >= MAX_FILES:
            raise _Refused(f"it holds more than the limit of {MAX_FILES} files")
        if entry.regular:
            accepted.append(entry)
        elif depth:
            raise _Refused(f"{entry.path} in its zip is a link")
        else:
            problem = f"{entry.path} was left out: it is a link or a device, not a regular file."
            submission.problems.append(printable(problem))
    for entry in accepted:
        path = printable(prefix + PurePosixPath(entry.path).as_posix())
        with entry.open() as file:
            data = file.read(entry.size)
        if path.lower().endswith(".zip") or (data.startswith(b"PK\3\4") and "." not in path):
            submission.files[path] = b""  # counts towards the limit on files
            _unzip(submission, path, data, depth + 1)
        else:
            submission.files[path] = data


def _unzip(submission: Submission, path: str, data: bytes, depth: int) -> None:
    if depth > MAX_ZIP_DEPTH:
        raise _Refused(f"its zips are nested more than {MAX_ZIP_DEPTH} deep")
    alone = len(submission.files) == 1
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _add(submission, zip_entries(archive), depth, "" if alone else f"{path[:-4]}/")
    except _Refused:
        raise
    except Exception as error:  # each compression method has errors of its own
        problem = f"{path} cannot be unpacked: it is truncated, damaged or locked ({error})."
        submission.problems.append(printable(problem))

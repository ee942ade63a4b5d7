"""Listing the files of a folder, a zip or a tar archive, without the clutter that comes along."""

import io
import os
import re
import stat
import tarfile
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

MAX_FOLDER_DEPTH = 50
MAX_LISTED_FILES = 200_000
MAX_TAR_MEGABYTES = 2000  # unpacked
KIT_FOLDERS = ("bayeslab", "checks", "datasets")  # of a student release: each holds KIT_MARKER
KIT_MARKER = "NOT-YOUR-WORK.txt"

_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}
_ENVIRONMENT_MARKER = re.compile(r"(|.*/)(pyvenv\.cfg$|conda-meta($|/))")
_ENVIRONMENT_PARTS = (
    "bin conda-meta etc include Include lib Lib lib64 Library pyvenv.cfg Scripts share"
)
_UTF8_NAME = 0x800


class Entry(NamedTuple):
    """A file that has not been read yet."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]
    regular: bool = True


class UnsafeArchive(Exception):
    """It leads out of its folder, or is too large even to list. The message says why."""


def disk_entry(path: Path, name: str) -> Entry:
    status = path.lstat()
    return Entry(name, status.st_size, partial(io.FileIO, path), stat.S_ISREG(status.st_mode))


def folder_entries(
    folder: Path, *, empty_folders: bool = False, keep: Callable[[str], bool] = lambda name: True
) -> Iterator[Entry]:
    """`keep` chooses among the names directly in the folder. The others are not even listed."""
    pending = [(folder, "")]
    while pending:
        folder, prefix = pending.pop()
        with os.scandir(folder) as listing:
            children = {prefix + child.name: child for child in listing}
        is_wanted_empty = empty_folders and prefix and not children
        if is_wanted_empty or prefix.count("/") > MAX_FOLDER_DEPTH:
            yield Entry(prefix, 0, io.BytesIO)
            continue
        for path in _work_among(sorted(children)):
            if not prefix and not keep(path):
                continue
            if children[path].is_dir(follow_symlinks=False):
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
        if info.offset_data + info.size > MAX_TAR_MEGABYTES * 2**20:
            raise UnsafeArchive(f"it unpacks to more than the limit of {MAX_TAR_MEGABYTES} MB")
        if len(members) == MAX_LISTED_FILES:
            raise UnsafeArchive(f"it holds more than the limit of {MAX_LISTED_FILES:,} files")
        name = info.name.removeprefix("./")
        members[f"{name}/" if info.isdir() else name] = info
    for name in _work_among(members):
        info = members[name]
        opener = partial(archive.extractfile, info) if info.isfile() else io.BytesIO
        yield Entry(name, info.size, opener, info.isfile() or info.isdir())  # type: ignore[arg-type]


def is_clutter(path: str) -> bool:
    """Checkpoints, caches and the like, which editors and operating systems leave behind."""
    # ". Abara" is not a hidden file: an LMS writes a missing first name that way.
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

"""A kit's files in memory: those that a person edits, and the record of how they began."""

import ast
import hashlib
import io
import lzma
import re
import tarfile
import tomllib
from codecs import BOM_UTF8
from itertools import count
from pathlib import Path

from bayeslab import __version__
from bayeslab.engine.errors import UsageError
from bayeslab.engine.reading.entries import is_clutter
from bayeslab.engine.storage import write_if_changed

Files = dict[str, bytes]  # by relative POSIX path


def matching(root: Path, patterns: list[str], prefix: str = "") -> Files:
    found = {p.relative_to(root).as_posix(): p for pattern in patterns for p in root.glob(pattern)}
    wanted = (name for name, path in found.items() if path.is_file() and not is_clutter(name))
    return {prefix + name: found[name].read_bytes() for name in sorted(wanted)}


SETTINGS = "assignment/assignment.toml"
BASE = "upgrade/base.tar.xz"  # the homework that the kit started from, for `upgrade --homework`
BEFORE = "upgrade/before"  # a copy of each file that an upgrade changed
HOMEWORKS = Path(__file__).parent / "homeworks"
_FOLDERS = ("assignment", "solution", "datasets", "grader/checks", "grader/mistakes")


def read_homework(root: Path) -> Files:
    return matching(root, [f"{folder}/**/*" for folder in _FOLDERS])


def with_version(settings: bytes) -> bytes:
    """The settings, saying which bayeslab last wrote them."""
    settings = re.sub(rb"""(?m)^version *= *["'][\w.+]*["']\r?\n""", b"", settings, count=1)
    line = rb'\g<0>version = "%s"\1' % __version__.encode()
    return re.sub(rb"(?m)^(?:\xef\xbb\xbf)?format *=[^\r\n]*(\r?\n)", line, settings, count=1)


def in_brief(name: str, data: bytes) -> bytes:
    """A packed corpus cannot be merged, so its hash will do. Line ends are no edit."""
    if name.endswith(".gz"):
        return hashlib.sha256(data).hexdigest().encode()
    return data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")


def pack_base(briefs: Files) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz") as archive:
        for name, data in sorted(briefs.items()):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def read_base(path: Path) -> Files:
    try:
        with tarfile.open(path) as archive:
            opened = {member.name: archive.extractfile(member) for member in archive}
            return {name: file.read() for name, file in opened.items() if file}
    except tarfile.TarError, lzma.LZMAError, EOFError:
        raise UsageError(f"{path} is damaged: restore it from a copy of the kit") from None


def is_well_formed(name: str, data: bytes) -> bool:
    try:
        if name.endswith(".py"):
            ast.parse(data)
        elif name.endswith(".toml"):
            tomllib.loads(data.decode())
    except SyntaxError, ValueError:
        return False
    return True


def replace_file(root: Path, name: str, data: bytes | None) -> None:
    """Keep a copy of the file as it was, beside any earlier copy. None deletes the file."""
    path = root / name
    if path.is_file() and (old := path.read_bytes()) != data:
        copies = (root / BEFORE / (f"{name}.{n}" if n > 1 else name) for n in count(1))
        write_if_changed(next(c for c in copies if not c.exists() or c.read_bytes() == old), old)
    if data is None:
        path.unlink(missing_ok=True)
    else:
        write_if_changed(path, data)

"""A set of files in memory: gathering it, and writing it out as a folder or a zip."""

import hashlib
import io
import json
import zipfile
from pathlib import Path

import jinja2

from bayeslab.errors import UsageError
from bayeslab.kit import Kit
from bayeslab.storage import write_if_changed
from bayeslab.submission.files import is_clutter

Files = dict[str, bytes]  # by relative POSIX path

_TEMPLATES = Path(__file__).parent / "templates"
_MANIFEST = ".bayeslab-files"


def matching(root: Path, patterns: list[str], prefix: str = "") -> Files:
    found = {p.relative_to(root).as_posix(): p for pattern in patterns for p in root.glob(pattern)}
    wanted = (name for name, path in found.items() if path.is_file() and not is_clutter(name))
    return {prefix + name: found[name].read_bytes() for name in sorted(wanted)}


def from_templates(target: str, kit: Kit) -> Files:
    """A file that ends in .jinja is rendered, and `dot.` in a path stands for a leading dot."""
    files = {}
    for name, data in matching(_TEMPLATES / target, ["**/*"]).items():
        data = data.replace(b"\r\n", b"\n")  # as a checkout on Windows may have them
        if name.endswith(".jinja"):
            template = jinja2.Template(data.decode(), trim_blocks=True, keep_trailing_newline=True)
            data = template.render(kit=kit).encode()
        files[name.removesuffix(".jinja").replace("dot.", ".")] = data
    return files


def write_zip(files: Files, path: Path) -> None:
    if path.is_dir():
        raise UsageError(f"{path} is a folder, so the zip cannot go there")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, 0 if name.endswith(".gz") else 6)
    write_if_changed(path, packed.getvalue())


def write_folder(files: Files, folder: Path) -> None:
    """Replaces an earlier release, but never a file that a person made or changed."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file, not a folder")
    manifest = folder / _MANIFEST
    earlier: dict[str, str] = json.loads(manifest.read_bytes()) if manifest.exists() else {}
    hashes = {name: _hash(data) for name, data in files.items()}
    there = {
        n: _hash((folder / n).read_bytes()) for n in earlier | hashes if (folder / n).is_file()
    }
    for name in files.keys() & there.keys():
        if there[name] not in (earlier.get(name), hashes[name]):
            raise UsageError(f"{folder / name} would be overwritten: move it, or use another --out")
    for name in there.keys() - files.keys():
        if there[name] == earlier[name] and not is_clutter(name) and ".." not in name:
            (folder / name).unlink()
    for name, data in files.items():
        write_if_changed(folder / name, data)
    write_if_changed(manifest, json.dumps(hashes, indent=0).encode())


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]

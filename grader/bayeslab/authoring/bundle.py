"""A set of files in memory: gathering it, and writing it out as a folder or a zip."""

import io
import zipfile
from pathlib import Path

import jinja2

from bayeslab.authoring.chapter_text import course_line
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.entries import is_clutter
from bayeslab.own_files import OwnFiles

Files = dict[str, bytes]  # by relative POSIX path

_ADVICE = "bayeslab did not write it, or it has been changed since. Move it, or use another --out"
_TEMPLATES = Path(__file__).parent / "templates"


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
            data = template.render(kit=kit, course=course_line(kit)).encode()
        files[name.removesuffix(".jinja").replace("dot.", ".")] = data
    return files


def write(files: Files, folder: Path | None, archive: Path | None) -> None:
    """Replace an earlier release, but never a file that a person made or changed."""
    if folder:
        OwnFiles(folder).check(files, _ADVICE)  # so that a refusal leaves the zip as it was too
    if archive:
        OwnFiles(archive.parent).write({archive.name: _zipped(files)}, _ADVICE)
    if folder:
        own = OwnFiles(folder)
        own.write(files, _ADVICE, remove=own.ledger())


def _zipped(files: Files) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, 0 if name.endswith(".gz") else 6)
    return packed.getvalue()

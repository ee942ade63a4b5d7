"""A set of files in memory: gathering it, and writing it out as a folder or a zip."""

import io
import zipfile
from pathlib import Path

import jinja2

from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import is_clutter
from bayeslab.engine.storage import write_if_changed
from bayeslab.own_files import OwnFiles

Files = dict[str, bytes]  # by relative POSIX path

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
    own = OwnFiles(folder)
    own.write(files, "move it, or use another --out", remove=own.ledger())

"""Gathering a set of files in memory, from a folder or from the templates."""

from pathlib import Path

import jinja2

from bayeslab.authoring.chapter_text import course_line
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.entries import is_clutter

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
            data = template.render(kit=kit, course=course_line(kit)).encode()
        files[name.removesuffix(".jinja").replace("dot.", ".")] = data
    return files

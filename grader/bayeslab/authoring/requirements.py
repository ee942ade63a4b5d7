"""What a release must install: the `packages` setting, and whatever its own files import."""

import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib import metadata

from bayeslab.authoring.bundle import Files
from bayeslab.authoring.chapter_text import cells, read_chapter
from bayeslab.authoring.python_names import imported, parse_cell
from bayeslab.engine.kit import Kit

# Packages that install under another name than they import. For any that is installed here, its
# own metadata says so; these are known even where they are not.
_KNOWN = {
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python-headless",
    "PIL": "pillow",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "pyyaml",
}


def with_homework(lines: Iterable[str], kit: Kit, code: Files) -> bytes:
    """A requirements.txt of these lines, and of what the chapters' cells and `code` need."""
    sources = [data.decode("utf-8-sig") for name, data in code.items() if name.endswith(".py")]
    sources += [cell for part in kit.parts for cell in cells(read_chapter(kit, part))]
    modules = {module for source in sources for module in imported(parse_cell(source))}
    # An import of something that is not installed here is of the kit's own files, or optional.
    modules = {module for module in modules if module in _installed()}
    modules |= {package.partition(".")[0] for package in kit.settings.packages}
    modules -= {"bayeslab", *sys.stdlib_module_names}
    ours = {_project(line): line for line in own_requirements()}
    found = {_project(line): line for line in lines}
    for project in sorted(map(installable_name, modules)):
        found.setdefault(project, ours.get(project, project))
    return "".join(f"{line}\n" for line in found.values()).encode()


def own_requirements() -> list[str]:
    return [line for line in metadata.requires("bayeslab") or [] if "extra ==" not in line]


def installable_name(module: str) -> str:
    """The name to install, such as "scikit-learn" for "sklearn"."""
    return _project(min(_installed().get(module, [_KNOWN.get(module, module)])))


@cache
def _installed() -> dict[str, list[str]]:
    return dict(metadata.packages_distributions())


def _project(requirement: str) -> str:
    """The name that a line starts with, in the one spelling that indexes use."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^-\w.]", requirement)[0]).lower()

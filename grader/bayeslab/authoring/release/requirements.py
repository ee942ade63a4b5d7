"""What a release must install: the `packages` setting, and whatever its own files import."""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata

from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.authoring.homework import Files
from bayeslab.authoring.python_names import cells, imported, parse_cell
from bayeslab.engine.kit import Kit
from bayeslab.engine.text import decode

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
    """A requirements.txt of these lines, and of what `code` and the parts that are on need.

    It has all of `packages`, but for those that only the parts that are off import.
    """
    sources = [decode(data) for name, data in code.items() if name.endswith(".py")]
    used = _imports([*sources, *_sources(kit, kit.parts)])
    only_elsewhere = _imports(_sources(kit, kit.settings.part.keys() - kit.parts.keys())) - used
    # An import of something that is not installed here is of the kit's own files, or optional.
    modules = (used & _installed().keys()) | (set(allowed(kit)) - only_elsewhere)
    modules -= {"bayeslab", *sys.stdlib_module_names}
    ours = {_project(line): line for line in own_requirements()}
    found: dict[str, str] = {}
    for line in lines:
        found.setdefault(_project(line), line)
    for project in sorted(map(installable_name, modules)):
        found.setdefault(project, ours.get(project, project))
    return "".join(f"{line}\n" for line in found.values()).encode()


def allowed(kit: Kit) -> list[str]:
    modules = {package.partition(".")[0] for package in kit.settings.packages}
    return sorted(modules - {"bayeslab", *sys.stdlib_module_names})


def _sources(kit: Kit, parts: Iterable[str]) -> Iterator[str]:
    for part in parts:
        solution, chapter = kit.root / f"solution/{part}.py", kit.root / f"assignment/{part}.md"
        if solution.exists() and chapter.exists():
            yield kit.solution(part)
            # A cell of a part that is off is read as written, so that no figure is measured for it.
            text = read_chapter(kit, part) if part in kit.parts else decode(chapter.read_bytes())
            yield from cells(re.sub(r"(?m)^\{% .*\n", "", text))


def _imports(sources: Iterable[str]) -> set[str]:
    return {module for source in sources for module in imported(parse_cell(source))}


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

"""One file of a student's folder, with the other files that it needs."""

import os
import re
from pathlib import Path

from bayeslab.engine.reading.cells import CODE_SUFFIXES, Unreadable, read_cells
from bayeslab.engine.reading.entries import Entry, disk_entry, folder_entries
from bayeslab.engine.reading.files import Submission, read_entries
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.text import without_docstrings

_IMPORT = re.compile(r"(?:^[ \t]*(?:import|from)\b|%run|%aimport|import_module).*", re.M)


def with_companions(files: list[Path], starter: Starter) -> Submission:
    """Add the files and folders that the student's lines name: `import helpers`, "stop.txt".

    So an abandoned starter beside the file earns nothing for it, as it will not when left behind.
    """
    folder = files[0].parent
    others = set(os.listdir(folder)) - {file.name for file in files}
    taken = [disk_entry(file.resolve(), file.name) for file in files]
    for entry in taken:  # which grows, since a helper may name further files
        if text := _own_lines(entry, starter):
            imports = "\n".join(_IMPORT.findall(text))
            if named := {name for name in others if _is_named(name, text, imports)}:
                others -= named
                taken += folder_entries(folder, empty_folders=True, keep=named.__contains__)
    return read_entries("", taken)


def _own_lines(entry: Entry, starter: Starter) -> str:
    if not entry.path.endswith(CODE_SUFFIXES) or not entry.regular:
        return ""
    try:
        with entry.open() as file:
            cells = read_cells(entry.path, file.read())
    except Unreadable:
        return ""
    code = (without_docstrings(cell.source) for cell in cells if cell.is_code)
    lines = (line for source in code for line in source.split("\n"))
    return "\n".join(line for line in lines if not starter.holds(line))


def _is_named(name: str, text: str, imports: str) -> bool:
    module = name.removesuffix(".py").removesuffix(".ipynb")
    if module not in text:
        return False
    is_imported = re.search(rf"\b{re.escape(module)}\b", imports)
    if is_imported or name.endswith(".ipynb"):  # a notebook counts only by %run
        return bool(is_imported)
    return bool(re.search(rf"""["'/]{re.escape(name)}["'/\\]""", text))

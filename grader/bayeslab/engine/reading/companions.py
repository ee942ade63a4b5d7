"""One file of a student's folder, with the other files that it needs."""

import re
from pathlib import Path, PurePosixPath

from bayeslab.engine.reading.cells import CODE_SUFFIXES, Unreadable, read_cells
from bayeslab.engine.reading.entries import Entry, disk_entry, folder_entries
from bayeslab.engine.reading.files import Submission, read_entries
from bayeslab.engine.reading.starter import Starter


def with_companions(files: list[Path], starter: Starter) -> Submission:
    """Those that the student's lines name: "helpers.py" in `import helpers`, "stop.txt", "data/".

    So an abandoned starter beside the file earns nothing for it, as it will not when left behind.
    """
    folder = files[0].parent
    others = {entry.path: entry for entry in folder_entries(folder, empty_folders=True)}
    taken: list[Entry] = []
    pending = [disk_entry(file.resolve(), file.name) for file in files]
    while pending:
        taken.append(entry := pending.pop())
        others.pop(entry.path, None)
        text = _own_lines(entry, starter)
        pending += [others.pop(path) for path in list(others) if text and _is_named(path, text)]
    return read_entries("", taken)


def _own_lines(entry: Entry, starter: Starter) -> str:
    if not entry.path.endswith(CODE_SUFFIXES) or not entry.regular:
        return ""
    try:
        with entry.open() as file:
            cells = read_cells(entry.path, file.read())
    except Unreadable:
        return ""
    lines = (line for cell in cells if cell.is_code for line in cell.source.split("\n"))
    return "\n".join(line for line in lines if not starter.holds(line))


def _is_named(path: str, text: str) -> bool:
    top = PurePosixPath(PurePosixPath(path).parts[0])  # the file, or the folder that it is in
    if path.endswith(CODE_SUFFIXES):
        imports = rf"(?m)(?:^\s*(?:import|from)|%run|import_module).*\b{re.escape(top.stem)}\b"
        return bool(re.search(imports, text))
    return bool(re.search(rf"""["'/]{re.escape(top.name)}["'/\\]""", text))

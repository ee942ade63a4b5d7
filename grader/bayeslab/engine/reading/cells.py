"""The Python in a file: a script is one cell, and a notebook has many."""

import io
import json
import re
import tokenize
from typing import NamedTuple

from bayeslab.engine.text import decode

MAX_CODE_MEGABYTES = 4

# Colab's export comments out every line of a cell that starts with a cell magic.
_COLAB_CELL = re.compile(
    r"^# Commented out IPython magic.*\n# %%(?:time|capture|prun)\b.*\n((?:#.*\n?)*)", re.M
)
_COLAB_LINE = re.compile(r"^# ((?: {4})*%(?:time|run) )", re.M)
_WRITEFILE = re.compile(r"\s*%%(?:writefile|file) +(-a +|--append +)?['\"]?([\w/]+\.py)\S* *\n")


class Unreadable(Exception):
    """A file that should hold code does not. The message says why."""


class Cell(NamedTuple):
    origin: str  # the file, and the cell if it is a notebook
    source: str


def is_notebook(data: bytes) -> bool:
    """Go by content, since browsers and students rename files."""
    return data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")


def read_cells(path: str, data: bytes) -> list[Cell]:
    if not data.strip():
        raise Unreadable(f"{path} is empty.")
    if data.startswith(b"%PDF"):
        raise Unreadable(f"{path} is a PDF, which cannot be run.")
    cells = _notebook(path, data) if is_notebook(data) else [Cell(path, _script(data))]
    if sum(len(cell.source) for cell in cells) > MAX_CODE_MEGABYTES * 2**20:
        raise Unreadable(f"{path} holds more than the limit of {MAX_CODE_MEGABYTES} MB of code.")
    return [Cell(origin, _restore(re.sub(r"\r+\n?", "\n", source))) for origin, source in cells]


def written_files(cells: list[Cell]) -> dict[str, bytes]:
    """The modules that a notebook creates with %%writefile."""
    files: dict[str, bytes] = {}
    for match in filter(None, (_WRITEFILE.match(cell.source) for cell in cells)):
        appends, name = match.groups()
        text = f"{match.string[match.end() :]}\n".encode(errors="replace")
        files[name] = files.get(name, b"") + text if appends else text
    return files


def _script(data: bytes) -> str:
    """As Python itself reads it, by its coding line. Else as its editor most likely saved it."""
    try:
        return data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0])
    except (SyntaxError, UnicodeError, LookupError):
        return decode(data)


def _notebook(path: str, data: bytes) -> list[Cell]:
    # Only the sources are read: real notebooks break the schema in ways that do not matter here.
    try:
        notebook = json.loads(decode(data), strict=False)
        if "worksheets" in notebook:
            import nbformat  # slow to import, and only old notebooks need it

            notebook = nbformat.reads(decode(data), as_version=4)
        return [
            Cell(f"{path}, cell {number}", "".join(cell.get("source") or ""))
            for number, cell in enumerate(notebook["cells"], 1)
            if cell.get("cell_type") == "code"
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        reason = f"not a whole notebook: it is truncated or damaged ({error})"
        raise Unreadable(f"{path} is {reason}.") from None


def _restore(source: str) -> str:
    if "# Commented out IPython magic" not in source:
        return source
    source = _COLAB_CELL.sub(lambda cell: "\n\n" + re.sub(r"(?m)^# ?", "", cell[1]), source)
    return _COLAB_LINE.sub(r"\1", source)

"""The text in a file: a script is one code cell, and a notebook has code cells and text cells."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from bayeslab.engine.reading import colab
from bayeslab.engine.text import decode

MAX_CODE_MEGABYTES = 4
CODE_SUFFIXES = (".py", ".ipynb")

_CODING_LINE = re.compile(rb"(?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
_LINE_END = re.compile(r"\r+\n?")
_WRITEFILE = re.compile(r"\s*%%(?:writefile|file) +(-a +|--append +)?['\"]?(\w[\w./-]*)\S* *\n")


class Unreadable(Exception):
    """A file that should hold code does not. The message goes after its name: "is empty"."""


class Cell(NamedTuple):
    origin: str  # "hw.py", or "hw.ipynb, cell 3"
    source: str
    is_code: bool = True


def _is_notebook(data: bytes) -> bool:
    """Go by content, since browsers and students rename files."""
    return data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")


def read_cells(path: str, data: bytes) -> list[Cell]:
    if not data.strip():
        raise Unreadable("is empty")
    if data.startswith(b"%PDF"):
        raise Unreadable("is a PDF, which cannot be run")
    declared = _CODING_LINE.match(data)
    text = decode(data, declared[1].decode() if declared else None)
    cells = _notebook_cells(path, text) if _is_notebook(data) else [Cell(path, text)]
    if sum(len(cell.source) for cell in cells if cell.is_code) > MAX_CODE_MEGABYTES * 2**20:
        raise Unreadable(f"holds more than the limit of {MAX_CODE_MEGABYTES} MB of code")
    return [cell._replace(source=_LINE_END.sub("\n", cell.source)) for cell in cells]


def _notebook_cells(path: str, text: str) -> list[Cell]:
    # Only the sources are read: real notebooks break the schema in ways that do not matter here.
    try:
        notebook = json.loads(text, strict=False)
        if "worksheets" in notebook:  # the format of before 2015, where code is called "input"
            notebook = notebook["worksheets"][0]
        return [
            Cell(
                origin=f"{path}, cell {number}",
                source="".join(cell.get("source") or cell.get("input") or ""),
                is_code=cell.get("cell_type") == "code",
            )
            for number, cell in enumerate(notebook["cells"], 1)
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        reason = f"not a whole notebook: it is truncated or damaged ({error})"
        raise Unreadable(f"is {reason}") from None


def writefiles(cells: Iterable[Cell]) -> dict[str, bytes]:
    """The files that a notebook creates with %%writefile, by their names."""
    sources = [cell.source for cell in cells if cell.is_code]
    sources += [cell for source in sources for cell in colab.magic_cells(source)]
    files: dict[str, bytes] = {}
    for match in filter(None, map(_WRITEFILE.match, sources)):
        appends, name = match.groups()
        text = match.string[match.end() :].removesuffix("\n") + "\n"
        if ".." not in name:
            before = files.get(name, b"") if appends else b""
            files[name] = before + text.encode(errors="replace")
    return files

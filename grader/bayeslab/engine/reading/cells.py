"""The text in a file: a script is one code cell, and a notebook has code cells and text cells."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from bayeslab.engine.reading.magics import RUN_THEIR_BODY
from bayeslab.engine.text import decode

MAX_CODE_MEGABYTES = 4
CODE_SUFFIXES = (".py", ".ipynb")

_CODING_LINE = re.compile(rb"(?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
_WRITEFILE = re.compile(r"\s*%%(?:writefile|file) +(-a +|--append +)?['\"]?(\w[\w./-]*)\S* *\n")

# Colab's export to .py comments out each line that starts with %, and all of a %% cell.
_COLAB_NOTICE = "# Commented out IPython magic"
_COLAB_CELL = re.compile(rf"^{_COLAB_NOTICE}.*\n(# %%(\w+).*\n)((?:#.*\n?)*)", re.M)
_COLAB_LINE = re.compile(r"^# ([ \t]*%(?!%).*)", re.M)
_MATTERS = re.compile(r"\s*%(time|run|cd|env|aimport|pylab)\b")


class Unreadable(Exception):
    """A file that should hold code does not. The message goes after its name: "is empty"."""


class Cell(NamedTuple):
    origin: str  # "hw.py", or "hw.ipynb, cell 3"
    source: str
    is_code: bool = True


def is_notebook(data: bytes) -> bool:
    """Go by content, since browsers and students rename files."""
    return data[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"{")


def read_cells(path: str, data: bytes) -> list[Cell]:
    if not data.strip():
        raise Unreadable("is empty")
    if data.startswith(b"%PDF"):
        raise Unreadable("is a PDF, which cannot be run")
    declared = _CODING_LINE.match(data)
    text = decode(data, declared and declared[1].decode())
    cells = _notebook_cells(path, text) if is_notebook(data) else [Cell(path, text)]
    if sum(len(cell.source) for cell in cells if cell.is_code) > MAX_CODE_MEGABYTES * 2**20:
        raise Unreadable(f"holds more than the limit of {MAX_CODE_MEGABYTES} MB of code")
    return [cell._replace(source=re.sub(r"\r+\n?", "\n", cell.source)) for cell in cells]


def _notebook_cells(path: str, text: str) -> list[Cell]:
    # Only the sources are read: real notebooks break the schema in ways that do not matter here.
    try:
        notebook = json.loads(text, strict=False)
        if "worksheets" in notebook:
            import nbformat  # slow to import, and only old notebooks need it

            notebook = nbformat.reads(text, as_version=4)
        return [
            Cell(
                origin=f"{path}, cell {number}",
                source="".join(cell.get("source") or ""),
                is_code=cell.get("cell_type") == "code",
            )
            for number, cell in enumerate(notebook["cells"], 1)
        ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        reason = f"not a whole notebook: it is truncated or damaged ({error})"
        raise Unreadable(f"is {reason}") from None


def written_files(cells: Iterable[Cell]) -> dict[str, bytes]:
    """The files that a notebook creates with %%writefile, by their names."""
    sources = [cell.source for cell in cells if cell.is_code]
    sources += [_uncommented(c[1] + c[3]) for s in sources for c in _COLAB_CELL.finditer(s)]
    files: dict[str, bytes] = {}
    for match in filter(None, map(_WRITEFILE.match, sources)):
        appends, name = match.groups()
        text = match.string[match.end() :].removesuffix("\n") + "\n"
        if ".." not in name:
            files[name] = (files.get(name, b"") if appends else b"") + text.encode(errors="replace")
    return files


def before_colab_export(source: str) -> str:
    """Bring back the code that Colab commented out. Every line keeps its number."""
    if _COLAB_NOTICE not in source:
        return source

    def restored(cell: re.Match[str]) -> str:
        if cell[2] in RUN_THEIR_BODY:
            return "\n\n" + _uncommented(cell[3])
        return "\n" * cell[0].count("\n")

    def restored_line(line: re.Match[str]) -> str:
        """In open brackets, `%` is an operator. Elsewhere "# % of all" is a real comment."""
        above = re.sub("#.*", "", line.string[: line.start()].rpartition("\n\n")[2])
        opened, closed = (sum(map(above.count, brackets)) for brackets in ("([{", ")]}"))
        goes_on = opened > closed or above.endswith("\\\n")
        return line[1] if goes_on or _MATTERS.match(line[1]) else line[0]

    return _COLAB_LINE.sub(restored_line, _COLAB_CELL.sub(restored, source))


def _uncommented(lines: str) -> str:
    return re.sub(r"(?m)^# ?", "", lines)

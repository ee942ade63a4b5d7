"""Tables as spreadsheets save them. Each cell knows its place, so that one can be changed alone."""

import codecs
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bayeslab.engine.errors import UsageError
from bayeslab.engine.text import recognise

MAX_MEGABYTES = 100
_ROWS_ABOVE_HEADER = 30


class Row(NamedTuple):
    line: int
    cells: list[str]  # unquoted and trimmed
    spans: list[tuple[int, int]]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass
class Table:
    path: Path
    text: str
    separator: str
    header: Row
    rows: list[Row]  # those below the header that are not empty
    bom: bytes
    encoding: str

    def column(self, *headings: str) -> int | None:
        found = [i for i, cell in enumerate(self.header.cells) if simplified(cell) in headings]
        if len({simplified(self.header.cells[i]) for i in found}) < len(found):
            raise UsageError(f"{self.path}: two columns are called {self.header.cells[found[0]]}")
        return min(
            found, key=lambda i: headings.index(simplified(self.header.cells[i])), default=None
        )

    def with_cells(self, column: int, values: list[tuple[Row, str]]) -> bytes:
        """The file with some cells of one column replaced, and every other byte as it was."""
        pieces, done = [], 0
        for row, value in sorted(values):
            missing = max(0, column + 1 - len(row.spans))
            start, end = (row.spans[-1][1],) * 2 if missing else row.spans[column]
            quoted = self.separator in value or self.text[start:end].lstrip().startswith('"')
            pieces += [self.text[done:start], self.separator * missing]
            pieces.append(f'"{value}"' if quoted else value)
            done = end
        return self.bom + "".join([*pieces, self.text[done:]]).encode(self.encoding)


def simplified(text: str) -> str:
    """Without case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def plain_id(text: str) -> str:
    """A spreadsheet drops leading zeros and may add a decimal part."""
    return re.sub(r"^0+(?=\d+$)", "", re.sub(r"(?<=\d)[.,]0+$", "", text.casefold()))


def read_table(path: Path, is_header: Callable[[Row, list[Row]], bool]) -> Table | None:
    """Find the separator, and the row that `is_header` accepts given the rows after it."""
    if not path.is_file():
        raise UsageError(f"cannot read {path}: no such file")
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise UsageError(f"{path} is larger than the limit of {MAX_MEGABYTES} MB")
    if path.suffix.lower() == ".zip":
        raise UsageError(f"{path} is a zip: unpack it first")
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is a workbook: save it as CSV")
    text, encoding = recognise(data)
    marks = (codecs.BOM_UTF32_LE, codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    bom = next((mark for mark in marks if data.startswith(mark)), b"")
    for separator in ",;\t|":
        top = list(islice(_rows(text, separator), _ROWS_ABOVE_HEADER))
        for number, row in enumerate(top):
            if is_header(row, top[number + 1 :]):
                rows = list(_rows(text, separator))[number + 1 :]
                rows = [other for other in rows if other.cells != row.cells]  # a repeated header
                return Table(path, text, separator, row, rows, bom, encoding)
    return None


def _rows(text: str, separator: str) -> Iterator[Row]:
    # The csv module cannot say where a cell lies in the file.
    mark = re.escape(separator)
    cell = re.compile(rf'( *"((?:[^"]++|"")*+)" *|[^{mark}\r\n]*)({mark}|\r*\n|\r|\Z)')
    row, line = Row(1, [], []), 1
    for match in cell.finditer(text):
        row.cells.append((match[1] if match[2] is None else match[2].replace('""', '"')).strip())
        row.spans.append(match.span(1))
        line += match[1].count("\n")
        if match[3] != separator:
            if any(row.cells):
                yield row
            line += 1
            row = Row(line, [], [])


def number(text: str, where: str) -> float | None:
    """A number with either decimal mark, or None for other text."""
    text = re.sub(r"[\s']", "", unicodedata.normalize("NFKC", text)).replace("\u2212", "-")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]000", text):
        raise UsageError(f"{where}: {text} could be read as thousands: write it without the zeros")
    # The last mark is the decimal one, as Canvas has it.
    pattern = r"(?=\D{0,2}\d)([-+]?(?:\d*|\d{1,3}(?:[.,]\d{3})+))(?:[.,](\d*))?([eE][-+]?\d\d?)?"
    if not (match := re.fullmatch(pattern, text)):
        return None
    return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or ''}0{match[3] or ''}")

"""Tables as spreadsheets save them. Each cell knows its place, so that one can be changed alone."""

import codecs
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from bayeslab.engine.errors import UsageError
from bayeslab.engine.text import recognise
lazy from bayeslab.tables.workbook import sheets_as_csv

MAX_MEGABYTES = 100
_ROWS_ABOVE_HEADER = 30


class Row(NamedTuple):
    line: int
    cells: list[str]  # unquoted and trimmed
    spans: list[tuple[int, int]]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


HeaderTest = Callable[[Row, list[Row]], bool]


@dataclass
class Table:
    path: Path
    text: str
    separator: str
    header: Row
    rows: list[Row]  # those of data
    filler: list[Row]  # the empty rows and repeated headers among them
    bom: bytes
    encoding: str

    def column(self, *headings: str) -> int | None:
        found = [i for i, cell in enumerate(self.header.cells) if simplified(cell) in headings]
        if len({simplified(self.header.cells[i]) for i in found}) < len(found):
            raise UsageError(f"{self.path}: two columns are called {self.header.cells[found[0]]}")
        return min(
            found, key=lambda i: headings.index(simplified(self.header.cells[i])), default=None
        )

    @cached_property
    def decimal_mark(self) -> str:
        """That of the first number which shows it, or else the one that goes with the separator."""
        cells = (cell for row in self.rows for cell in row.cells)
        decimals = (re.fullmatch(r"\d+([.,])(\d{1,2}|\d{5})", cell) for cell in cells)
        usual = "," if self.separator == ";" else "."
        return next((decimal[1] for decimal in decimals if decimal), usual)

    def edited(self, column: int, values: Mapping[int, str], without: Collection[int]) -> bytes:
        """The file with `values`, by line, in one column, and `without` some other columns.

        Every other byte stays as it was.
        """
        pieces, done = [], 0
        for row in sorted([self.header, *self.rows, *self.filler]):
            cells = [self.text[start:end] for start, end in row.spans]
            if value := values.get(row.line):
                cells += [""] * (column + 1 - len(cells))
                quoted = self.separator in value or cells[column].lstrip().startswith('"')
                cells[column] = f'"{value}"' if quoted else value
            kept = (cell for place, cell in enumerate(cells) if place not in without)
            pieces += [self.text[done : row.spans[0][0]], self.separator.join(kept)]
            done = row.spans[-1][1]
        return self.bom + "".join([*pieces, self.text[done:]]).encode(self.encoding)


def simplified(text: str) -> str:
    """Without case, spaces and punctuation, except that "Lab 1-11" is not "Lab 11-1"."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    spaced = "".join(sign if is_letter(sign) else " " for sign in folded)
    return re.sub(r"(?<=\d) +(?=\d)", "-", spaced).replace(" ", "")


def is_letter(sign: str) -> bool:
    """Unlike `str.isalnum`, this counts the vowel signs of Indic scripts, and emoji."""
    return unicodedata.category(sign).startswith(("L", "M", "N", "So"))


def plain_id(text: str) -> str:
    """A spreadsheet drops leading zeros and may add a decimal part."""
    return re.sub(r"^0+(?=\d+$)", "", re.sub(r"(?<=\d)[.,]0+$", "", text.casefold()))


def read_table(path: Path, is_header: HeaderTest) -> Table | None:
    """Find the separator or sheet, and the row that `is_header` accepts given the rows after it."""
    if not path.is_file():
        raise UsageError(f"cannot read {path}: no such file")
    if path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise UsageError(f"{path} is larger than the limit of {MAX_MEGABYTES} MB")
    if path.suffix.lower() == ".zip":
        raise UsageError(f"{path} is a zip: unpack it first")
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(path, data, is_header)
    text, encoding = recognise(data)
    marks = (codecs.BOM_UTF32_LE, codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    bom = next((mark for mark in marks if data.startswith(mark)), b"")
    for separator in ",;\t|":
        if parts := _split(_rows(text, separator), is_header):
            return Table(path, text, separator, *parts, bom, encoding)
    return None


def _split(rows: Iterator[Row], is_header: HeaderTest) -> tuple[Row, list[Row], list[Row]] | None:
    """The header, the rows of data below it, and the empty rows and repeated headers there."""
    start = list(islice(rows, _ROWS_ABOVE_HEADER))
    top = [row for row in start if any(row.cells)]
    header = next((row for i, row in enumerate(top) if is_header(row, top[i + 1 :])), None)
    if not header:
        return None
    data: list[Row] = []
    filler: list[Row] = []
    for row in chain(start[start.index(header) + 1 :], rows):
        (data if any(row.cells) and row.cells != header.cells else filler).append(row)
    return header, data, filler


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
            if row.cells != [""]:
                yield row
            line += 1
            row = Row(line, [], [])


def _read_workbook(path: Path, data: bytes, is_header: HeaderTest) -> Table | None:
    """A sheet becomes the CSV that the spreadsheet would save, which is what an LMS takes."""
    tables = {}
    for title, text in sheets_as_csv(path, data, MAX_MEGABYTES).items():
        rows = (row._replace(line=line) for line, row in enumerate(_rows(text, ","), 1))
        if parts := _split(rows, is_header):
            tables[title] = Table(path, text, ",", *parts, codecs.BOM_UTF8, "utf-8")
    if len(filled := [title for title in tables if tables[title].rows]) > 1:
        raise UsageError(f"{path}: the sheets {' and '.join(filled)} both hold the table: keep one")
    return max(tables.values(), key=lambda table: len(table.rows), default=None)


def number(text: str, where: str, decimal_mark: str = "") -> float | None:
    """A number with either decimal mark, or None for other text.

    "1,200" is refused, unless the comma is known to be this file's `decimal_mark`.
    """
    text = re.sub(r"[\s']", "", unicodedata.normalize("NFKC", text)).replace("\u2212", "-")
    doubtful = re.fullmatch(r"([-+]?[1-9]\d{0,2})([.,])(\d{3})", text)
    if doubtful and (doubtful[2] != decimal_mark or doubtful[3] == "000"):
        whole, mark, rest = doubtful.groups()
        raise UsageError(
            f"{where}: {text} can be read in two ways: write {whole}{rest} or {whole}{mark}{rest}0"
        )
    # The last mark is the decimal one, as Canvas has it.
    pattern = r"(?=\D{0,2}\d)([-+]?(?:\d*|\d{1,3}(?:[.,]\d{3})+))(?:[.,](\d*))?([eE][-+]?\d\d?)?"
    if not (match := re.fullmatch(pattern, text)):
        return None
    return float(f"{re.sub('[.,]', '', match[1])}.{match[2] or ''}0{match[3] or ''}")


def as_csv(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    """A table in which no text turns into a formula, whichever separator a spreadsheet expects."""
    lines = (",".join(map(_harmless, row)) + "\r\n" for row in rows)
    return "".join(lines).encode("utf-8-sig")  # without the mark, Excel garbles names


def _harmless(cell: str | float | None) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else f"{cell:.10g}"
    # Quoting is not enough: where `;` separates, a quote that follows a comma counts for nothing.
    text = re.sub(r'(^|[;\t\r\n])(?=[ "]*[-=+@])', r"\1'", cell)
    return '"{}"'.format(text.replace('"', '""')) if re.search(r'[,;"\t\r\n]', text) else text

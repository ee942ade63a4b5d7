"""An Excel workbook's sheets as text, each cell as its author typed it."""

import csv
import io
import warnings
import zipfile
from datetime import datetime
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from bayeslab.engine.errors import UsageError


def sheets_as_csv(path: Path, data: bytes, max_megabytes: int) -> dict[str, str]:
    """By title. Row N of a sheet is row N of its text."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= max_megabytes * 2**20:
            # openpyxl warns of each feature that it would lose if it saved the file.
            with warnings.catch_warnings(action="ignore"):
                values = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
                formulas = load_workbook(io.BytesIO(data), read_only=True)
                return {s.title: _as_csv(s, formulas[s.title]) for s in values.worksheets}
    except Exception as error:  # a damaged workbook can raise anything that zip or XML code does
        raise UsageError(
            f"{path} is no readable .xlsx workbook ({error}): save it as .xlsx or CSV, "
            "without a password"
        ) from None
    raise UsageError(f"{path} unpacks to more than the limit of {max_megabytes} MB")


def _as_csv(values: Any, formulas: Any) -> str:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs store a wrong size
    pairs = zip(values.iter_rows(), formulas.iter_rows(), strict=True)
    rows = [list(map(_text, *pair, strict=False)) for pair in pairs]
    text = io.StringIO()
    width = max([2, *map(len, rows)])
    csv.writer(text).writerows(row + [""] * (width - len(row)) for row in rows)
    return text.getvalue()


def _text(cell: Any, as_typed: Any) -> str:
    match cell.value:
        case None if as_typed.value and cell.data_type == "n":
            return str(as_typed.value)  # a formula that was never worked out is no empty cell
        case None:
            return ""
        case datetime() as moment if "h" not in cell.number_format.lower() and not moment.hour:
            return str(moment.date())
        case int() | float() as share if "%" in cell.number_format:
            return f"{share * 100:.15g}%"
        case float() as decimal:
            return f"{decimal:.15g}"
        case other:
            return str(other)

"""Tables as spreadsheets save them."""

import csv
import io
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from bayeslab.engine.errors import UsageError
from bayeslab.engine.text import decode
from bayeslab.tables import as_csv, number, read_table


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("8.5", 8.5),
        ("8,50", 8.5),
        ("1.234,5", 1234.5),
        (",5", 0.5),
        ("9.25E+01", 92.5),
        ("EX", None),
        ("1.2.3", None),
    ],
)
def test_numbers(text, value):
    assert number(text, "") == value


@given(
    st.text(st.characters(exclude_categories=["Cs"])),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_names_in_any_script_are_read_as_written(name, encoding):
    assert decode(f"id,{name}".encode(encoding)) == f"id,{name}"


CELLS = st.text('ab é,;"\n', max_size=6).map(lambda text: f"x{text}x")


@given(st.lists(st.lists(CELLS, min_size=2, max_size=2), min_size=1), st.sampled_from(",;\t"))
def test_tables_read_as_the_csv_module_writes_them(tmp_path_factory, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["one", "two"], *rows])
    path = tmp_path_factory.getbasetemp() / "table.csv"
    path.write_bytes(text.getvalue().encode())
    table = read_table(path, lambda row, _: row.cells == ["one", "two"])
    assert [row.cells for row in table.rows] == rows
    changed = table.edited(1, {row.line: "1,5" for row in table.rows}, without=()).decode()
    read = list(csv.reader(io.StringIO(changed, newline=""), delimiter=separator))
    assert read[1:] == [[first, "1,5"] for first, _ in rows]


def test_three_digits_after_a_mark_need_the_files_own_mark():
    assert number("66.667", "", decimal_mark=".") == 66.667
    for text, mark in [("1,200", ""), ("1,200", "."), ("1.000", ".")]:
        with pytest.raises(UsageError, match=f"B2: {text} can be read in two ways"):
            number(text, "B2", mark)


@given(st.lists(st.text('a=+-@;,\t\n" 1', max_size=6), min_size=1), st.sampled_from(",;\t"))
def test_no_text_becomes_a_formula_under_any_separator(texts, separator):
    text = io.StringIO(as_csv([texts]).decode("utf-8-sig"), newline="")
    cells = [cell for row in csv.reader(text, delimiter=separator) for cell in row]
    assert not any(cell.lstrip(" ").startswith(tuple("=+-@")) for cell in cells)


def test_numbers_and_plain_text_are_written_as_they_are():
    assert (
        as_csv([["Li-Ong, Ana", -9, 1234.567, None]])
        == b'\xef\xbb\xbf"Li-Ong, Ana",-9,1234.567,\r\n'
    )


def student_table(path):
    return read_table(path, lambda row, _: "student" in row.cells)


def test_a_workbook_is_read_as_it_was_typed(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Notes to self"])
    sheet = workbook.create_sheet("Marks")
    typed = [1004, 0.1 + 0.2, -0.2, date(2027, 3, 5), datetime(2027, 3, 5, 23, 59), "=4+4", "a\nb"]
    for row in (["HW 1"], [], ["student", "score"], typed, [], ["Zoë"]):
        sheet.append(row)
    sheet["C4"].number_format = "0%"
    workbook.save(path := tmp_path / "marks.xlsx")
    first, second = student_table(path).rows
    assert first.cells == [
        "1004",
        "0.3",
        "-20%",
        "2027-03-05",
        "2027-03-05 23:59:00",
        "=4+4",
        "a\nb",
    ]
    assert (first.line, second.line, second.cell(0)) == (4, 6, "Zoë")

    workbook.copy_worksheet(sheet)
    workbook.save(path)
    with pytest.raises(UsageError, match="Marks and Marks Copy both hold the table"):
        student_table(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(UsageError, match=r"no readable \.xlsx workbook"):
        student_table(path)

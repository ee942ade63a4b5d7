import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeslab.classroom.download import Download, Work
from bayeslab.classroom.filling import fill
from bayeslab.classroom.gradebook import read_gradebook
from bayeslab.classroom.matching import Matcher
from bayeslab.engine.errors import UsageError
from bayeslab.engine.text import decode
from bayeslab.tables import number, read_table

# Each has @ where Mira Veld's 85 of 100 must go.
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (55),Current Score\n"
    ",,,,,Manual Posting,\n    Points Possible,,,,,10.00,(read only)\n"
    '"Veld, Mira",4821,7,mv,A,@,50.00\n"Veld, Mira",9,4821,mv2,A,,\n'
)
BOOKS = {
    "canvas": ("canvas", ["4821"], CANVAS, "utf-8", "8.50"),
    "canvas, as Excel saves it in Europe": (
        "canvas",
        ["4821"],
        "sep=;\r\nGrades für NLP\r\n\r\nstudent;id;HW 1 (55)\r\nPoints Possible;;10,00\r\n"
        "Veld, Mira;4821;@\r\n;;\r\n",
        "cp1252",
        "8,50",
    ),
    "moodle": (
        "moodle",
        ["7734"],
        'Identifier,"Full name",Status,Grade,"Maximum Grade","Grade can be changed"\n'
        '"Participant 7734","Mira Veld","Submitted, ""late""\nby a day",@,20.00,Yes\n',
        "utf-8-sig",
        "17.00",
    ),
    "moodle in German": (
        "moodle",
        ["7734"],
        'ID,"Vollständiger Name",Status,Bewertung,Bestwertung,"Bewertung kann geändert werden"\n'
        'Teilnehmer/in7734,"Mira Veld",Abgegeben,@,"20,00",Ja\n',
        "utf-8-sig",
        '"17,00"',
    ),
    "blackboard": (
        "blackboard",
        ["mveld"],
        '"Last Name"\t"First Name"\t"Username"\t"Total [Total Pts: up to 10 Score] |1"\t'
        '"HW 1 [Total Pts: 10 Score] |664617"\r\n"Veld"\t"Mira"\t"MVeld"\t""\t"@"\r\n',
        "utf-16",
        "8.50",
    ),
    "brightspace": (
        "brightspace",
        ["51234"],
        "OrgDefinedId,Last Name,First Name,HW 1 Points Grade <Numeric MaxPoints:40 Weight:5>,"
        "End-of-Line Indicator\n#001,Veld,Mira,@,#\n#51234,Li,Ana,,#\n",
        "utf-8",
        "34.00",
    ),
    "gradescope into canvas": ("gradescope", ["007"], CANVAS, "utf-8", "8.50"),
}


def filled(tmp_path, text, lms="canvas", ids=("4821",), score=85, encoding="utf-8", **options):
    (tmp_path / "book.csv").write_bytes(text.encode(encoding))
    book = read_gradebook(tmp_path / "book.csv")
    download = Download(
        lms, [Work("Mira Veld", list(ids), [], lms=lms, student="Mira", key="m")], []
    )
    column = book.choose(options.get("column"), "")
    ours, overwrite = options.get("ours", {}), options.get("overwrite", False)
    return fill(book, column, download, {"m": (score, 100)}, ours, overwrite)


@pytest.mark.parametrize("name", BOOKS)
def test_one_cell_changes_and_no_other_byte(tmp_path, name):
    lms, ids, text, encoding, value = BOOKS[name]
    result = filled(tmp_path, text.replace("@", ""), lms, ids, encoding=encoding)
    assert result.data == text.replace("@", value).encode(encoding)


@pytest.mark.parametrize("entry", ["7.00", "EX", "0"])
def test_anothers_entry_is_kept_unless_told(tmp_path, entry):
    text = CANVAS.replace("@", entry)
    kept = filled(tmp_path, text)
    assert kept.data == text.encode() and f"has {entry}" in str(kept.problems)
    assert b"8.50" in filled(tmp_path, text, overwrite=True).data


def test_our_own_earlier_entry_is_replaced(tmp_path):
    ours = {}
    uploaded = filled(tmp_path, CANVAS.replace("@", ""), ours=ours).data.decode()
    renamed = uploaded.replace("HW 1", "Bayes").replace("Veld", "Smith")
    assert filled(tmp_path, renamed, score=90, ours=ours).data.decode() == renamed.replace(
        "8.50", "9.00"
    )


def test_a_download_of_late_work_alone_blanks_no_earlier_grade(tmp_path):
    ours, export = {}, CANVAS.replace("@", "")
    for score in (85, 70, 85):
        filled(tmp_path, export, score=score, ours=ours)
    late = filled(tmp_path, export, ids=["9"], score=60, ours=ours).data.decode()
    assert late == CANVAS.replace("@", "8.50").replace("mv2,A,", "mv2,A,6.00")


def test_moodle_gets_no_grade_that_it_would_skip(tmp_path):
    lms, ids, text, *_ = BOOKS["moodle"]
    result = filled(tmp_path, text.replace("@", ""), lms, ids, score=110)
    assert result.data.decode() == text.replace("@", "20.00") and "Cut" in str(result.problems)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"lms": "folder", "ids": []}, "namesake"),
        ({"ids": ["1"]}, "not in the gradebook"),
        ({"score": None}, "the grader broke"),
    ],
)
def test_nothing_is_guessed(tmp_path, options, problem):
    text = CANVAS.replace("@", "")
    result = filled(tmp_path, text, **options)
    assert result.data == text.encode() and any(problem in heading for heading in result.problems)


def test_two_columns_need_a_choice(tmp_path):
    text = "Student,ID,HW 1 (55),HW 10 (56)\nPoints Possible,,10,20\nMira,4821"
    with pytest.raises(UsageError, match=r"--column: HW 1 \(55\); HW 10 \(56\)"):
        filled(tmp_path, text)
    assert filled(tmp_path, text, column="hw 1").data.endswith(b"4821,8.50")
    assert filled(tmp_path, text, column="56").data.endswith(b"4821,,17.00")


def test_a_column_without_points_is_refused(tmp_path):
    with pytest.raises(UsageError, match="how many points"):
        filled(tmp_path, "Student,ID,HW 1 (55)\nMira,4821,\n")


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
    changed = table.with_cells(1, [(row, "1,5") for row in table.rows]).decode()
    read = list(csv.reader(io.StringIO(changed, newline=""), delimiter=separator))
    assert read[1:] == [[first, "1,5"] for first, _ in rows]


@pytest.mark.parametrize(
    "head",
    ["Identifier,Full name,Group,Grade,Maximum Grade\n", "Kennung,Voller Name,Gruppe,Note,Max\n"],
)
def test_a_moodle_teams_number_is_no_participants(tmp_path, head):
    rows = ["12,Ana Li,Other", "3,Bo,@", "4,Cy,@"]
    text = head + "".join(f"Participant {row},,10.00\n" for row in rows)
    team = filled(tmp_path, text.replace("@", "Mira Veld"), "moodle", ["12"])
    assert team.data.decode() == text.replace("@,", "Mira Veld,8.50")
    assert not filled(tmp_path, text, "moodle", ["12"]).entered


def test_ids_of_different_systems_are_not_confused(tmp_path):
    text = "Student,ID,SIS User ID,HW (5)\nPoints Possible,,,10.00\nBo,42,7,\nMira Veld,43,8,\n"
    (tmp_path / "book.csv").write_text(text)
    works = [Work("Mira Veld", ["42"], [], key="namesake"), Work("Bo B", ["7"], [], key="bo")]
    works = [replace(work, lms="gradescope") for work in works]
    matcher = Matcher(read_gradebook(tmp_path / "book.csv"), works)
    assert [[p.name for p in matcher.candidates(work)] for work in works] == [[], ["Bo"]]


def test_an_id_and_a_name_are_weighed_together(tmp_path):
    text = "Student,ID,SIS User ID,HW (5)\nBo,42,7,\nCy,43,8,\nDi,44,9,\nEd,45,10,\n"
    (tmp_path / "book.csv").write_text(text)
    works = [Work("Bo", ["7"], []), Work("Cy", ["cy@example.org"], []), Work("Di", ["10"], [])]
    works = [replace(work, lms="gradescope") for work in works]
    matcher = Matcher(read_gradebook(tmp_path / "book.csv"), works)
    found = [[person.name for person in matcher.candidates(work)] for work in works]
    assert found == [["Bo"], ["Cy"], ["Ed", "Di"]]


def test_the_only_column_is_not_taken_for_another_assignment(tmp_path):
    (tmp_path / "book.csv").write_text("Username,Midterm [Total Pts: 10] |1\nmv,\n")
    with pytest.raises(UsageError, match="--column: Midterm"):
        read_gradebook(tmp_path / "book.csv").choose(None, "HW_1")

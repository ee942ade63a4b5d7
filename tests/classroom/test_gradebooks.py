"""Which cells of a gradebook are changed, and what the LMS is sent."""

import csv
import io

import pytest
from openpyxl import Workbook

from bayeslab.classroom.enrolment.gradebook import read_gradebook
from bayeslab.classroom.lms.hand_in import HandIn
from bayeslab.classroom.publishing.filling import GradeToEnter, fill_gradebook
from bayeslab.engine.errors import UsageError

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
    (tmp_path / "book.csv").write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
    book = read_gradebook(tmp_path / "book.csv")
    late = options.get("late", False)
    work = HandIn("Mira Veld", list(ids), lms=lms, late=late, student="Mira", key="m")
    column = book.choose(options.get("column"), "")
    ours, overwrite = options.get("ours", {}), options.get("overwrite", False)
    return fill_gradebook(book, column, [GradeToEnter(work, score, 100)], ours, overwrite)


@pytest.mark.parametrize("name", BOOKS)
def test_one_cell_changes_and_no_other_byte(tmp_path, name):
    lms, ids, text, encoding, value = BOOKS[name]
    result = filled(tmp_path, text.replace("@", ""), lms, ids, encoding=encoding)
    assert result.data == text.replace("@", value).encode(encoding)


@pytest.mark.parametrize("entry", ["7.00", "B+", "0"])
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
    assert filled(tmp_path, text, column="56").data.endswith(b"4821,17.00")


def test_a_column_without_points_is_refused(tmp_path):
    with pytest.raises(UsageError, match="how many points"):
        filled(tmp_path, "Student,ID,HW 1 (55)\nMira,4821,\n")


def test_the_only_column_is_not_taken_for_another_assignment(tmp_path):
    (tmp_path / "book.csv").write_text("Username,Midterm [Total Pts: 10] |1\nmv,\n")
    with pytest.raises(UsageError, match="--column: Midterm"):
        read_gradebook(tmp_path / "book.csv").choose(None, "HW_1")


@pytest.mark.parametrize("name", ["canvas", "moodle", "blackboard", "brightspace"])
def test_a_workbook_gives_the_csv_that_the_lms_takes(tmp_path, name):
    lms, ids, text, _, value = BOOKS[name]
    rows = list(csv.reader(io.StringIO(text), delimiter="\t" if name == "blackboard" else ","))
    workbook, saved = Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append([int(c) if c.isdigit() else c.strip("@") or None for c in row])
    workbook.save(saved)
    data = filled(tmp_path, saved.getvalue(), lms, ids).data
    expected = [[value if cell == "@" else cell for cell in row] for row in rows]
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == expected


@pytest.mark.parametrize(
    ("lms", "before", "after"),
    [
        (
            "canvas",
            "Student,ID,Section,Notes,Exam (54),HW (55),Final Score,Override Score\n"
            "Points Possible,,,,50,10,(read only),\n,,,,,,,\nMira,4821,A,ill,40,,80,90\n",
            "Student,ID,Section,HW (55),Final Score\n"
            "Points Possible,,,10,(read only)\n,,,,\nMira,4821,A,8.50,80\n",
        ),
        (
            "blackboard",
            "Username,Exam [Total Pts: 50 Score] |1,Notes|3,HW [Total Pts: 10] |2\n4821,40,ill,\n",
            "Username,HW [Total Pts: 10] |2\n4821,8.50\n",
        ),
        (
            "brightspace",
            "Username,Name,HW Points Grade <Numeric MaxPoints:10>,Exam Points Grade,"
            "Talk Text Grade,Adjusted Final Grade Numerator,End-of-Line Indicator\n"
            "#mv,Mira Veld,,40,ok,90,#\n",
            "Username,Name,HW Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n"
            "#mv,Mira Veld,8.50,#\n",
        ),
    ],
)
def test_an_upload_holds_no_other_assignments_marks(tmp_path, lms, before, after):
    assert filled(tmp_path, before, lms, column="HW").data.decode() == after


@pytest.mark.parametrize("cell", ["EX", "ex", "N/A", "Exempt"])
def test_an_excusal_survives_overwriting(tmp_path, cell):
    result = filled(tmp_path, text := CANVAS.replace("@", cell), overwrite=True)
    assert result.data == text.encode() and "Kept as excused" in result.problems


@pytest.mark.parametrize(
    ("uploaded", "cell", "late", "expected"),
    [
        ([], "0.00", True, "8.50"),  # the mark for missing work
        ([], "0.00", False, "0.00"),
        ([], "5.00", True, "5.00"),
        ([7.9], "5.90", True, "8.50"),  # less 20%
        ([7.9], "7.60", True, "8.50"),  # less 3%
        ([8.5], "7.50", True, "8.50"),  # or Canvas would deduct a second time
        ([1.5], "0.00", True, "8.50"),  # the deduction took all there was
        ([7.9], "5.90", False, "5.90"),
        ([7.9], "7.00", True, "7.00"),
        ([7.9], "6.25", True, "6.25"),
        ([7.9], "9.90", True, "9.90"),
        ([7.9], "0.00", True, "0.00"),
    ],
)
def test_canvas_own_marks_are_told_from_a_persons(tmp_path, uploaded, cell, late, expected):
    ours = {"55, 4821": list(uploaded)}
    for _ in range(2):  # the second time on the same export, before any upload
        result = filled(tmp_path, CANVAS.replace("@", cell), ours=ours, late=late)
        assert result.data.decode() == CANVAS.replace("@", expected)


def test_a_persons_zero_after_the_automatic_one_is_kept(tmp_path):
    ours = {}
    for cell, expected in [("0.00", "8.50"), ("7.50", "8.50"), ("0.00", "0.00")]:
        result = filled(tmp_path, CANVAS.replace("@", cell), ours=ours, late=True)
        assert result.data.decode() == CANVAS.replace("@", expected)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Needs Grading", "8.50"),
        ("Needs Grading(3.00)", "8.50"),
        ("In Progress (3.00)", "8.50"),
        ("Needs Grading(8.50)", "8.50"),
        ("Needs Grading(7.00)", "Needs Grading(7.00)"),
        ("Exempt(3.00)", "Exempt(3.00)"),
    ],
)
def test_blackboard_wraps_our_grade_after_a_resubmission(tmp_path, cell, expected):
    lms, ids, text, *_ = BOOKS["blackboard"]
    result = filled(tmp_path, text.replace("@", cell), lms, ids, ours={"664617, MVeld": [3.0]})
    assert result.data.decode() == text.replace("@", expected)


@pytest.mark.parametrize("points", ["Total Pts: 1,200", "Punkte: 1.200,00", "Total : 1 200"])
def test_thousands_of_points(tmp_path, points):
    text = f"Username\tNB [{points} Score] |7\nmv\t"
    assert filled(tmp_path, text, "blackboard", ["mv"], 15).data.endswith(b"\t180.00")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (CANVAS.replace("@", '"1,200"'), "line 4, column HW 1: 1,200 can be read in two ways"),
        (CANVAS.replace("10.00", "1.200"), "column HW 1: 1.200 can be read in two ways"),
        ("Username,NB [Punkte: 1.200 Score] |7\nmv,", "1.200 can be read in two ways"),
        ("Username,NB [Total Pts: 20 Percentage] |7\nmv,", "it shows percentages"),
        ('Identifier,Full name,Grade,Scale\nParticipant 7,Mira,,"Fail\nPass"', "on a scale"),
        ('ID,Name,Status,Bewertung,Skala\nTeilnehmer/in7,Mira,-,,"Nein\nJa"', "on a scale"),
        ("Identifier,Full name,Grade\nParticipant 7,Mira,", "Maximum Grade"),
        ("First name,Email address,Assignment: NB (Real)\nMira,m@x.org,-", "whole gradebook"),
        (
            "Vorname,Name,E-Mail,NB,Zuletzt\nA,B,a@x,-,1789000000\nC,D,c@x,-,1789000000",
            "whole gradebook",
        ),
    ],
)
def test_what_cannot_be_scaled_stops_the_run(tmp_path, text, said):
    with pytest.raises(UsageError) as refusal:
        filled(tmp_path, text)
    assert said in str(refusal.value)


def test_a_table_of_ones_own_gets_the_score_as_it_is(tmp_path):
    text = "Name,Grade,HW 1.1,HW 11\nMira Veld,,,"
    assert filled(tmp_path, text, "folder", []).data.endswith(b"Veld,85.00,,")
    assert filled(tmp_path, text, "folder", [], column="hw 1-1").data.endswith(b"Veld,,85.00,")

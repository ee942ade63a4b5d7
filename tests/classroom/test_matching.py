"""From the names in a download to the rows of a gradebook."""

import csv
import io
import re
import unicodedata
from datetime import datetime

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.classroom.enrolment.download import read_download
from bayeslab.classroom.enrolment.gradebook import read_gradebook
from bayeslab.classroom.enrolment.matching import hand_in_for, match
from bayeslab.classroom.lms.hand_in import HandIn
from bayeslab.classroom.publishing.filling import GradeToEnter, fill_gradebook
from support import write

MOODLE = ["Identifier", "Full name", "Status", "Grade", "Maximum Grade"]
TEAMS = ["Identifier", "Full name", "Status", "Group", "Grade", "Maximum Grade"]
TEAMS_IN_GERMAN = ["Kennung", "Voller Name", "Status", "Gruppe", "Note", "Max"]
CANVAS = ["Student", "ID", "SIS User ID", "HW (5)"]
BRIGHTSPACE = ["OrgDefinedId", "Username", "Name", "HW Points Grade <Numeric MaxPoints:100>"]
WHEN = "Sep 14, 2026 905 PM"


def gradebook(folder, rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    (folder / "book.csv").write_bytes(text.getvalue().encode())
    return read_gradebook(folder / "book.csv")


def works_in(folder, book, paths):
    """Each file holds its own number, by which the works are returned."""
    export = write(folder / "class.zip", {path: str(i) for i, path in enumerate(paths)})
    works = read_download(export, folder / "out", {person.own_id for person in book.people}).works
    return {int(next(iter(work.read().files.values()))): work for work in works}


def owners(tmp_path, rows, *paths):
    """For each path, the names in the rows that get its grade."""
    book = gradebook(tmp_path, rows)
    works = works_in(tmp_path, book, paths)
    people = match(book, list(works.values())).people
    return [[person.name for person in people.get(works[i].key, [])] for i in range(len(paths))]


def teams(headings, *names):
    rows = [[f"Participant {i}", f"S{i} X", "-", team, "", "20.00"] for i, team in enumerate(names)]
    return [headings, *rows]


@pytest.mark.parametrize("headings", [TEAMS, TEAMS_IN_GERMAN])
@pytest.mark.parametrize(
    ("names", "folder", "expected"),
    [
        (["Lab 1-11", "Lab 11-1", "Lab 1-11"], "Lab 1-11_1", ["S0 X", "S2 X"]),
        (["Lab A", "lab a", "Lab A."], "lab a_7", ["S1 X"]),
        (["R&D: Bo's", "Other"], "Ramp;D Bos_7", ["S0 X"]),
        (["Lab_1", "Lab 1"], "Lab 1_7", []),  # Moodle spells both alike
        (["Default group", "A", "Default group"], "Default group", ["S0 X", "S2 X"]),
        (["A", "B"], "Since renamed_1", []),  # a team's number is no participant's
        (["A", "A"], "A-S1 X_1", ["S1 X"]),
        (["A", "A"], "A-Participant_1", ["S1 X"]),
    ],
)
def test_moodle_teams(tmp_path, headings, names, folder, expected):
    path = f"{folder}_assignsubmission_file/hw.py"
    assert owners(tmp_path, teams(headings, *names), path) == [expected]


@pytest.mark.parametrize("called", ["lm 李 明", "Participant", "A wholly new name"])
def test_a_moodle_participants_number_decides(tmp_path, called):
    rows = [
        MOODLE,
        ["Participant 7", "李 明", "-", "", "20"],
        ["Participant 8", called, "", "", 20],
    ]
    assert owners(tmp_path, rows, f"{called}_7_assignsubmission_file/hw.py") == [["李 明"]]


def test_a_moodle_worksheet_tells_the_time(tmp_path):
    status, time = "Submitted for grading - 3 mins late", "Monday, 14 September 2026, 9:05 PM"
    rows = [["Participant 7", "A", status, "", 20, time], ["Participant 8", "B", "No", "", 20, "-"]]
    people = gradebook(tmp_path, [[*MOODLE, "Last modified (submission)"], *rows]).people
    times = [(person.late, person.submitted_at) for person in people]
    assert times == [(True, datetime(2026, 9, 14, 21, 5)), (False, None)]


def test_a_canvas_quiz(tmp_path):
    people = {"Abara, Ada": 1001, "李明": 1002, "Lab 2": 1003, "Other": 21003}
    rows = [CANVAS, *([name, user, "", ""] for name, user in people.items())]
    stems = ["abara_ada1001", "1002", "lab_21003", "gone_bo31001"]
    paths = [f"{stem}_question_555_700{i}_core.py" for i, stem in enumerate(stems)]
    assert owners(tmp_path, rows, *paths) == [["Abara, Ada"], ["李明"], ["Lab 2"], []]


@pytest.mark.parametrize(
    ("called", "expected"),
    [
        ("N0111 - Ada Abara", "Ada Abara"),
        ("N0111 Ada Abara", "Ada Abara"),
        ("Ada Ada Abara", "Ada Abara"),
        ("lm 李明", "李明"),
        ("李 明", "李明"),
    ],
)
def test_a_brightspace_username_before_the_name(tmp_path, called, expected):
    rows = [BRIGHTSPACE, ["#N0111", "#ada", "Ada Abara", ""], ["#N0112", "#lm", "李明", ""]]
    path = f"111-555 - {called}- 5 March 2026 1203 PM - core.py"
    assert owners(tmp_path, rows, path) == [[expected]]


@pytest.mark.parametrize(
    ("entry", "listed", "fits"),
    [
        ("abaraada", "Ada Abara", True),
        ("Ana Li Ong", "Li-Ong, Ana", True),
        ("sean_oneil", "O'Neil, Sean", True),
        ("Zoe\u0308 Ng (1)", "ZOË NG", True),
        ("Ana Li", "An Ali", False),
        ("Zoe Ng", "Zoë Ng", False),
        ("राम", "रमा", False),
        ("Lab 1-11", "Lab 11-1", False),
        ("Lab 1 11", "Lab 111", False),
        ("Team 🐍", "Team 🦀", False),
    ],
)
def test_tidying_keeps_different_names_apart(tmp_path, entry, listed, fits):
    assert owners(tmp_path, [CANVAS, [listed, 1, "", ""]], f"{entry}.py") == [[listed] * fits]


def test_names_that_tidy_to_one_are_both_listed_and_left_blank(tmp_path):
    rows = [CANVAS, ["Points Possible", "", "", 10], ["Li Ming", 1, "", ""], ["Ming Li", 2, "", ""]]
    book = gradebook(tmp_path, rows)
    grade = GradeToEnter(works_in(tmp_path, book, ["Li Ming.py"])[0], 5, 10)
    filled = fill_gradebook(book, book.columns[0], [grade], {}, overwrite=True)
    assert filled.data == (tmp_path / "book.csv").read_bytes()
    assert [*filled.problems.values()] == [["Li Ming (could be Li Ming, line 3; Ming Li, line 4)"]]


def test_ids_that_a_student_may_have_typed(tmp_path):
    rows = [[name, 42 + i, 7 + i, ""] for i, name in enumerate(["Bo", "Cy", "Di", "Ed", "Flo"])]
    typed = {"Bo B": "007", "Cy": "cy@example.org", "Di": "10", "Ed": "10", "Flo": "42"}
    works = [HandIn(name, [known], lms="gradescope", key=name) for name, known in typed.items()]
    matches = match(gradebook(tmp_path, [CANVAS, *rows]), works)
    found = {key: person.name for key, (person,) in matches.people.items()}
    assert found == {"Bo B": "Bo", "Cy": "Cy", "Ed": "Ed"}
    assert [person.name for person in matches.could_be["Di"]] == ["Ed", "Di"]


@pytest.mark.parametrize(
    "rows",
    [
        teams(TEAMS, "S1 X", "S1 X"),
        [BRIGHTSPACE, ["1", "", "Bo", ""], ["2", "", "Bo", ""]],
        [CANVAS, ["Bo", 1, 2, ""], ["Bo", 2, 1, ""]],
    ],
)
def test_someone_without_work_can_be_stored_and_given_a_grade(tmp_path, rows):
    book = gradebook(tmp_path, rows)
    assert len(book.people) == 2
    for person in book.people:
        work = msgspec.json.decode(msgspec.json.encode(hand_in_for(book, person)), type=HandIn)
        assert match(book, [work]).people == {work.key: [person]}


def without(signs, name):
    return re.sub(f"[{re.escape(signs)}]", "", name)


def in_moodle(name):
    return without("&<>\"`|':\\/", name).replace("_", " ")


# For each kind of download: the headings, the row of student i, and the path of their work.
LAYOUTS = {
    "canvas": (
        CANVAS,
        lambda i, name: [name, 1000 + i, "", ""],
        lambda i, name: f"{''.join(filter(str.isalnum, name.lower()))}_{1000 + i}_{7000 + i}_hw.py",
    ),
    "moodle": (
        MOODLE,
        lambda i, name: [f"Participant {i}", name, "-", "", "100.00"],
        lambda i, name: f"{in_moodle(name)}_{i}_assignsubmission_file/hw.py",
    ),
    "moodle teams": (
        TEAMS,
        lambda i, name: [f"Participant {i}", f"Member {i}", "-", name, "", "100.00"],
        lambda i, name: f"{in_moodle(name)}_{i + 1}_assignsubmission_file/hw.py",
    ),
    "blackboard": (
        ["Name", "Username", "HW [Total Pts: 100 Score] |5"],
        lambda i, name: [name, f"u{i}", ""],
        lambda i, name: f"HW_u{i}_attempt_2026-09-14-21-05-33_hw.py",
    ),
    "brightspace": (
        BRIGHTSPACE,
        lambda i, name: [f"#N{i}", "", name, ""],
        lambda i, name: f"5{i}-8 - {without('/:', name)} - {WHEN}/hw.py",
    ),
    "folder": (
        CANVAS,
        lambda i, name: [name, 10**9 + i, "", ""],
        lambda i, name: f"{without('/:', name)}/hw{i}.py",
    ),
}
BY_ID = ("canvas", "moodle", "blackboard")
# Few pieces, so that names often differ in nothing but punctuation, case or order.
PIECES = st.sampled_from([*"aAßé1 -_.,'&/:李明राम🐍", "ss", "e\u0301", "11", "Li", " - ", "x" * 70])
NAMES = st.builds(
    lambda start, pieces: unicodedata.normalize("NFC", start + "".join(pieces)).strip(),
    st.sampled_from("aA李रΣ"),
    st.lists(PIECES, max_size=5),
)


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=80, deadline=None, derandomize=True)
@given(names=st.lists(NAMES, min_size=2, max_size=8, unique=True), data=st.data())
def test_no_grade_reaches_anothers_row(tmp_path_factory, layout, names, data):
    headings, row_of, path_of = LAYOUTS[layout]
    maxima = [["Points Possible", "", "", 100]] if headings is CANVAS else []
    folder = tmp_path_factory.getbasetemp()
    book = gradebook(folder, [headings, *maxima, *(row_of(*pair) for pair in enumerate(names))])
    handing_in = sorted(data.draw(st.sets(st.sampled_from(range(len(names))), min_size=2)))
    works = works_in(folder, book, [path_of(i, names[i]) for i in handing_in])
    grades = [GradeToEnter(work, handing_in[number], 100) for number, work in works.items()]

    filled = fill_gradebook(book, book.columns[0], grades, {}, overwrite=False)

    rows = list(csv.reader(io.StringIO(filled.data.decode())))[-len(names) :]
    cells = [row[book.columns[0].place] for row in rows]
    for i, cell in enumerate(cells):
        right = f"{i}.00" if i in handing_in else ""
        assert cell == right or (cell == "" and layout not in BY_ID)
    listed = " ".join(line for lines in filled.problems.values() for line in lines)
    assert all(grade.work.student in listed for grade in grades if not cells[grade.score])


def test_a_blackboard_username_with_an_underscore_and_no_receipt(tmp_path):
    rows = [["Username", "HW [Total Pts: 10] |5"], ["veld", ""], ["m_veld", ""]]
    assert owners(tmp_path, rows, "HW_1_m_veld_attempt_2026-09-14-21-05-33_hw.py") == [["m_veld"]]

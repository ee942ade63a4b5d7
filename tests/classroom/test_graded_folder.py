"""Nothing that a person put or changed in the folder of grades is lost."""

import pytest

from bayeslab.engine.errors import UsageError
from made_up_class import GRADEBOOK, work
from support import edit, write

ADA = "abaraada_1001_7001_hw.py"


def refusal(course, *arguments, **options):
    before = course.files()
    with pytest.raises(UsageError) as refused:
        course.grade(*arguments, **options)
    assert course.files() == before
    return str(refused.value)


@pytest.mark.parametrize(
    "name", ["index.html", "feedback/abaraada_1001.html", "gradebook.csv", "grades.csv", "results"]
)
def test_a_first_run_leaves_a_persons_file_alone(course, name):
    course.hand_in({ADA: work()})
    write(course.out, {name: "mine"})
    assert name in refusal(course, GRADEBOOK)


@pytest.mark.parametrize("name", ["grades.csv", "gradebook.csv", "feedback/abaraada_1001.html"])
def test_a_hand_edit_stops_the_rerun_until_it_is_moved(course, name):
    course.hand_in({ADA: work()})
    course.grade(GRADEBOOK)
    edit(course.out / name, "Ada", "Ada!")
    assert "overrides.csv" in refusal(course, GRADEBOOK)
    (course.out / name).rename(course.out / "mine")
    course.grade(GRADEBOOK)
    assert "Ada!" in course.page("mine") and "Ada!" not in course.page(name)


def test_a_rerun_changes_no_byte_and_removes_only_our_outdated_files(course):
    course.hand_in({ADA: work("Because.")})
    course.grade(GRADEBOOK)
    write(course.out, {"feedback/notes.txt": "mine"})
    before = course.files()
    assert "0 graded now" in course.grade(GRADEBOOK) and course.files() == before
    (course.out / "index.html").unlink()
    course.grade(GRADEBOOK)
    assert course.files() == before
    (course.home / "class" / ADA).rename(course.home / "class/ana.py")
    assert "--gradebook renews it: gradebook.csv" in course.grade()
    assert not (course.out / "feedback.zip").exists()
    assert sorted(path.name for path in course.out.glob("feedback/*")) == ["ana.html", "notes.txt"]


def test_another_homework_needs_saying_so(course):
    course.hand_in({"ana.py": work()})
    course.override("ana,,90 of 100,")
    course.grade()
    assert "the parts bpe, not core" in refusal(course, parts="core")
    assert "`90 out of 100`" in refusal(course, parts="core", change_homework=True)
    course.override()
    course.configure(title="Homework 2")
    assert "--change-homework" in refusal(course)
    course.grade(parts="core", change_homework=True)
    course.grade(parts="core")
    assert course.scores() == {"ana": "100/100"}


@pytest.fixture
def older(course):
    course.unpack_older_folder()
    return course


def test_an_older_folder_opens_whole(older):
    edit(older.out / "feedback/dahldev_1004.html", "Off by one", "Off by one. See me")
    before = older.files()
    assert "the parts bpe, not core" in refusal(older, parts="core")
    # This grader gives everyone full marks for the code, as a mended check might.
    said = older.grade(GRADEBOOK)
    assert older.scores() == {
        "abaraada": "105/106",
        "dahldev": "104/106",  # raised from 5 to 9 then, and worth 10 now
        "enoeli": "90/106",
        "gillgus": "100/106",
    }
    assert "Dahl, Dev 103/106 -> 104/106" in said and "kept in: earlier-reports/" in said
    lost = set(before.values()) - set(older.files().values())
    assert all("instructor-only" in path.parts for path in before if before[path] in lost)
    assert "See me" in older.page("earlier-reports/feedback/dahldev_1004.html")
    uploaded = GRADEBOOK.replace("ddahl,NLP 1,", "ddahl,NLP 1,19.43")
    older.grade(uploaded)
    assert older.entered()["Dahl, Dev"] == "19.62"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("grades.csv", ",105,", ",106,"),
        ("grades.csv", "Well", "Badly"),
        ("gradebook.csv", "19.81", "20"),
    ],
)
def test_an_edited_grade_in_an_older_folder_stops_the_run(older, name, old, new):
    edit(older.out / name, old, new)
    assert name in refusal(older, GRADEBOOK)

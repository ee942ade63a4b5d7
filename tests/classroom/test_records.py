"""Overrides, lateness, added work, partners and regrades, as a class's files give them."""

import re
import shutil
from datetime import datetime, timedelta, timezone

import openpyxl
import pytest

from bayeslab.engine.errors import UsageError
from made_up_class import ESSAY, GRADEBOOK, work
from support import write

ADA, DEV = "abaraada_1001_7001_hw.py", "dahldev_1004_7004_hw.py"
DUE = datetime(2027, 3, 5, 23, 59)


def test_an_answer_that_awaits_its_mark_holds_the_grade_back(course):
    course.hand_in({ADA: work("Because."), DEV: work()})
    assert "Not entered: written answers await marks: Abara, Ada" in course.grade(GRADEBOOK)
    assert course.entered() == {"Dahl, Dev": "18.87"}
    course.override(f"Ada Abara,{ESSAY},3,")
    course.grade(GRADEBOOK)
    assert course.entered()["Abara, Ada"] == "19.43"
    row = course.rows()["abaraada"]
    assert (row["name"], row[ESSAY], row["merge_pair"]) == ("Abara, Ada", "3", "20")


@pytest.mark.parametrize(
    ("steps", "final"),
    [
        (["ana,,66.4,", f"ana,{ESSAY},6,"], "72.4/106"),  # the total was out of 100
        ([f"ana,,66.4,\nana,{ESSAY},6,"], "72.4/106"),
        ([f"ana,{ESSAY},6,", "ana,,66.4,"], "66.4/106"),  # it was out of 106
        ([f"ana,{ESSAY},6,", "ana,,66.4 of 100,"], "72.4/106"),
        (["ana,,66.4 of 106,"], "66.4/106"),
    ],
)
def test_a_total_includes_the_marks_that_were_there_before_it(course, steps, final):
    course.hand_in({"ana.py": work("Because.", merge_pair=0, bpe_learn=0)})
    for count in range(len(steps) + 1):
        course.override(*steps[:count])
        course.grade()
    course.grade()
    assert course.scores() == {"ana": final} and course.rows()["ana"]["awaiting_marks"] == "0"


def test_a_regrade_lifts_a_raised_score_and_is_remembered(course):
    course.hand_in({"ana.py": work(bpe_decode=7), "bo.py": work(bpe_decode=7), "cy.py": work()})
    course.override("ana,bpe_decode,9,", "bo,bpe_decode,2,")
    course.grade()
    assert '<s class="soft">7</s> <b class="failed">9/10' in course.page("feedback/ana.html")
    course.hand_in({"ana.py": work(), "bo.py": work()})
    assert "Grade moved: ana 99/106 -> 100/106\n" in course.grade() + "\n"
    assert "gives 2 where the grader now gives 10" in course.rows()["bo"]["needs_a_look"]
    course.override("ana,bpe_decode,9,", "bo,bpe_decode,2,", "cy,,50,")
    assert "moved" not in course.grade()
    assert "from 99/106 to 100/106" in course.page("index.html")
    assert "from <b>99/106</b> to <b>100/106</b>" in course.page("feedback/ana.html")
    assert "regrade" not in course.page("feedback/cy.html")


def test_a_changed_answer_keeps_its_mark_and_is_flagged(course):
    course.hand_in({"ana.py": work("First thoughts.")})
    course.override(f"ana,{ESSAY},2,")
    course.grade()
    course.hand_in({"ana.py": work("Second thoughts.")})
    course.grade()
    assert "has changed since" in course.rows()["ana"]["needs_a_look"]
    assert course.scores() == {"ana": "102/106"}


def test_adjustments_follow_a_regrade(course):
    course.hand_in({name: work(merge_pair=10) for name in ("ana.py", "bo.py", "cy.py", "di.py")})
    rows = ["ana,,-20.00%", "bo,,-9", "bo,,5", "cy,merge_pair,+4", "di,,-100"]
    course.override(*rows, header="student,question,adjust")
    course.grade()
    assert [row["score"] for row in course.rows().values()] == ["72", "86", "94", "0"]
    course.hand_in({name: work() for name in ("ana.py", "bo.py", "cy.py")})
    course.grade()
    assert [row["score"] for row in course.rows().values()] == ["80", "96", "100", "0"]


def test_the_late_policy_and_extensions(course):
    times = {"ana": "05-23-59-40", "bo": "06-00-20-00", "cy": "06-23-00-00", "di": "07-01-00-00"}
    times |= {"ed": "20-00-00-00", "flo": "07-20-00-00"}
    course.hand_in({f"HW_{n}_attempt_2027-03-{t}_hw.py": work() for n, t in times.items()})
    course.configure(course={"due": DUE})
    course.grade()
    assert set(course.scores().values()) == {"100/106"}
    assert [row["late"] for row in course.rows().values()] == ["", *["late"] * 5]
    course.configure(late={"percent_per_day": 10, "grace_minutes": 30, "max_percent": 50})
    course.override("flo,7 March 2027", header="student,due")
    assert "0 graded now" in course.grade()
    assert [row["score"] for row in course.rows().values()] == "100 100 90 80 50 100".split()  # noqa: SIM905
    assert "Handed in 2 days late: -20%." in course.rows()["di"]["comment"]


def test_lateness_without_a_time_or_a_zone_is_never_guessed(course):
    course.configure(course={"due": DUE}, late={"percent_per_day": 10})
    course.hand_in({"castrocam_LATE_1003_7003_hw.py": work()})
    assert "the download tells no time: castrocam" in course.grade()
    shutil.rmtree(course.home / "class")
    entry = "{':submitters': [{':name': Ann}], ':created_at': 2027-03-06 04:00:00.000000000 Z}"
    course.hand_in(
        {"submission_1/hw.py": work(), "submission_metadata.yml": f"submission_1: {entry}"}
    )
    with pytest.raises(UsageError, match="needs one too"):
        course.grade()
    for hours, score in ((-5, "100/106"), (1, "90/106")):
        course.configure(course={"due": DUE.replace(tzinfo=timezone(timedelta(hours=hours)))})
        course.grade()
        assert course.scores() == {"Ann": score}


def test_moodles_times_come_from_its_worksheet(course):
    course.configure(course={"due": DUE}, late={"percent_per_day": 10})
    course.hand_in({"Ana Lee_71_assignsubmission_file/hw.py": work()})
    assert "tells no time: for anyone" in course.grade()
    course.grade(
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
        'Participant 71,Ana Lee,Submitted for grading,,20.00,"Saturday, 6 March 2027, 9:00 AM"'
    )
    assert course.scores() == {"Ana Lee": "90/106"}


def test_added_work_partners_and_students_who_are_only_in_the_gradebook(course):
    course.hand_in({ADA: work("Because.", merge_pair=0), DEV: work(merge_pair=0)})
    write(course.out / "added", {"Dev Dahl.py": work(), "1011/hw.py": work(merge_pair=14)})
    rows = [
        f"aabara,{ESSAY},6,,",
        "abaraada,,,Bo Brandt,",
        "1002,,,,-33",
        "eeno,,53,,",
        "hhan,,,,5",
    ]
    course.override(*rows, header="student,question,score,partner,adjust")
    said = course.grade(GRADEBOOK)
    assert course.entered() == {
        "Abara, Ada": "16.23",
        "Brandt, Bo": "10.00",
        "Dahl, Dev": "18.87",
        "Eno, Eli": "10.00",
        "Katz, Kit": "17.74",
    }
    assert "no work and no score: Han, Hye" in said and "added/: Dahl, Dev; Katz, Kit" in said
    course.hand_in({"enoeli_1005_7005_hw.py": work()})
    course.grade(GRADEBOOK)
    assert course.entered()["Eno, Eli"] == "18.87"
    course.grade()  # the names are known from the last export
    assert course.rows()["enoeli"]["name"] == "Eno, Eli"


def test_a_bonus_for_one_partner_comes_on_top_of_the_pairs_penalty(course):
    course.hand_in({"ana.py": work(), "bo.py": "", "cy.py": ""})
    rows = ["ana,,-20%", "bo,ana,+5", "cy,ana,-20%"]
    course.override(*rows, header="student,partner,adjust")
    course.grade()
    assert course.scores() == {"ana": "80/106", "bo": "85/106", "cy": "80/106"}


@pytest.mark.parametrize("name", ["dev-dahl.py", "Dev Dahl (1).py", "DevDahl.py"])
def test_added_work_is_matched_as_a_download_is_and_a_stranger_is_listed(course, name):
    course.hand_in({DEV: work(merge_pair=0)})
    write(course.out / "added", {name: work(), "Ada hw1.py": work()})
    assert "rename them in added/: Ada hw1\n" in course.grade(GRADEBOOK)
    assert course.entered() == {"Dahl, Dev": "18.87"}


def test_added_work_is_matched_by_name_without_a_gradebook_too(course):
    course.hand_in({"Dev Dahl.py": work(merge_pair=0)})
    write(course.out / "added", {"dahl-dev (1).py": work()})
    course.grade()
    assert course.scores() == {"Dev Dahl": "100/106"}


def test_added_work_replaces_canvass_zero_for_missing_work(course):
    course.hand_in({ADA: work()})
    write(course.out / "added", {"Dev Dahl.py": work()})
    book = "Student,ID,Naive Bayes (501)\nPoints Possible,,20\n"
    course.grade(f'{book}"Abara, Ada",1001,0.00\n"Dahl, Dev",1004,0.00\n')
    assert course.entered() == {"Abara, Ada": "0.00", "Dahl, Dev": "18.87"}


def test_a_rerun_with_another_copy_of_the_homework_stops_but_a_kit_may_move(course):
    course.hand_in({ADA: work()})
    course.grade()
    course.home = shutil.copytree(course.home, course.home / "elsewhere")
    course.grade()
    course.home = course.home.parent
    course.configure(seed=12345678901)
    with pytest.raises(UsageError, match=r"the kit in .*elsewhere.*--change-homework"):
        course.grade()
    assert "1 graded now" in course.grade(change_homework=True)


def test_two_who_name_each_other_as_partners_get_one_grade(course):
    course.hand_in({"ana.py": work(), "bo.py": work(merge_pair=0)})
    course.override("ana,bo", "bo,ana", header="student,partner")
    course.grade()
    assert set(course.scores().values()) == {"100/106"}


def test_a_student_who_left_the_download_is_not_graded_on_their_overrides_alone(course):
    course.hand_in({ADA: work(), DEV: work(merge_pair=0)})
    course.override("dahldev,merge_pair,8,")
    course.grade(GRADEBOOK)
    (course.home / "class" / DEV).unlink()
    assert "not applied: not in this download: Dahl, Dev" in course.grade(GRADEBOOK)
    assert list(course.scores()) == ["abaraada"]
    assert (course.out / "absent/dahldev_1004.json").exists()
    assert not (course.out / "feedback/dahldev_1004.html").exists()


def test_a_fault_is_no_grade_unless_a_person_gives_one(course):
    course.hand_in({ADA: "# breaks the grader", DEV: "# breaks the grader"})
    course.override("dahldev,,53 of 106,")
    assert "Not entered: the grader broke: Abara, Ada" in course.grade(GRADEBOOK)
    assert course.entered() == {"Dahl, Dev": "10.00"}
    assert "2 graded now" in course.grade(GRADEBOOK)


@pytest.mark.parametrize("called", ["veldmira", "4821.0"])
def test_an_override_follows_a_renamed_student(course, called):
    course.hand_in({"veldmira_4821_7001_hw.py": work(merge_pair=0)})
    course.override(f"{called},,90,")
    course.grade()
    shutil.rmtree(course.home / "class")
    course.hand_in({"smithmira_4821_7002_hw.py": work(merge_pair=5)})
    assert "new name: veldmira -> smithmira" in course.grade()
    assert "not in this download" not in course.grade()
    assert course.scores() == {"smithmira": "90/106"}
    assert [path.stem for path in course.out.glob("feedback/*")] == ["smithmira_4821"]
    course.hand_in({"veldmira_4900_7003_hw.py": ""})
    course.override("veldmira,,90,")
    with pytest.raises(UsageError, match="could be"):
        course.grade()


def test_a_placeholder_id_does_not_make_two_students_one(course):
    course.override("Ann,,90,")
    for name in ("Ann", "Bob"):
        person = f"{{':name': {name}, ':sid': N/A, ':email': {name}@example.org}}"
        listing = f"submission_1: {{':submitters': [{person}]}}"
        course.hand_in({"submission_1/hw.py": "", "submission_metadata.yml": listing})
        course.grade()
    assert course.scores() == {"Bob": "100/106"}


def test_decisions_follow_a_task_that_is_turned_off_or_the_run_says_which_cannot(course):
    course.hand_in({"ana.py": work(bpe_decode=0, merge_pair=0), "bo.py": work()})
    course.override("ana,bpe_decode,5,", "ana,merge_pair,10,", "bo,,95,")
    course.grade()
    course.configure(off=["bpe_decode"])
    with pytest.raises(UsageError, match=r"line 4: 95 was given out of 100 .* `95 of 90`"):
        course.grade()
    course.override("ana,bpe_decode,5,", "ana,merge_pair,10,", "bo,,85 of 90,")
    assert "the task is off: ana (bpe_decode)" in course.grade()
    assert course.scores() == {"ana": "80/96", "bo": "85/96"}


def test_overrides_as_spreadsheets_save_them(course):
    course.hand_in({"Zoë.py": work(), "bo.py": work(), "a;=1+1;b.py": work(), "=1+1.py": ""})
    text = "Marks\n\nStudent;Question;Score;Comment\nzoË;;92,5;=Well argued\n".encode("cp1252")
    write(course.out, {"overrides.csv": text})
    book = openpyxl.Workbook()
    book.active.append(["student", "adjust", "due"])
    book.active.append(["bo", -0.2, DUE])
    book.active["B2"].number_format = "0%"
    book.save(course.out / "overrides.xlsx")
    course.grade()
    row = course.rows()["Zoë"]
    assert (row["score"], row["raw_score"], course.scores()["bo"]) == ("92.5", "100", "80/106")
    assert "'=1+1" in course.rows() and not re.search(
        r"(^|[,;])=", course.page("grades.csv").replace('"a;=1+1;b"', "")
    )
    assert (course.out / "overrides.csv").read_bytes() == text
    write(course.out, {"overrides.old.csv": "student,score\nbo,1"})
    course.override("bo,-10%", header="student,adjust")
    assert "decisions are settled: bo" in course.grade() and course.scores()["bo"] == "100/106"
    write(course.out, {"overrides.ods": "anything"})
    with pytest.raises(UsageError, match=r"overrides\.ods cannot be read"):
        course.grade()


@pytest.mark.parametrize(
    ("header", "row", "said"),
    [
        ("score", "anna,90", "no student in the download is called `anna`"),
        ("score", "ana,ninety", "`ninety` is not a number"),
        ("score", "ana,9/10", "`9/10` is not out of 106 or 100"),
        ("score,comment", "ana,87,5", "if `87,5` is one score"),
        ("score", "ana,+5", "use `adjust`"),
        ("question,score", "ana,merge_pair,21", "from 0 to 20"),
        ("question,score", "ana,vocab,1", "`vocab` is none of"),
        ("score,comment", "ana,92,5,good", "more cells than headings"),
        ("score", "ana,90\nAna,80", "already has another score"),
        ("question,score,comment,ajust", "ana,,,,-5", "`ajust` is not one of the headings"),
        ("adjust", "ana,-200%", "not an adjustment"),
        ("due", "ana,03/04/2027", "not one clear date"),
        ("due", "ana,March 9", "not one clear date"),
        ("partner", "ana,ana", "partners are two students"),
    ],
)
def test_a_doubtful_override_stops_the_run(course, header, row, said):
    course.hand_in({"ana.py": ""})
    course.override(row, header=f"student,{header}")
    with pytest.raises(UsageError, match=re.escape(said)):
        course.grade()

"""Each LMS's download, as it names things."""

import shutil

import pytest

from bayeslab.classroom.enrolment.download import read_added, read_download
from support import write

RECEIPT = "Name: Mira Veld (m_veld)\nAssignment: HW_1\n"
GRADESCOPE = (
    """
submission_11:
  :submitters:
  - {:name: Mira Veld, :sid: '0042', :email: mv@example.org}
  - {:name: 李明, :sid: '', :email: lm@example.org}
  :created_at: 2026-09-14 21:05:33.000000000 Z
  :results: !ruby/hash:Hash {score: 1}
""".replace("{:name", "{':name'")
    .replace(", :sid", ", ':sid'")
    .replace(", :email", ", ':email'")
)

DOWNLOADS = {
    "canvas": (
        {
            "veldmira_LATE_4821_99310_hw1-1.py": "new",
            "veldmira_LATE_4821_99311_2026_1_data.txt": "d",
            "veldmira_4822_7001_hw.py": "old",
            "veldmira_4822_7002_hw.py": "new",
            "bo_4825_7005_veldmira_LATE_4821_6001_hw.py": "b",
            "group_1_4823_7003_hw.py": "g",
            "李明_4824_text.html": "t",
            "LATE_anon_x7Qp_7004_hw.py": "a",
            "stray.py": "?",
        },
        {
            "veldmira (4821)": {"hw1-1.py": b"new", "2026_1_data.txt": b"d"},
            "veldmira (4822)": {"hw.py": b"new"},
            "bo": {"veldmira_LATE_4821_6001_hw.py": b"b"},
            "group_1": {"hw.py": b"g"},
            "李明": {"text.html": b"t"},
            "anon": {"hw.py": b"a"},
        },
    ),
    "moodle": (
        {
            "Mira Veld_7734_assignsubmission_file/src/hw1.py": "a",
            "Mira Veld_7735_assignsubmission_file_/hw1.py": "b",
            "Zoe\u0308 Ng_7736_assignsubmission_file_my_hw.py": "c",
            "stray.py": "?",
        },
        {
            "Mira Veld (7734)": {"src/hw1.py": b"a"},
            "Mira Veld (7735)": {"hw1.py": b"b"},
            "Zoë Ng": {"my_hw.py": b"c"},
        },
    ),
    "blackboard": (
        {
            "HW_1_m_veld_attempt_2026-09-14-21-05-33.txt": RECEIPT,
            "HW_1_m_veld_attempt_2026-09-14-21-05-33_hw.py": "new",
            "HW_1_m_veld_attempt_2026-09-13-22-00-00_old.py": "old",
            "HW_1_m_veld_attempt_2026-09-15-08-00-00_hw.pdf": "no code",
            "HW_1_a_li_attempt_2026-09-14-10-00-00_hw.py": "b",
            "stray.py": "?",
        },
        {"Mira Veld": {"hw.py": b"new"}, "a_li": {"hw.py": b"b"}},
    ),
    "brightspace": (
        {
            "51234-88120 - Mira Veld - Sep 14, 2026 1005 AM/hw.py": "new",
            "51234-88120 - Mira Veld - Sep 14, 2026 120 AM/hw.py": "old",
            "51234-88120 - Mira Veld - Aug 30, 2026 905 PM/hw.py": "older",
            "51235-88120 - al2026 - Ana Li-Ong - Sep 14, 2026 905 PM - hw - final.py": "b",
            "51236-88120 - . Suharto - 30-09-2026 1405/hw.py": "old",
            "51236-88120 - . Suharto - 01-10-2026 905/hw.py.txt": "new",
            "index.html": "",
            "stray.py": "?",
        },
        {
            "Mira Veld": {"hw.py": b"new"},
            "Ana Li-Ong": {"hw - final.py": b"b"},
            ". Suharto": {"hw.py.txt": b"new"},
        },
    ),
    "gradescope": (
        {
            "assignment_5_export/submission_metadata.yml": GRADESCOPE,
            "assignment_5_export/submission_11/hw.py": "a",
            "assignment_5_export/submission_12/hw.py": "b",
            "assignment_5_export/stray.py": "?",
        },
        {"Mira Veld": {"hw.py": b"a"}, "李明": {"hw.py": b"a"}, "submission_12": {"hw.py": b"b"}},
    ),
    "folder": (
        {"ana/hw.py": "a", "bo.py": "b", "bo.ipynb": "c", "cy/.DS_Store": "", "stray.csv": "?"},
        {"ana": {"hw.py": b"a"}, "bo": {"bo.py": b"b", "bo.ipynb": b"c"}, "cy": {}},
    ),
}


@pytest.mark.parametrize("packing", ["export", "export.zip", "wrapped.zip"])
@pytest.mark.parametrize("lms", DOWNLOADS)
def test_each_file_reaches_its_student(tmp_path, lms, packing):
    files, expected = DOWNLOADS[lms]
    if packing == "wrapped.zip":
        files = {f"Downloads/{name}": data for name, data in files.items()}
    download = read_download(write(tmp_path / packing, files), tmp_path / "out")
    assert {work.lms for work in download.works} == {lms}
    assert {work.student: work.read().files for work in download.works} == expected
    assert [name.partition(".")[0] for name in download.unassigned] == ["stray"]
    assert len({work.key.casefold() for work in download.works}) == len(expected)


def test_lateness_and_a_forgotten_file_are_told(tmp_path):
    canvas = read_download(write(tmp_path / "c", DOWNLOADS["canvas"][0]), tmp_path / "out")
    assert [work.student for work in canvas.works if work.late] == ["anon", "veldmira (4821)"]
    blackboard = read_download(write(tmp_path / "b", DOWNLOADS["blackboard"][0]), tmp_path / "out")
    assert blackboard.works[1].flags == ["Only an earlier attempt holds old.py."]


def test_a_gradebook_settles_a_name_with_digits(tmp_path):
    export = write(tmp_path / "export", {"team_2026_4821_99310_hw.py": ""})
    assert read_download(export, tmp_path / "out", {"4821"}).works[0].ids == ["4821"]


def test_a_class_of_one_and_an_output_folder_inside_it(tmp_path):
    write(tmp_path, {"ana/hw.py": "", "ana/helpers.py": "", "out/results/ana.json": ""})
    assert [work.student for work in read_download(tmp_path, tmp_path / "out").works] == ["ana"]


def students(path, out="out", known_ids=()):
    return [work.student for work in read_download(path, path / out, known_ids).works]


def test_results_inside_the_download_are_no_students(tmp_path):
    earlier = ["graded/overrides.csv", "graded/instructor-only/ana.json", "results/hw1/index.html"]
    write(tmp_path, dict.fromkeys(["ana.py", "bo.py.txt", *earlier], ""))
    assert students(tmp_path, "results/hw1") == ["ana", "bo"]


@pytest.mark.parametrize("pattern", ["hw_2026_09_{}.py", "{}_2026_10_hw.py"])
def test_dated_file_names_are_not_taken_for_canvas(tmp_path, pattern):
    write(tmp_path, {pattern.format(name): "" for name in ("ana", "bo", "cy")})
    assert read_download(tmp_path, tmp_path / "out").works[0].lms == "folder"


def test_a_folder_that_holds_only_the_download(tmp_path):
    write(tmp_path / "submissions.zip", {"ana_1001_7001_hw.py": "", "bo_1002_7002_hw.py": ""})
    assert students(tmp_path) == ["ana", "bo"]
    write(tmp_path / "submissions.zip", {"hw.py": "", "helpers.py": ""})
    assert students(tmp_path) == ["submissions"]


def test_a_zip_made_by_macos(tmp_path):
    path = write(tmp_path / "class.zip", {"NAME_X/hw.py": "", "bo/hw.py": ""})
    path.write_bytes(path.read_bytes().replace(b"NAME_X", "李明".encode()))
    assert students(path) == ["bo", "李明"]


def test_a_brightspace_username_is_told_from_a_first_name(tmp_path):
    people = ["Ana - Maria Li", "jbond Jo Bond", "de la Cruz", "Zng - Zoe Ng"]
    write(tmp_path, {f"5{i}-8 - {p} - Sep 14, 2026 905 PM/hw.py": "" for i, p in enumerate(people)})
    assert students(tmp_path, known_ids={"jbond", "zng"}) == [
        "Ana - Maria Li",
        "de la Cruz",
        "Jo Bond",
        "Zoe Ng",
    ]


@pytest.mark.parametrize(
    ("lms", "times"),
    [
        ("blackboard", ["2026-09-14 10:00:00", "2026-09-14 21:05:33"]),
        ("brightspace", ["None", "2026-09-14 21:05:00", "2026-09-14 10:05:00"]),  # 01-10 is unclear
        ("gradescope", ["2026-09-14 21:05:33+00:00", "None", "2026-09-14 21:05:33+00:00"]),
    ],
)
def test_the_time_of_handing_in(tmp_path, lms, times):
    download = read_download(write(tmp_path / "class.zip", DOWNLOADS[lms][0]), tmp_path / "out")
    assert [str(work.submitted_at) for work in download.works] == times


def test_a_tar_archive_counts_as_code(tmp_path):
    files = {
        "HW_a_attempt_2026-09-13-10-00-00_hw.py": "",
        "HW_a_attempt_2026-09-14-10-00-00_hw.tgz": "",
    }
    (work,) = read_download(write(tmp_path / "class", files), tmp_path / "out").works
    assert [entry.path for entry in work.entries] == ["hw.tgz"]


def test_added_work_is_named_by_its_entry(tmp_path):
    assert not read_added(tmp_path / "added").works
    write(tmp_path / "added", {"Ana Li.tar.gz": "", "1004/hw.py": "", "notes.txt": ""})
    added = read_added(tmp_path / "added")
    assert ([work.name for work in added.works], added.unassigned) == (
        ["1004", "Ana Li"],
        ["notes.txt"],
    )


@pytest.mark.parametrize("packing", ["class", "class.zip"])
def test_an_empty_folder_reaches_the_code_that_writes_there(tmp_path, packing):
    write(tmp_path / "class", {"ana/src/hw.py": "", "bo.ipynb.json": ""})
    (tmp_path / "class/ana/logs").mkdir()
    shutil.make_archive(tmp_path / "class", "zip", tmp_path / "class")
    works = read_download(tmp_path / packing, tmp_path / "out").works
    assert [set(work.read().files) for work in works] == [{"src/hw.py", "logs/"}, {"bo.ipynb.json"}]

"""What a release carries, and which files it leaves alone."""

import re
import sys
import zipfile

import pytest

from bayeslab.authoring import homework
from bayeslab.authoring.new_kit import write_blank
from bayeslab.authoring.release import student_release, targets
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from support import ROOT, UNCONFINED, bayeslab, edit, run, write

SETTINGS = "assignment/assignment.toml"


@pytest.fixture
def blank(tmp_path):
    write_blank(tmp_path / "kit")
    return tmp_path / "kit"


def test_a_blank_kit_has_no_trace_of_the_homework(blank):
    files = homework.matching(blank, ["**/*"]) | student_release.without_answer_key(Kit.open(blank))
    traces = rb"(?i)naive|bayes(?!lab)|movie|federalist|word_features"
    assert not [name for name, data in files.items() if re.search(traces, name.encode() + data)]


def test_packages_are_required_by_the_names_that_install_them(blank):
    edit(blank / SETTINGS, "packages = []", 'packages = ["sklearn", "dateutil", "cv2", "json"]')
    kit = Kit.open(blank)
    students, staff = student_release.without_answer_key(kit), targets.whole_kit(kit)
    for text in (students["requirements.txt"], staff["kit/requirements.txt"]):
        names = re.findall(r"(?m)^[\w-]+", text.decode())
        assert {"scikit-learn", "python-dateutil", "opencv-python-headless"} <= set(names)
        assert "json" not in names and len(set(names)) == len(names)


def test_students_need_not_install_what_only_other_parts_use():
    needed = student_release.without_answer_key(Kit.open(ROOT, "core"))["requirements.txt"]
    assert b"scikit-learn" in needed and b"matplotlib" not in needed


def test_what_is_off_stays_behind(own_kit):
    check = "word_features.public.repeated"
    path = own_kit / "grader/checks/public/core/test_word_features.py"
    path.write_text(
        f"{path.read_text()}\n@(lambda f: f)\ndef test_repeated(student):\n    'Cut.'\n"
    )
    edit(own_kit / SETTINGS, "off = []", f'off = ["binary_counts", "{check}"]')
    files = student_release.without_answer_key(Kit.open(own_kit))
    assert b"lambda f" not in files["checks/public/core/test_word_features.py"]
    homework = (name for name in files if not name.startswith(("bayeslab/", "checks/probes/")))
    assert not [name for name in homework if b"binary_counts" in name.encode() + files[name]]


def test_a_data_file_is_read_alike_at_home_and_in_the_grader(blank, tmp_path):
    write(blank, {"datasets/tables/one.txt": "1", "datasets/private.txt": "no"})
    edit(blank / SETTINGS, "[part.first]", '[part.first]\ncorpora = ["tables"]')
    bayeslab("release", "student", "--kit", blank, "--out", out := tmp_path / "out")
    code = "def mean(x): return int(open('datasets/tables/one.txt').read()) * sum(x) / len(x)"
    write(out, {"first.py": code})
    run(sys.executable, "-m", "pytest", cwd=out)
    assert "10/10" in bayeslab("grade", out / "first.py", "--kit", blank, *UNCONFINED).stdout
    assert not (out / "datasets/private.txt").exists()


def test_a_download_of_the_same_name_is_never_replaced(blank, tmp_path):
    download = write(tmp_path / "hw1.zip", {"ada.py": "work"}).read_bytes()
    for target, out in (("student", "hw1"), ("gradescope", "hw1.zip")):
        done = bayeslab("release", target, "--kit", blank, "--out", tmp_path / out, status=2)
        assert "hw1.zip would be overwritten" in done.stderr
    assert (tmp_path / "hw1.zip").read_bytes() == download and not (tmp_path / "hw1").exists()


def test_only_an_untouched_release_is_replaced(tmp_path):
    folder, archive = tmp_path / "hw", tmp_path / "hw.zip"
    targets.write({"a": b"1", "old": b"1"}, folder, archive)
    write(folder, {"mine": "x"})
    targets.write({"a": b"2"}, folder, archive)
    assert homework.matching(folder, ["*"]) == {"a": b"2", "mine": b"x"}
    write(folder, {"a": "edited"})
    with pytest.raises(UsageError, match="would be overwritten"):
        targets.write({"a": b"3"}, folder, archive)
    with zipfile.ZipFile(archive, "a") as opened:
        assert opened.read("a") == b"2"
        opened.writestr("added by hand", "x")
    with pytest.raises(UsageError, match="would be overwritten"):
        targets.write({"a": b"3"}, None, archive)


def test_init_needs_an_empty_folder(tmp_path):
    with pytest.raises(UsageError, match="not an empty folder"):
        write_blank(write(tmp_path, {"notes.txt": "mine"}))

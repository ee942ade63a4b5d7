"""Kits and graded folders that older versions really wrote.

The archive has, for 1.0.0 and 2.1.0, a kit from `init` with an own corpus and an own check, and the
folder that `grade-class` wrote for six of the example students, with overrides. In 2.1.0 a marker
then worked at the desk. It also has the first kit as 2.1.0 upgraded it. Only the shipped corpora
are left out, which have not changed.
"""

import csv
import re
import shutil
import tarfile
import zipfile
from types import SimpleNamespace

import pytest

from bayeslab.classroom.folder import GradedFolder
from bayeslab.desk.workspace import Workspace
from bayeslab.migrations import graded_folder, kit_2
from support import ROOT, UNCONFINED, bayeslab, edit, write

GRADE = ["grade-class", "class", "--out", "graded", "--gradebook", "export.csv", "--kit", "kit"]
GRADE += ["--parts", "core,bpe", *UNCONFINED]


def unpack(version, folder, kit="kit"):
    with tarfile.open(ROOT / "tests/migrations/data/written_by_older_versions.tar.xz") as archive:
        files = {item.name: archive.extractfile(item).read() for item in archive if item.isfile()}
    home = write(folder, files) / version
    if kit != "kit":
        shutil.rmtree(home / "kit")
        (home / kit).rename(home / "kit")
    for corpus in ROOT.glob("datasets/*.jsonl.gz"):
        shutil.copy(corpus, home / "kit/datasets")
    return home


def rows(home):
    with (home / "graded/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def desk_grades(home):
    graded_folder.for_the_desk(GradedFolder(home / "graded"))
    graded = Workspace(home / "graded", home / "kit").graded
    return {final.result.submission: final.result.score for final in graded.final_grades()}


def test_version_2_works_unchanged(tmp_path):
    home = unpack("2.1.0", tmp_path)
    before, uploaded = rows(home), (home / "graded/gradebook.csv").read_bytes()
    assert desk_grades(home) == {name: float(row["score"]) for name, row in before.items()}
    assert "Grade moved" not in bayeslab(*GRADE, cwd=home).stdout
    assert rows(home) == before and (home / "graded/gradebook.csv").read_bytes() == uploaded
    page = (home / "graded/feedback/castrocam_1003.html").read_text("utf-8")
    assert "See this line" in page and "A count of one is nearly no count" in page
    assert not (home / "graded/instructor-only/runs").exists()


def test_the_federalist_moves_into_an_older_kit(tmp_path):
    home = unpack("2.1.0", tmp_path)
    (home / "kit/assignment/figures.py").write_text("")  # measuring is slow, and no matter here
    for chapter in (home / "kit/assignment").glob("*.md"):
        chapter.write_text(
            re.sub(r"\{\{ .*? \}\}|\{% .*? %\}", "", chapter.read_text("utf-8")), "utf-8"
        )
    release = ["release", "gitlab", "--kit", "kit", "--parts", "applications", "--out", "hw.zip"]
    edit(home / "kit/assignment/applications.md", "matplotlib", "plotting")  # nor are the plots
    assert "bayeslab upgrade" in bayeslab(*release, cwd=home, status=2).stderr
    bayeslab("upgrade", "--kit", "kit", cwd=home)
    bayeslab(*release, cwd=home)
    with zipfile.ZipFile(home / "hw.zip") as released:
        assert (
            released.read("datasets/federalist.py")
            == (ROOT / "datasets/federalist.py").read_bytes()
        )
        assert b"bayeslab import federalist" not in released.read("applications.ipynb")


@pytest.mark.parametrize("kit", ["kit", "kit-upgraded-by-2.1.0"])
def test_version_1_opens_whole_after_an_upgrade(tmp_path, kit):
    home = unpack("1.0.0", tmp_path, kit)
    before = rows(home)
    assert "bayeslab upgrade" in bayeslab(*GRADE, cwd=home, status=2).stderr
    bayeslab("upgrade", "--kit", "kit", cwd=home)
    assert "tolerance_is_absolute" not in (home / "kit/assignment/assignment.toml").read_text(
        "utf-8"
    )
    assert desk_grades(home) == {name: float(row["score"]) for name, row in before.items()}
    assert "earlier-reports/" in bayeslab(*GRADE, cwd=home).stdout
    after = rows(home)
    # The kit's own check passes only by the absolute tolerance. A bug now costs less.
    assert (after["abaraada"]["score"], after["ferrofay"]["score"]) == ("205", "50")
    assert all(float(after[name]["score"]) >= float(row["score"]) for name, row in before.items())
    assert "Well argued" in (home / "graded/feedback/abaraada_1001.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("source", "absolute"),
    [
        ("student.agrees('f', 1)", 1e-5),
        ("student.agrees('f', (1), tolerance=(0.1))", 0.1),
        ("student.agrees(\n    'é',  # one, two\n    tolerance=2 / 4,\n)\r\n", 0.5),
        ("\ufeffstudent.agrees('f', 1  # one, two\n)", 1e-5),
        ("student.agrees('f', tolerance=0.1, absolute=0.2)", 0.2),
        ("student.agrees('f', *[1], **{'tolerance': 0.1})", 0.1),
        ("student.agrees('f', **dict(absolute=0.3))", 0.3),
        ("student.agrees('f', tolerance=0.1, **{})", 0.1),
        ("agrees = student.agrees\nagrees('f', tolerance=0.1)", 0.1),
        ("student.agrees(student.agrees('f'), 1)", 1e-5),
        ("student.examples('f')", 1e-5),
    ],
)
def test_each_comparison_comes_to_say_its_absolute_tolerance(tmp_path, source, absolute):
    check, seen = "grader/checks/probes/mine.py", []
    write(tmp_path, {"assignment/assignment.toml": "tolerance_is_absolute = true\n", check: source})
    kit_2.migrate(tmp_path, print)
    migrated = (tmp_path / check).read_bytes()

    def compare(*given, **options):
        seen.append(options["absolute"])

    exec(migrated, {"student": SimpleNamespace(agrees=compare, examples=compare)})
    assert set(seen) == {absolute}
    write(tmp_path, {"assignment/assignment.toml": "tolerance_is_absolute = true\n"})  # interrupted
    kit_2.migrate(tmp_path, print)
    assert (tmp_path / check).read_bytes() == migrated

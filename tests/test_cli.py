import json
import os
import shutil
import sys
from importlib import metadata

import pytest

from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission, read_path
from bayeslab.engine.sandbox.sandbox import CannotConfine
from bayeslab.workers.pool import Workers
from support import (
    BAYESLAB,
    PRESENCE,
    ROOT,
    TYPICAL,
    UNCONFINED,
    bayeslab,
    edit,
    notebook,
    run,
    write,
)


def test_the_readmes_first_command():
    text = bayeslab("grade", "solution", cwd=ROOT).stdout
    assert "solution: 100/100" in text and "166 of 200" in text


def test_code_five_times_slower_than_typical_passes(tmp_path):
    slow = TYPICAL.replace(
        "        examples = self", "        wait(documents)\n        examples = self"
    )
    write(tmp_path, {"hw.py": f"{slow}\nimport time\ndef wait(d): time.sleep(len(d) // 1600 * 6)"})
    assert "100/100" in bayeslab("grade", tmp_path, *UNCONFINED).stdout


def test_every_kind_of_path_in_order(small_kit, tmp_path):
    write(
        tmp_path, {"a.py": PRESENCE, "b.ipynb": notebook(TYPICAL), "c/a.py": "", "d/a.py": TYPICAL}
    )
    write(tmp_path / "e.zip", {"x/hw.py": TYPICAL})
    paths = ["a.py", "b.ipynb", "c", "e.zip", "d/a.py"]
    options = ["--json", "--out", "out", "--fail-under", "50", "--kit", small_kit, *UNCONFINED]
    done = bayeslab("grade", *paths, *options, cwd=tmp_path, status=1)
    results = [json.loads(line) for line in done.stdout.splitlines()]
    assert [result["score"] for result in results] == [93, 100, 0, 100, 100]
    assert results[0]["tasks"][0]["checks"][1]["mistake"] == "presence_not_count"
    assert not any(check["detail"] for task in results[0]["tasks"] for check in task["checks"])
    assert json.loads((tmp_path / "out/a.py~2.json").read_text()) == results[4]


def test_a_students_folder_is_never_the_kit(small_kit, tmp_path):
    traps = ["conftest.py", "bayeslab.py", "pytest.py", "numpy.py", "sitecustomize.py"]
    write(tmp_path, dict.fromkeys(traps, f"open({str(tmp_path / 'ran')!r}, 'w')"))
    write(tmp_path, {"hw.py": PRESENCE, "assignment/assignment.toml": "x", "pytest.ini": "x"})
    done = bayeslab("grade", ".", *UNCONFINED, cwd=tmp_path, env={"BAYESLAB_KIT": str(small_kit)})
    assert "93/100" in done.stdout and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["grade", "nowhere.py"], "cannot read nowhere.py: no such file"),
        (["grade", "solution", "--parts", "cor"], "the choices are core"),
        (["grade", "solution", "--kit", "tests"], "is not a kit"),
        (["grade-class", "README.md", "--out", "NEW"], "neither a folder nor a whole zip"),
        (["grade", "solution", "starter", "--gradescope", "results.json"], "holds one result"),
        (["init", "tests"], "not an empty folder"),
        (["init", "README.md/kit"], "a file is in the way"),
        (
            ["grade-class", "examples/class", "--out", "README.md", "--overwrite"],
            "need --gradebook",
        ),
    ],
)
def test_wrong_use_gets_one_line(arguments, said, tmp_path):
    arguments = [tmp_path / "out" if word == "NEW" else word for word in arguments]
    done = bayeslab(*arguments, cwd=ROOT, status=2)
    assert said in done.stderr and done.stderr.count("\n") == 1 and not done.stdout


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("memory_mb", "memory", "`memory`"),
        ("seed =", "sead =", "`sead`"),
        ("points = 10", "pionts = 10", "[part.core.tasks.binary_counts]"),
        ("points = 10", 'points = "ten"', "points"),
        ('builds_on = ["word_features"', 'builds_on = ["word_feature"', "`word_feature`"),
        ("[limits]", "[limits", "line"),
    ],
)
def test_a_typo_in_the_settings_is_named(own_kit, old, new, said):
    edit(own_kit / "assignment/assignment.toml", old, new)
    assert said in bayeslab("grade", ROOT / "solution", "--kit", own_kit, status=2).stderr


@pytest.mark.parametrize(
    "addition",
    [
        "def test_broken(student): student.no_such.thing()",
        "import pytest\n@pytest.fixture\ndef bad(): 1 / 0\ndef test_uses(bad): pass",
        "def test_wrong(student): student.agrees('word_features', [], expected=1)",
        "def test_syntax(:",
    ],
)
def test_a_broken_check_is_a_fault_and_no_zero(own_kit, addition):
    path = own_kit / "grader/checks/hidden/core/test_word_features.py"
    path.write_text(f"{path.read_text('utf-8')}\n{addition}\n", "utf-8")
    done = bayeslab("grade", ROOT / "solution/core.py", "--kit", own_kit, "--json", status=3)
    result = json.loads(done.stdout)
    assert result["score"] is None and "not a zero" in result["fault"]
    assert "word_features" in done.stderr


def test_points_stay_whole_when_they_are_changed(own_kit):
    edit(own_kit / "assignment/assignment.toml", "points = 15", "points = 2")
    result = json.loads(
        bayeslab("grade", ROOT / "solution/core.py", "--kit", own_kit, "--json").stdout
    )
    assert result["score"] == result["max_score"] == 22
    assert {check["max_score"] for check in result["tasks"][0]["checks"]} == {0, 1}


def test_the_kits_own_files_are_graded_where_nothing_can_fork(small_kit, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    with Workers(Kit.open(small_kit)) as graders:
        result = graders.grade(
            read_path(ROOT / "examples/class/castrocam_LATE_1003_7003_core-1.py")
        )
        with pytest.raises(CannotConfine, match="not Linux"):
            graders.grade(Submission("hw", {"hw.py": b"x = 1"}))
    assert result.score == 93 and "without confinement" in result.notes[-1]


def test_init_gives_a_fresh_seed(small_kit):
    assert Kit.open(small_kit).settings.seed != Kit.open(ROOT).settings.seed


def test_pytest_runs_the_same_checks(small_kit, tmp_path):
    write(
        tmp_path, {"hw.py": PRESENCE, "conftest.py": "1 / 0", "pytest.ini": "[pytest]\naddopts=-Z"}
    )
    command = [sys.executable, "-m", "pytest", "grader/checks", "--submission", tmp_path]
    text = run(*command, *UNCONFINED, cwd=small_kit, status=1).stdout
    assert "hw.py: 93/100" in text and "Presence instead of count" in text and "6 failed" in text


@pytest.mark.skipif(not shutil.which("uv"), reason="needs uv")
def test_installed_from_a_wheel(tmp_path):
    run("uv", "build", "--wheel", "--out-dir", tmp_path, ROOT)
    run("uv", "venv", "--python", sys.executable, tmp_path / "env")
    install = ["uv", "pip", "install", "--python", tmp_path / "env", "-c", ROOT / "constraints.txt"]
    run(*install, next(tmp_path.glob("*.whl")), cwd=tmp_path)
    (solution,) = tmp_path.glob("env/**/bayeslab/kit/solution/core.py")
    packages = {path.name for path in solution.parents[3].iterdir()}
    assert not packages & {"datasets", "grader", "solution", "checks"}
    write(tmp_path, {"hw.py": f"{TYPICAL}\ndef create_vocab(e): open({str(solution)!r})"})
    text = run(
        next(tmp_path.glob("env/*/bayeslab")), "grade", "hw.py", *UNCONFINED, cwd=tmp_path
    ).stdout
    assert "85/100" in text and ("PermissionError" in text or UNCONFINED)


def test_an_allowed_package_that_is_not_installed_is_no_students_zero(own_kit, tmp_path):
    edit(
        own_kit / "assignment/assignment.toml",
        'packages = ["numpy"',
        'packages = ["absent", "numpy"',
    )
    write(tmp_path, {"hw.py": "import absent\n" + TYPICAL.replace('"WORD_"', "absent.PREFIX")})
    done = bayeslab("grade", tmp_path / "hw.py", "--kit", own_kit, *UNCONFINED, status=3)
    assert "not graded" in done.stdout and "lacks it" in done.stderr


def test_a_kit_below_a_folder_that_cannot_be_listed(own_kit, tmp_path):
    tmp_path.chmod(0o311)
    as_a_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (
        os.name == "posix" and os.geteuid() == 0
    )
    try:
        done = run(*as_a_user, *BAYESLAB, "grade", own_kit / "solution/core.py", "--kit", own_kit)
    finally:
        tmp_path.chmod(0o700)
    assert "100/100" in done.stdout


def test_the_version():
    assert bayeslab("--version").stdout == f"bayeslab {metadata.version('bayeslab')}\n"

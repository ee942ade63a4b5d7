"""Each platform's bundle, run as its published format says. No live service is involved."""

import json
import os
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from support import (
    PRESENCE,
    ROOT,
    TYPICAL,
    WITHOUT_LANDLOCK,
    bayeslab,
    confined,
    run,
    write,
)

NOISY = PRESENCE.replace(
    "    vocab = {}",
    "    import os; os.write(1, b'\\n::error::forged\\n')\n"
    "    raise OSError('100%\\n::error::x ##[y]<b>\\0')",
)
PATH = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def released(target, out, kit):
    bayeslab("release", target, "--out", out, "--kit", kit)
    return out


def steps(workflow, job):
    """The job's commands by name, but for the one that installs packages."""
    listed = yaml.safe_load(workflow.read_text())["jobs"][job]["steps"]
    return [step["run"] for step in listed if "run" in step and step["name"] != "Install"]


def lint(workflow):
    if not shutil.which("actionlint"):
        pytest.skip("needs actionlint")
    run("actionlint", workflow)


def test_our_own_workflow():
    lint(ROOT / ".github/workflows/ci.yml")


def test_the_github_template(small_kit, tmp_path):
    repository = write(released("github", tmp_path / "repo", small_kit), {"core.py": NOISY})
    workflow = repository / ".github/workflows/checks.yml"
    (command,) = steps(workflow, "checks")
    variables = PATH | {"GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
    log = run("bash", "-ec", command, cwd=repository, env=variables, status=1).stdout
    obeyed = re.sub(r"(?ms)^::stop-commands::(\w+)$.*^::\1::$", "", log)
    first, second = re.findall(r"(?m)^ *::.*", obeyed)
    assert first.startswith("::error file=core.py,line=7,title=word_features%3A Presence")
    assert "line=16" in second and "100%25%0A::error::x ## [y]" in second
    summary = (tmp_path / "summary").read_text("utf-8")
    assert "| `features_to_ids` | 6/6 | done |" in summary and "<b>" not in summary
    lint(workflow)


def test_gitlab(small_kit, tmp_path):
    repository = write(released("gitlab", tmp_path / "repo", small_kit), {"core.py": NOISY})
    job = yaml.safe_load((repository / ".gitlab-ci.yml").read_text())["public-checks"]
    run("bash", "-ec", job["script"][0], cwd=repository, env=PATH, status=1)
    cases = list(
        ElementTree.parse(repository / job["artifacts"]["reports"]["junit"]).iter("testcase")
    )
    assert len({case.get("name") for case in cases}) == len(cases) == 31
    assert "Presence instead of count" in cases[1].findtext("failure")


@confined
def test_classroom50(small_kit, tmp_path):
    bundle = released("classroom50", tmp_path / "bundle", small_kit)
    assert not list(bundle.rglob("hidden"))
    exits = f"{TYPICAL}\nimport os\ndef count_table(self): os._exit(0)\n"
    exits += "NaiveBayesClassifier.count_table = count_table"
    files = {"hw.py": exits, "result.json": "{}", "conftest.py": "1 / 0"}
    files["pytest.py"] = "raise ImportError"  # which NumPy, when it tries `import pytest`, forgives
    names = "CLASSROOM ASSIGNMENT SUBMISSION_TAG COMMIT_URL RELEASE_URL OWNER"
    variables = {name: name.lower() for name in names.split()}
    run(
        sys.executable, bundle / "autograder.py", cwd=write(tmp_path / "work", files), env=variables
    )
    result = json.loads((tmp_path / "work/result.json").read_text())
    keys = "schema classroom assignment submission commit release review owner assignment_type"
    assert set(result) == {*keys.split(), "datetime", "score", "max-score", "tests"}
    assert (result["score"], result["max-score"], result["review"]) == (32, 35, "commit_url")
    assert {type(entry["score"]) for entry in [result, *result["tests"]]} == {int}


@confined
def test_the_grade_of_record(small_kit, tmp_path):
    def commit(repository, files):
        run("git", "init", "-q", write(repository, files))
        run("git", "add", "-A", cwd=repository)
        author = ["-c", "user.name=x", "-c", "user.email=x@example.org"]
        run("git", *author, "commit", "-qm", "x", "--date=2001-01-01T00:00", cwd=repository)

    commit(tmp_path / "server/course/ana", {"core.py": PRESENCE})
    (tmp_path / "server/course/bo").mkdir()
    (tmp_path / "server/course/bo/core.py").symlink_to(small_kit / "solution/core.py")
    commit(tmp_path / "server/course/bo", {})
    private = released("github-record", tmp_path / "private", small_kit)
    commit(
        private, {"roster.csv": "student,repository\nana,course/ana\nbo,course/bo\ncy,course/x\n"}
    )
    run("git", "clone", "-q", "--bare", private, tmp_path / "origin")
    run("git", "clone", "-q", tmp_path / "origin", checkout := tmp_path / "checkout")
    workflow = checkout / ".github/workflows/grade.yml"
    variables = PATH | {"GITHUB_SERVER_URL": (tmp_path / "server").as_uri()}
    _, keep_the_record = steps(workflow, "record")
    run("bash", "-ec", keep_the_record, cwd=checkout)  # as after a failed installation
    assert "\n*,," in run("git", "show", "HEAD:commits.csv", cwd=tmp_path / "origin").stdout
    (checkout / "commits.csv").unlink()
    for _ in range(2):
        logs = [
            run("bash", "-ec", c, cwd=checkout, env=variables) for c in steps(workflow, "record")
        ]
        commit(tmp_path / "server/course/ana", {"core.py": f"{TYPICAL}# late, but backdated {_}"})
    assert "not graded: cy" in logs[0].stdout
    assert "course/ana" in run("git", "show", "HEAD:commits.csv", cwd=tmp_path / "origin").stdout
    run("bash", "-ec", *steps(workflow, "grade"), cwd=checkout, env=PATH)
    grades = (checkout / "graded/grades.csv").read_text("utf-8").splitlines()[1:]
    assert [line.split(",")[1:3] for line in grades] == [["ana", "93"], ["bo", "0"]]
    assert "secrets." not in yaml.dump(yaml.safe_load(workflow.read_text())["jobs"]["grade"])
    lint(workflow)


@pytest.fixture
def open_folder():
    """One that another uid can enter, which pytest's own folders are not."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@confined
@pytest.mark.skipif(not os.environ.get("CI"), reason="installs packages as root: runs with CI=true")
def test_gradescope_as_root_without_landlock(open_folder):
    root, home = open_folder / "autograder", open_folder / "opt"
    bayeslab("release", "gradescope", "--out", open_folder / "autograder.zip")
    zipfile.ZipFile(open_folder / "autograder.zip").extractall(root / "source")
    variables = {"AUTOGRADER": str(root), "BAYESLAB_HOME": str(home)}
    variables["UV_PYTHON_SEARCH_PATH"] = str(Path(sys.executable).resolve().parent)  # no download

    def submit(source):
        write(root, {"submission/hw.py": source})
        within_768_mb = ["prlimit", "--data=805306368"]
        script = ["bash", root / "source/run_autograder"]
        print(run(*within_768_mb, *WITHOUT_LANDLOCK, *script, env=variables).stderr)
        return json.loads((root / "results/results.json").read_text())

    assert submit(TYPICAL)["extra_data"] == {"grader_fault": True}  # nothing is installed yet
    set_up = [*WITHOUT_LANDLOCK, "bash", root / "source/setup.sh"]
    open_folder.chmod(0o700)  # so that no other uid can read its Python
    assert "cannot be confined" in run(*set_up, env=variables, status=3).stderr
    open_folder.chmod(0o755)
    run(*set_up, env=variables)
    secrets = [root / "source/kit/solution/core.py", home / "solution/core.py"]
    prying = f"""
import glob, os
def word_features(tokens):
    open("/tmp/left-by-" + str(os.getuid()), "w").write(repr(tokens))
def create_vocab(examples):
    refused = 0
    for path, mode in {[*((str(p), "r") for p in secrets), (f"{root}/results/results.json", "w")]}:
        try: open(path, mode)
        except PermissionError: refused += 1
    raise KeyError(refused, glob.glob("/tmp/left-by-*"), os.getuid() > 0)
"""
    result = submit(TYPICAL + prying)
    assert result["score"] == 70 == sum(test["score"] for test in result["tests"])
    assert "KeyError: (3, [], True)" in result["tests"][10]["output"]
    hidden = [test for test in result["tests"] if test["visibility"] == "after_published"]
    assert sum(test["max_score"] for test in hidden) == 62

"""`bayeslab verify`: what it finds, and what it need not prove again."""

import re

import pytest

from bayeslab.authoring import verify
from bayeslab.authoring.derived import write_derived
from bayeslab.authoring.new_kit import write_blank
from bayeslab.engine.kit import Kit
from support import ROOT, bayeslab, edit, write

SETTINGS = "assignment/assignment.toml"
WORDS = 'title = "t"\nlesson = "l"\nreread = "The mean"'


def append(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n\n{text}")


@pytest.fixture
def kit(tmp_path):
    """The blank kit, with the task that docs/editing.md adds to `core`."""
    write_blank(root := tmp_path / "kit")
    guide = (ROOT / "docs/editing.md").read_text("utf-8").split("## Adding a task")[1]
    guide = guide.split("\n## ")[0].replace("core", "first").replace("Bag of words", "The mean")
    for path, text in re.findall(r"(?s)```\w+\n(?:#|<!--) (\S+)[^\n]*\n(.*?)```", guide):
        append(root / path, text)
    write_derived(Kit.open(root))
    return root


def test_the_docs_task_verifies_and_is_then_not_proved_again(kit, monkeypatch):
    said = bayeslab("verify", "--kit", kit).stdout
    assert "tokens_not_types" in said and re.search("ok +release", said)
    monkeypatch.setattr(verify, "Workers", None)
    edit(kit / "grader/mistakes/first.toml", "two kinds of", "two sorts of")
    assert verify.verify_part(Kit.open(kit), 1, print) == []


def test_after_an_edit_only_the_edited_check_runs_again(kit, tmp_path):
    path, log = kit / "grader/checks/hidden/first/test_mean.py", tmp_path / "log"
    for name in ("kept", "edited"):
        record = f"print('{name}', file=open({str(log)!r}, 'a'))"
        append(path, f"def test_{name}(student):\n    {record}\n    student.agrees('mean', [1])")
    assert verify.verify_part(Kit.open(kit), 1, print) == []
    log.unlink()
    edit(path, "'edited'", "'changed'")
    assert verify.verify_part(Kit.open(kit), 1, print) == []
    assert set(log.read_text().split()) == {"changed"}


def test_a_timeout_is_tried_again(kit, tmp_path):
    busy = write(tmp_path, {"busy": ""}) / "busy"
    check = f"""import os
def test_slow(student):
    student.agrees("mean", [13] * (1 + os.path.exists({str(busy)!r})), expected=13)"""
    append(kit / "grader/checks/hidden/first/test_mean.py", check)
    code = "def mean(x):\\n while x == [13, 13]: pass\\n return sum(x) / len(x)"
    append(kit / "grader/mistakes/first.toml", f'[[right]]\nid = "slow"\ncode = "{code}"')
    append(kit / SETTINGS, "[limits]\ncheck_seconds = 1")
    (problem,) = verify.verify_part(Kit.open(kit), 1, print)
    assert "slow: fails mean.hidden.slow" in problem
    busy.unlink()
    assert verify.verify_part(Kit.open(kit), 1, print) == []


def test_every_problem_is_reported_at_once(kit):
    catalogue = f"""
[[wrong]]\nid = "harmless"\ntasks = ["mean"]\n{WORDS}\ncode = "x = 1"
[[wrong]]\nid = "wider"\ntasks = ["mean"]\n{WORDS}s\ncode = "mean = count_types = lambda x: 1 / 0"
[[right]]\nid = "broken"\ncode = "mean = len"
[[right]]\nid = "outdated"\nedits = [["no such text", ""]]
"""
    append(kit / "grader/mistakes/first.toml", catalogue.replace('mean"s', 'means"'))
    (kit / "grader/checks/conftest.py").unlink()
    edit(kit / SETTINGS, "packages = []", 'packages = ["scikit-learn"]')
    edit(kit / SETTINGS, "[part.first]", '[part.first]\ncorpora = ["lost.txt"]')
    edit(kit / "assignment/first.md", "Compute", "Find")
    said = bayeslab("verify", "--kit", kit, status=1).stdout
    for problem in (
        "grader/mistakes/first.toml: harmless: loses no",
        "wider: also loses points in count_types",
        '"The means" is no heading',
        "broken: fails mean.",
        "0 times",
        "conftest.py is missing",
        "`import scikit-learn`",
        "lost.txt",
        "starter/first.ipynb is stale",
    ):
        assert said.count(problem) == 1


def test_a_failing_solution_hides_only_what_depends_on_it(kit):
    edit(kit / "solution/first.py", "len(set(tokens))", "len(set(tokens)) + 1")
    edit(kit / "grader/mistakes/first.toml", "// len", "/ len")
    first, second = verify.verify_part(Kit.open(kit), 1, print)
    assert first.startswith("solution/first.py") and "count_types.public.repeats" in first
    assert "floor_division: loses no points" in second


def test_a_mistake_that_only_crashes_is_followed_into_later_tasks(kit):
    later = "def test_with_mean(student):\n    student.agrees('mean', [1])"
    append(kit / "grader/checks/hidden/first/test_count_types.py", later)
    crash = f'[[wrong]]\nid = "crash"\ntasks = ["mean"]\n{WORDS}\ncode = "mean = lambda x: 1 / 0"'
    append(kit / "grader/mistakes/first.toml", crash)
    (problem,) = verify.verify_part(Kit.open(kit), 2, print)
    assert problem.endswith("crash: also loses points in count_types")


def test_a_release_that_cannot_run_is_found(kit):
    write(kit, {"grader/checks/hidden/first/shared.py": "ONE = 1"})
    append(kit / "grader/checks/public/first/test_mean.py", "from hidden.first.shared import ONE")
    problems = verify.verify_part(Kit.open(kit), 2, print)
    assert len(problems) == 2 and "`pytest` on the solution ends with 2" in problems[1]


def test_a_mistake_that_only_an_off_check_caught_is_no_problem(kit, capsys):
    off = 'off = ["mean.public.fraction", "mean.hidden.generated", "count_types"]'
    edit(kit / SETTINGS, "off = []", off)
    write_derived(Kit.open(kit))
    assert verify.verify_part(Kit.open(kit), 2, print) == []
    said = capsys.readouterr().out
    assert re.search("floor_division +gets through", said) and "tokens_not_types" not in said


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("solution/first.py", "def (", "solution/first.py, line"),
        ("grader/checks/hidden/first/test_mean.py", "def (", "hidden/first/test_mean.py, line"),
        ("grader/mistakes/first.toml", "[[", "mistakes/first.toml"),
    ],
)
def test_a_file_that_cannot_be_read_is_one_more_problem(kit, name, text, said):
    append(kit / name, text)
    assert said in "\n".join(verify.verify_part(Kit.open(kit), 1, print))


def keys(root):
    return {(t.submission.name, *t.tasks): t.key for t in verify.plan(Kit.open(root), [])}


MEAN, TYPES = {"mean"}, {"count_types"}


@pytest.mark.parametrize(
    ("name", "old", "new", "tasks"),
    [
        ("grader/checks/hidden/first/test_mean.py", "4, 25", "4, 26", MEAN),
        ("grader/checks/public/first/test_count_types.py", '"b"', '"c"', TYPES),
        ("solution/first.py", "    return len(set", "    pass\n    return len(set", TYPES),
        ("solution/first.py", "    return len(set", "    # Why.\n    return len(set", set()),
        ("solution/first.py", "def count_types", "print()\ndef count_types", MEAN | TYPES),
        ("solution/first.py", "def count_types", "sum = max\ndef count_types", MEAN),
        (SETTINGS, "points = 5", "points = 6", TYPES),
        (SETTINGS, "off = []", 'off = ["mean.public.whole"]', MEAN),
        (SETTINGS, "seed = ", "seed = 1", MEAN | TYPES),
        (SETTINGS, "# due", "due", set()),
        ("grader/checks/conftest.py", "import Path", "import Path, PurePath", MEAN | TYPES),
    ],
)
def test_an_edit_repeats_just_the_trials_that_it_can_change(kit, name, old, new, tasks):
    before = keys(kit)
    edit(kit / name, old, new)
    changed = [trial for trial, key in keys(kit).items() if key != before[trial]]
    expected = [trial for trial in before if len(trial) == 2 and trial[1] in tasks]
    assert [trial for trial in changed if len(trial) == 2] == expected  # the starters have both


def test_a_variant_is_graded_wherever_a_check_can_reach_its_edit(kit):
    assert ("floor_division", "mean") in keys(kit)
    write(kit, {"grader/checks/probes/first.py": "def via(student): return student.mean([1])"})
    append(kit / "grader/checks/public/first/test_count_types.py", "from probes.first import via")
    assert ("floor_division", "mean", "count_types") in keys(kit)

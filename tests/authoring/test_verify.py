"""`bayeslab verify`: what it finds."""

import re

import pytest

from bayeslab.authoring.handout.starter import write_starter
from bayeslab.authoring.new_kit import write_blank
from bayeslab.authoring.verify import part as verify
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
    write_starter(Kit.open(root))
    return root


def test_the_docs_task_verifies(kit):
    said = bayeslab("verify", "--kit", kit).stdout
    assert "tokens_not_types" in said and re.search("ok +release", said)


def test_one_task_can_be_proved_alone(kit):
    edit(kit / "grader/mistakes/first.toml", "// len", "/ len")
    said = bayeslab("verify", "--kit", kit, "--task", "count_types").stdout
    assert "count_types: verified, with 1 wrong" in said and "floor_division" not in said
    said = bayeslab("verify", "--kit", kit, "--task", "mean", status=1).stdout
    assert "floor_division: loses no points" in said and "tokens_not_types" not in said
    both = bayeslab("verify", "--kit", kit, "--task", "mean", "--task", "count_types", status=1)
    assert "mean: NOT verified" in both.stdout and "count_types: verified" in both.stdout
    said = bayeslab("verify", "--kit", kit, "--task", "count_type", status=2).stderr
    assert "Did you mean count_types?" in said


def test_figures_follow_any_change_of_their_code(kit):
    write(kit, {"assignment/figures.py": "def first(s):\n    return {'p': (3 + 1) / (6 + 2)}"})
    append(kit / "assignment/first.md", "It is {{ p }}.")
    bayeslab("starter", "--kit", kit)
    assert "It is 0.5." in (kit / "starter/first.ipynb").read_text()
    edit(kit / "assignment/figures.py", "(3 + 1) / (6 + 2)", "3 + 1 / 8 + 2")
    assert "first.ipynb is stale" in bayeslab("verify", "--kit", kit, status=1).stdout
    bayeslab("release", "student", "--kit", kit, "--out", kit.parent / "out")
    assert "It is 5.125." in (kit.parent / "out/handout.html").read_text()
    edit(kit / "assignment/figures.py", "return", "")
    edit(kit / "assignment/figures.py", "     {", "    {")
    assert "must return a dictionary" in bayeslab("starter", "--kit", kit, status=2).stderr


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


@pytest.mark.parametrize("table", ["also", "own"])
def test_every_wrong_variant_is_graded_on_all_tasks(kit, table):
    code = 'code = "def mean(x): return 1 / 0\\ndef count_types(x): return -1"'
    head = (
        "[[wrong.also]]" if table == "also" else f'[[wrong]]\nid = "x"\ntasks = ["mean"]\n{WORDS}'
    )
    edit(kit / "grader/mistakes/first.toml", "[[right]]", f"{head}\n{code}\n[[right]]")
    (problem,) = verify.verify_part(Kit.open(kit), 2, print)
    assert problem.endswith("also loses points in count_types")


def test_a_release_that_cannot_run_is_found(kit):
    write(kit, {"grader/checks/hidden/first/shared.py": "ONE = 1"})
    append(kit / "grader/checks/public/first/test_mean.py", "from hidden.first.shared import ONE")
    problems = verify.verify_part(Kit.open(kit), 2, print)
    assert len(problems) == 2 and "`pytest` on the solution ends with 2" in problems[1]


def test_a_mistake_that_only_an_off_check_caught_is_no_problem(kit, capsys):
    off = 'off = ["mean.public.fraction", "mean.hidden.generated", "count_types"]'
    edit(kit / SETTINGS, "off = []", off)
    write_starter(Kit.open(kit))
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


@pytest.mark.parametrize(
    ("check", "said"),
    [
        ("student.mean([1, 2])", "its checks pass if mean does nothing"),
        ("assert type(student.mean([1, 2])) is float", "its checks pass if mean only returns 0.5"),
        ("student.examples('mean')", "its checks pass if mean only returns 3.0"),
        (
            "assert student.mean([1]) < student.mean([9])",
            "its checks pass if mean only returns numbers",
        ),
    ],
)
def test_weak_checks_are_named_without_any_listed_mistake(tmp_path, check, said):
    write_blank(tmp_path)
    (tmp_path / "grader/mistakes/first.toml").unlink()
    for side in ("public", "hidden"):
        text = f"def test_it(student):\n    {check}"
        write(tmp_path, {f"grader/checks/{side}/first/test_mean.py": text})
    problems = verify.verify_part(Kit.open(tmp_path), 2, print, "mean")
    assert f"grader/checks: mean: {said}" in problems


def test_a_mistake_that_leaves_the_work_out_must_say_so(kit):
    lazy = f'[[wrong]]\nid = "lazy"\ntasks = ["mean"]\n{WORDS}\ncode = "def mean(x): return x"'
    append(kit / "grader/mistakes/first.toml", lazy)
    (problem,) = verify.verify_part(Kit.open(kit), 2, print, "mean")
    assert problem.endswith("that counts as lazy: give it `skips_work`")
    append(kit / "grader/mistakes/first.toml", "skips_work = true")
    assert verify.verify_part(Kit.open(kit), 2, print, "mean") == []


def test_a_blank_kit_has_what_the_docs_import(kit):
    guide = (ROOT / "docs/checks.md").read_text("utf-8")
    imports = [*re.findall(r"(?m)^from .*", guide), "from probes.numeric import require_number"]
    append(kit / "grader/checks/hidden/first/test_mean.py", "\n".join(imports))
    assert len(imports) > 1 and verify.verify_part(Kit.open(kit), 2, print, "mean") == []

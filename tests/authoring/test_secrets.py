"""What an author marks as secret, or is an answer, never reaches students."""

import pytest

from bayeslab.authoring.handout.page import handout
from bayeslab.authoring.handout.starter import script
from bayeslab.authoring.new_kit import write_blank
from bayeslab.authoring.release.student_release import without_answer_key
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from other_homework import one_task
from support import edit

BODY = "    return sum(numbers) / len(numbers)\n"
MARKED = [
    "### BEGIN SOLUTION\n{}\n### END SOLUTION",
    "# begin solution\n{}\n# end solution",
    "BEGIN SOLUTION\n{}\nEND SOLUTION",
    "<!-- BEGIN SOLUTION -->\n{}\n<!-- END SOLUTION -->",
    "=== BEGIN MARK SCHEME ===\n{}\n=== END MARK SCHEME ===",
    "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS",
    "# BEGIN TESTS\n{}\n# END TESTS",
    "# BEGIN TEST CONFIG\n{}",
    "# IGNORE\n{}",
    "# HIDDEN\n{}",
    "## Hidden Test ##\n{}",
    "{}  # SOLUTION",
    "{}  # Solution",
    "{}  # SOLUTION: a remark",
    "{}  #solution no prompt",
    "**SOLUTION:** {}",
    "**Solution**: {}",
]


@pytest.fixture
def kit(tmp_path):
    write_blank(tmp_path)
    return tmp_path


@pytest.mark.parametrize("marked", MARKED)
@pytest.mark.parametrize(
    ("name", "around"),
    [
        ("assignment/first.md", "\n{}\n"),
        ("assignment/first.md", "\n```python\n{}\n```\n"),
        ("solution/first.py", '\nGIVEN = """\n{}\n"""\n'),
        ("grader/checks/public/first/test_mean.py", '\n"""\n{}\n"""\n'),
    ],
    ids=["prose", "a cell", "given code", "a public check"],
)
def test_a_mark_elsewhere_than_in_graded_code_stops_the_release(kit, name, around, marked):
    with (kit / name).open("a") as file:
        file.write(around.format(marked.format("x = 41")))
    with pytest.raises(UsageError, match=rf"(?s){name}, line \d+: .* marks something as secret"):
        without_answer_key(Kit.open(kit))


@pytest.mark.parametrize(
    "mark", ["x = 41  # Solution", "x = 41  # SOLUTION: a remark", "# SOLUTION\n    x = 41"]
)
def test_each_spelling_is_taken_out_of_graded_code(kit, mark):
    edit(kit / "solution/first.py", BODY, f"    {mark}\n    y = 42  # SOLUTION\n    return y\n")
    assert "41" not in script(Kit.open(kit), "first")


def test_a_comment_in_a_chapter_stays_with_the_staff(kit):
    edit(
        kit / "assignment/first.md", "Compute", "<!-- TAs:\n\nit is 41 -->`<!-- shown -->` Compute"
    )
    files = without_answer_key(Kit.open(kit))
    assert (
        not any(b"it is 41" in data for data in files.values()) and b"shown" in files["first.ipynb"]
    )


def test_a_mark_is_found_in_a_file_saved_on_windows(kit):
    with (kit / "grader/checks/public/first/test_mean.py").open("ab") as file:
        file.write(b"x = 41  # Solution\r\n")
    with pytest.raises(UsageError, match="marks something as secret"):
        without_answer_key(Kit.open(kit))


def test_a_returned_formula_is_an_answer_even_without_variables(kit):
    edit(kit / "solution/first.py", BODY, "    return 3 * (2**12 - 1) + (3 - 1)\n")
    edit(kit / "assignment/first.md", "Compute", "`return 3 * (2**12 - 1) + (3 - 1)` Compute")
    with pytest.raises(UsageError, match="would give away an answer"):
        without_answer_key(Kit.open(kit))


def test_prose_about_solutions_is_no_mark(kit):
    edit(
        kit / "assignment/first.md",
        "Compute",
        "## Solutions in brief\n\nBegin tests early. Compute",
    )
    edit(kit / "solution/first.py", "def mean", "ROOT = 2  # solution of x * x = 4\ndef mean")
    assert b"ROOT = 2" in without_answer_key(Kit.open(kit))["first.py"]


def test_a_plot_that_is_an_answer_stays_out_of_the_handout(tmp_path):
    solution = '''def zipf(counts):
    """Plot them."""
    import matplotlib.pyplot as plt
    fig, ax = plt.subplots(figsize=(3, 2))
    ax.plot(sorted(counts, reverse=True))
    return ax
'''
    start = "```python\nimport matplotlib.pyplot as plt\nfig, ax = plt.subplots(figsize=(3, 2))\n"
    cells = ["ax.plot([1, 2])", "zipf([3, 1])", "# no plot\nax.plot([2, 1])", "ax.bar([1], [1])"]
    chapter = "".join(f"{start}{cell}\n```\n\n" for cell in cells)
    one_task(
        tmp_path, solution, "zipf", "student.zipf([1])", chapter=chapter, packages=["matplotlib"]
    )
    assert handout(Kit.open(tmp_path), with_plots=True).count("What this code draws") == 2

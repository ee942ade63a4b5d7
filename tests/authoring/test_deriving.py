"""From the solution, the chapters and the settings to what a student reads."""

import base64
import builtins
import re
import shutil

import pytest

from bayeslab.authoring.handout.chapter import pieces
from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.authoring.handout.page import handout
from bayeslab.authoring.handout.starter import script, starter_files, write_starter
from bayeslab.authoring.new_kit import write_blank
from bayeslab.authoring.python_names import cells, defined, needed, parse_cell
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from support import ROOT, edit, write

WHOLE = Kit.open(ROOT, "all")
BODY = "    return sum(numbers) / len(numbers)\n"


@pytest.fixture
def blank(tmp_path):
    write_blank(tmp_path / "kit")
    return tmp_path / "kit"


def append(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


@pytest.fixture(scope="module")
def without(tmp_path_factory):
    """Opens the part of the shipped kit that has these tasks, with them off."""
    root = tmp_path_factory.mktemp("off")
    for folder in ("assignment", "solution", "starter", "datasets", "grader/checks"):
        shutil.copytree(ROOT / folder, root / folder)
    settings = (ROOT / "assignment/assignment.toml").read_text("utf-8")

    def without(*tasks):
        off = settings.replace("off = []", f"off = {list(tasks)}")
        return Kit.open(write(root, {"assignment/assignment.toml": off}), WHOLE.part_of(tasks[0]))

    return without


@pytest.mark.parametrize("task", WHOLE.tasks)
def test_any_task_can_be_off(without, task):
    kit, part = without(task), WHOLE.part_of(task)
    text, stubs = read_chapter(kit, part), script(kit, part)
    headings = re.findall(r"(?m)^#+ Task (\d+): `(\w+)`", text)
    assert headings == [(str(number), name) for number, name in enumerate(kit.tasks, 1)]
    assert "not set this time" not in text
    gone = set(WHOLE.tasks[task].names) - set(kit.names)
    assert not [name for name in gone if f'"write {name}"' in stubs or f"{name} = " in stubs]
    known = {*dir(builtins), *defined(parse_cell(stubs))}
    for cell in map(parse_cell, cells(text)):
        assert not needed(cell) - known
        known |= defined(cell)


def test_what_is_still_called_is_given_and_nothing_else(without):
    assert "return" not in script(without("binary_counts"), "core").split("def log_scores")[1]
    assert b"count_table" not in b"".join(starter_files(without("binary_counts")).values())
    assert b"stem_tokens" not in b"".join(starter_files(without("stem_tokens")).values())
    names = {}
    exec(script(without("word_features"), "core"), names)
    assert names["word_features"](["a", "a"]) == {"WORD_a": 2}


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Task 3", "Task 2"),
        ("Tasks 1 to 4", "Tasks 1 to 3"),
        ("Tasks 1, 3 and 4", "Tasks 1, 2 and 3"),
        ("Tasks 2 and 4", "Task 3"),
        ("Task 2", "`b` (not set this time)"),
        ("Task 12", "Task 12"),
        ("{{ points }} and $x^{{2}}$", "12 and $x^{{2}}$"),
    ],
)
def test_the_text_follows_the_tasks(blank, written, shown):
    for number, name in enumerate("bcd", 2):
        table = f'[part.first.tasks.{name}]\ntitle = "t"\npoints = 1\nnames = ["{name}"]\n'
        append(blank / "assignment/assignment.toml", table)
        append(blank / "assignment/first.md", f"\n### Task {number}: `{name}` (7 points)\n")
    append(blank / "assignment/first.md", f"See {written}.")
    edit(blank / "assignment/assignment.toml", "off = []", 'off = ["b"]')
    assert read_chapter(Kit.open(blank), "first").endswith(f"Task 3: `d` (1 point)\nSee {shown}.")


def test_two_headings_never_share_a_number(blank):
    table = '[part.first.tasks.b]\ntitle = "t"\npoints = 1\nnames = ["b"]\n'
    append(blank / "assignment/assignment.toml", table)
    append(blank / "assignment/first.md", "\n### Task 1: `b`\n")
    assert "Task 2: `b`" in read_chapter(Kit.open(blank), "first")
    append(blank / "assignment/first.md", "As in Task 1.")
    with pytest.raises(UsageError, match="share a number"):
        read_chapter(Kit.open(blank), "first")


def test_the_course_and_images_reach_the_page_and_the_notebook(blank):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg"/>'
    write(blank, {"assignment/art/a b.svg": svg})
    append(
        blank / "assignment/first.md", '![A](art/a%20b.svg "t") <img src="art/a%20b.svg"> `![](x)`'
    )
    edit(blank / "assignment/assignment.toml", 'name = ""', 'name = "Stats <1>"')
    edit(blank / "assignment/assignment.toml", "# due", "due")
    kit = Kit.open(blank)
    page, notebook = handout(kit), starter_files(kit)["first.ipynb"].decode()
    assert "Stats &lt;1&gt;. Due on Friday 5 March 2027 at 23:59." in page and "5 March" in notebook
    address = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
    assert page.count(f'src="{address}"') == notebook.count(address) == 2


def test_a_figure_is_measured_again_when_the_solution_changes(blank):
    measure = "def first(solution):\n    return {'m': round(solution.mean([1000, 5000]))}"
    write(blank, {"assignment/figures.py": measure})
    append(blank / "assignment/first.md", "You should see {{ m }}.")
    write_starter(Kit.open(blank))
    assert "see 3,000." in (blank / "starter/first.ipynb").read_text()
    edit(blank / "solution/first.py", "/ len(numbers)", "/ 3")
    assert "see 2,000." in handout(Kit.open(blank))


@pytest.mark.parametrize(
    ("body", "stub"),
    [
        (
            "n = len(numbers)\n# BEGIN SOLUTION\nsecret = 1\n# END SOLUTION\nreturn secret / n",
            'n = len(numbers)\nraise NotImplementedError("write mean")\nreturn secret / n',
        ),
        (
            "n = 0\n### BEGIN SOLUTION\nreturn n\n# a secret\n### END SOLUTION",
            'n = 0\nraise NotImplementedError("write mean")',
        ),
        (
            "for n in numbers:\n    total = max(\n        n, 1\n    )  # SOLUTION\nreturn total",
            'raise NotImplementedError("write mean")  # delete this line when you begin\n'
            "for n in numbers:\n    ...  # your code goes here\nreturn total",
        ),
        ("return 1\n# a secret", 'raise NotImplementedError("write mean")'),
    ],
)
def test_scaffolding_stays_in_the_stub(blank, body, stub):
    def indented(text):
        return "".join(f"    {line}\n" for line in text.split("\n"))

    edit(blank / "solution/first.py", BODY, f"{indented(body)}\n\nAFTER = 1\n")
    expected = f'    """\n{indented(stub)}\n\nAFTER = 1\n'
    assert starter_files(Kit.open(blank))["first.py"].decode().endswith(expected)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("solution/first.py", "    # BEGIN SOLUTION\n    x = 1\n", "line 11: this BEGIN"),
        ("solution/first.py", "    # END SOLUTION\n", "line 11: this END"),
        ("solution/first.py", "def given():\n    return 1  # SOLUTION\n", "within a graded"),
        ("solution/first.py", "def (", r"solution/first.py, line 11"),
        ("assignment/first.md", "![](lost.png)", "no such image"),
        ("assignment/first.md", "{{ accuracy }}", "first.md.*'accuracy' is undefined"),
        ("assignment/first.md", "{% endif %}\n", r"first.md, line 13"),
    ],
)
def test_a_slip_is_named_with_its_file(blank, name, text, said):
    append(blank / name, text)
    with pytest.raises(UsageError, match=said):
        list(pieces(Kit.open(blank), "first"))


def test_a_starter_edited_by_hand_is_kept(blank):
    append(blank / "starter/first.py", "# mine")
    edit(blank / "solution/first.py", "one or more", "some")
    with pytest.raises(UsageError, match="edited by hand"):
        write_starter(Kit.open(blank))
    assert "# mine" in (blank / "starter/first.py").read_text()
    (blank / "starter/first.py").unlink()
    write_starter(Kit.open(blank))
    assert "of some numbers" in (blank / "starter/first.py").read_text()

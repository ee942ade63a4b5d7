"""A student's `pytest`, with pytest's own options and debugger."""

import os
import re
import shlex
import sys
from xml.etree import ElementTree

import pytest

from support import run, write

MEAN = "def mean(numbers):\n    total = sum(numbers)\n    {}\n    return total / len(numbers)\n"
GAP = "def mean_gap(numbers):\n    return mean([abs(n - mean(numbers)) for n in numbers])\n"
FRACTION = "checks/public/first/test_mean.py::test_fraction"


def pytest_in(folder, *arguments, line="pass", status=1, typed="", env=None):
    """`line` goes into the middle of a right `mean`."""
    write(folder, {"first.py": MEAN.format(line) + GAP})
    env = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONIOENCODING": "utf-8"} | (env or {})
    command = [sys.executable, "-m", "pytest", *arguments]
    done = run(*command, cwd=folder, status=status, input=typed, env=env)
    return done.stdout + done.stderr


def test_a_breakpoint_stops_in_the_real_file_and_only_for_the_check_asked_for(folder):
    typed = "p numbers\nimport time; time.sleep(1.3)\nn\nn\nn\n"  # longer than the limit
    said = pytest_in(folder, FRACTION, line="breakpoint()", typed=typed, status=0)
    assert f"> {os.path.normcase(folder / 'first.py')}(" in said and "(Pdb) [1, 2]\n" in said
    assert "[1, 2, 6]" not in said and "bayeslab" not in said and "1 passed" in said


def test_a_breakpoint_with_nobody_there_changes_no_verdict(folder):
    assert "8/8 public points" in pytest_in(folder, line="breakpoint()", status=0)


def test_pdb_opens_where_the_exception_was_raised(folder):
    said = pytest_in(folder, "--pdb", line="{}[total]", typed="p total * 11\nq\n", status=2)
    assert "-> {}[total]\n(Pdb) 99\n" in said and "Traceback" not in said


def test_pdb_steps_through_the_call_that_gave_a_wrong_result(folder):
    typed = "n\nn\np total * 11\nc\n"
    said = pytest_in(folder, "--pdb", "-x", line="total -= total == 3", typed=typed)
    assert "-> total = sum(numbers)" in said and "(Pdb) 22\n" in said
    assert "1 failed, 1 passed" in said and "mean_gap" not in said


def test_prints_are_shown_on_request_even_in_a_narrow_encoding(folder):
    line = "print('я', total); total += 1"
    said = pytest_in(folder, "-s", "-k", "mean", line=line, env={"PYTHONIOENCODING": "cp1252"})
    assert "--- mean: A mean need not be a whole number.\n\\u044f 3\n" in said
    assert "\nmean in first.py: 0/4\n" in said and "mean_gap" not in said


def test_failures_can_be_listed_pasted_and_run_again(folder):
    wrong = "total += len(numbers) == 2"
    said = pytest_in(folder, "-vv", "--junitxml=out.xml", line=wrong)
    assert "test_whole PASSED" in said and "waits for mean" in said
    assert len(ElementTree.parse(folder / "out.xml").findall(".//failure")) == 2
    first, second = re.findall(r"rerun: +pytest (.*)", said)
    assert first == FRACTION and second.endswith("test_pair")
    said = pytest_in(folder, "--lf", line=wrong)
    assert "2 failed, 1 deselected" in said and "2/8 public points" in said
    assert "1 failed in" in pytest_in(folder, *shlex.split(first), line=wrong)


def test_under_an_editors_debugger_only_the_check_asked_for_runs(folder):
    write(folder, {"pydevd.py": ""})  # the module that VS Code and PyCharm debug with
    line = "import sys; print('called with', numbers, file=sys.__stdout__); total = 0"
    said = pytest_in(folder, "-p", "pydevd", FRACTION, line=line)
    assert re.findall("called with (.*)", said) == ["[1, 2]"] and "1 failed" in said


def test_a_named_file_is_graded_with_its_helpers_and_without_its_rivals(folder):
    write(folder, {"mine.py": "from tools import mean", "tools.py": MEAN.format("pass")})
    said = pytest_in(folder, "mine.py")
    assert "4/8 public points" in said and "Next task: mean_gap" in said


def test_a_named_file_is_graded_with_a_folder_that_it_puts_on_the_path(folder):
    mine = "import sys\nsys.path.append('lib')\nfrom tools import mean"
    write(folder, {"mine.py": mine, "lib/tools.py": MEAN.format("pass")})
    assert "4/8 public points" in pytest_in(folder, "mine.py")


def test_a_call_of_ours_in_graded_code_does_nothing(folder):
    """Otherwise the `hand_in` of a saved notebook would grade that notebook again, without end."""
    line = "from bayeslab.notebook import hand_in; hand_in('first', 'absent.ipynb')"
    said = pytest_in(folder, "-s", FRACTION, line=line, status=0)
    assert "absent.ipynb" not in said


@pytest.mark.parametrize(
    ("word", "said"), [("maen", "Did you mean mean?"), ("why", "why has no public checks")]
)
def test_a_mistyped_task_is_named(folder, word, said):
    assert said in pytest_in(folder, "-k", word, status=4)


def test_nothing_is_written_into_the_students_folder(folder):
    line = "open('log', 'w').close(); open(__file__ + '.log', 'w').close()"
    pytest_in(folder, line=line, status=0)
    assert not list(folder.rglob("*log"))

"""A question with a number or a choice for its answer needs only its settings."""

import sys

import pytest

from bayeslab.engine.errors import UsageError
from other_homework import grading, make_kit
from support import bayeslab, run, write

QUESTIONS = {
    "share": 'answer = 0.25\ntolerance = 0.01\nhint = "Count again."',
    "size": 'names = ["rows", "cells"]\nanswer = { rows = 7, cells = 4321.5 }\ntolerance = "1%"',
    "best": 'choices = ["a", "b", "c"]\nanswer = "b"',
    "linear": 'choices = ["NB", "LR", "kNN"]\nanswer = ["NB", "LR"]',
    "is_convex": "answer = true",
}
RIGHT = (
    "share = 1 / 4\nrows, cells = 7, 4300\nbest = 'b'\nlinear = ['LR', 'NB']\nis_convex = True\n"
)


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return make_kit(tmp_path_factory.mktemp("questions"), '"""Questions."""\n', QUESTIONS)


@pytest.fixture(scope="module")
def grade(kit):
    with grading(kit) as grade:
        yield grade


@pytest.mark.parametrize(
    ("line", "score"),
    [
        ("", 50),
        ("share = 0.26", 50),
        ("share = 0.261", 40),
        ("share = '0.25'", 40),
        ("share = float('nan')", 40),
        ("cells = 4200", 45),
        ("best = ' B'", 50),
        ("best = '(b)'", 50),
        ("best = 'a'", 40),
        ("best = ['a', 'b', 'c']", 40),
        ("linear = {'nb', 'lr'}", 50),
        ("linear = ['NB', 'LR', 'kNN']", 40),
        ("linear = 'NB'", 40),
        ("is_convex = 'true'", 50),
        ("is_convex = False", 40),
    ],
)
def test_answers(grade, line, score):
    assert grade(RIGHT + line).score == score


def test_a_wrong_answer_gets_the_hint_and_not_the_value(grade):
    _, hidden = grade(f"{RIGHT}share = 0.5").for_student().tasks[0].checks
    assert hidden.message.endswith("Count again.") and "0.25" not in repr(hidden)


def test_the_kit_verifies(kit):
    assert "first: verified" in bayeslab("verify", "--kit", kit).stdout


def test_at_home_the_form_is_checked_and_the_answer_is_not_there(kit, tmp_path):
    bayeslab("release", "student", "--kit", kit, "--out", tmp_path)
    own = [p for p in tmp_path.rglob("*") if p.is_file() and "bayeslab" not in p.parts]
    assert not any(secret in p.read_bytes() for p in own for secret in (b"4321", b"Count again"))
    assert "# Give one of 'a', 'b', 'c'.\nbest = None" in (tmp_path / "first.py").read_text()

    def check(work, *arguments, status):
        home = write(tmp_path, {"first.py": RIGHT + work})
        return run(sys.executable, "-m", "pytest", *arguments, cwd=home, status=status).stdout

    assert "answered" in check("share = 99\nbest = 'c'", status=0)
    said = check("best = 'd'", "-k", "best", status=1)
    assert "best must be one of 'a', 'b', 'c', but it is 'd'." in said
    rerun = said.split("rerun:")[1].split()[1]
    assert "1 failed" in check("best = 'd'\nshare = '1'", rerun, status=1)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('answer = "b"', "needs `choices`"),
        ('answer = "d"\nchoices = ["a", "b"]', "not one of the `choices`"),
        ("answer = 2e-6\ntolerance = 1e-3", "0 would be right too"),
        ('answer = 1\ntolerance = "1"', "tolerance"),
        ('answer = 1\nnames = ["a", "b"]', "a value for each name"),
        ('answer = 1\nrubric = "Why?"', "not both"),
        ('choices = ["answer"]', "need an `answer`"),
    ],
)
def test_settings_that_make_no_sense_are_refused(tmp_path, settings, said):
    with pytest.raises(UsageError, match=said):
        make_kit(tmp_path, "", {"q": settings})

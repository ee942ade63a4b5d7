"""A written answer reaches its marker exactly as it was typed."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.written import with_latex_kept
from bayeslab.workers.pool import Workers
from support import CONFINED, ROOT

NAME = "prior_derivation"
LATEX = r"$\frac{a}{b} \underbrace{c} \neq \times \\ \nu$"
STARTER = (ROOT / "starter/scratch.py").read_text("utf-8")
CELLS = json.loads((ROOT / "starter/scratch.ipynb").read_text("utf-8"))["cells"]
QUESTION = next(i for i, cell in enumerate(CELLS) if f"`{NAME}` (" in "".join(cell["source"][:1]))


@pytest.fixture(scope="module")
def answer():
    with Workers(Kit.open(ROOT, "scratch"), sandbox=CONFINED) as workers:

        def answer(files):
            encoded = {name: text.encode() for name, text in files.items()}
            result = workers.grade(Submission("hw", encoded), [NAME])
            return result.answers[0], result.flags

        yield answer


def book(*changes, without=()):
    """The starter without metadata, and with `changes` as the cells after the question."""
    cells = [{"cell_type": c["cell_type"], "source": "".join(c["source"])} for c in CELLS]
    given = cells[QUESTION + 1]["source"]
    cells[QUESTION + 1 : QUESTION + 2] = [
        {"cell_type": "markdown", "source": text.replace("GIVEN", given)} for text in changes
    ]
    return json.dumps({"cells": [cell for i, cell in enumerate(cells) if i not in without]})


@pytest.mark.parametrize(
    "value",
    ['"@"', "'''\n@\n'''", 'r"@"', 'u"@"', '("@"\n  "")', '"@" + ""', '"\\n".join(["@"]).strip()'],
)
def test_from_any_kind_of_string(answer, value):
    written, flags = answer({"hw.py": f"{STARTER}\n{NAME} = {value.replace('@', LATEX)}"})
    assert written.text == LATEX and not flags


@given(st.text("\\frnutx{}$ ", min_size=1).filter(lambda text: not text.endswith("\\")))
def test_no_backslash_is_lost(text):
    names = {}
    exec(with_latex_kept(f'x = "\\alpha {text}"', ["x"]), names)
    assert names["x"] == f"\\alpha {text}"


def test_pythons_own_escapes_keep_their_meaning(answer):
    written, _ = answer({"hw.py": rf'{NAME} = "$\\frac{{a}}{{b}}$\nSo \"it\" holds"'})
    assert written.text == '$\\frac{a}{b}$\nSo "it" holds'


@pytest.mark.parametrize("cells", [["GIVEN\n\n@"], ["GIVEN @"], ["@"], ["GIVEN", "@"]])
def test_from_a_text_cell(answer, cells):
    text = f"## My proof\n\n$$\n{LATEX}\n$$"
    written, flags = answer(
        {"hw.ipynb": book(*(c.replace("@", text) for c in cells)), "a.py": STARTER}
    )
    assert written.text == text and not flags


def test_from_a_notebook_exported_to_a_script(answer):
    cells = json.loads(book(f"GIVEN\n{LATEX}"))["cells"]
    texts = (c["source"] if c["cell_type"] == "code" else f'"""{c["source"]}"""' for c in cells)
    assert answer({"hw.py": "\n\n".join(texts)})[0].text == LATEX


@pytest.mark.parametrize("files", [{"hw.ipynb": book("GIVEN")}, {"hw.py": STARTER}])
def test_an_untouched_one_is_blank(answer, files):
    written, flags = answer(files)
    assert not (written.text or written.unreadable or flags)


@pytest.mark.parametrize("value", ["Because it is so", '"the "best" one"', f'f"{LATEX}"'])
def test_one_that_does_not_run_is_shown_and_flagged(answer, value):
    written, flags = answer({"hw.py": f"{STARTER}\n{NAME} = {value}\n"})
    assert written.text in value and len(written.text) > len(value) - 4 and NAME in flags[-1]


def test_one_that_has_lost_its_question_is_not_called_blank(answer):
    written, flags = answer({"hw.ipynb": book("Because.", without=[QUESTION])})
    assert written.unreadable and "heading is gone" in flags[0]

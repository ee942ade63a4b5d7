"""What the checks of all parts share. `bayeslab verify` tries the checks themselves."""

import ast
import runpy
from itertools import permutations
from random import Random
from types import SimpleNamespace

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from support import ROOT, SOLUTION

KIT = Kit.open(ROOT, "all")
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(KIT.checks)
    awkward = SimpleNamespace(**runpy.run_path(str(KIT.checks / "hidden/awkward.py")))
    common = SimpleNamespace(**runpy.run_path(str(KIT.checks / "probes/common.py")))


@pytest.mark.parametrize("part", KIT.parts)
def test_every_docstrings_examples_are_run_by_a_public_check(part):
    graded = {name for task in KIT.parts[part].tasks.values() for name in task.names}
    checks = "".join(path.read_text("utf-8") for path in KIT.checks.glob(f"public/{part}/*.py"))
    nodes = ast.parse(KIT.solution(part)).body
    definitions = [node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    names = {n.name for n in definitions if n.name in graded and ">>>" in ast.get_docstring(n)}
    assert names == {name for name in graded if f'student.examples("{name}")' in checks}


@given(st.integers())
def test_lookalikes_are_distinct_and_follow_the_seed(seed):
    groups = awkward.lookalikes(Random(seed))
    assert groups == awkward.lookalikes(Random(seed)) != awkward.lookalikes(Random(f"{seed}!"))
    assert all(len(set(group)) == len(group) for group in groups)
    unbroken = awkward.awkward_words(Random(seed), blanks=False)
    assert " ".join(unbroken).split() == unbroken


@pytest.mark.parametrize("size", [2, 3, 8, 17])
def test_halves_part_any_two_strings(size):
    strings = list(map(str, range(size)))
    for known, unknown in permutations(strings, 2):
        assert any(known in half and unknown not in half for half in awkward.halves(strings))


def compare_with_a_third(got):
    student = SimpleNamespace(agrees=lambda *args, expected: {"p": [got]})
    common.agrees_unrounded(student, "precision", expected={"p": [1 / 3]})


@pytest.mark.parametrize("places", [6, 9, 12])
def test_rounding_is_told_from_float32(places):
    compare_with_a_third(float(numpy.float32(1 / 3)))
    compare_with_a_third(0.5)  # wrong, which `agrees` reports, but not by rounding
    with pytest.raises(pytest.fail.Exception, match="has been rounded"):
        compare_with_a_third(round(1 / 3, places))


def test_a_flat_prior_is_shown_a_small_input_and_no_hint_of_underflow(graders):
    source = SOLUTION.replace("alpha=self.alpha)", "alpha=self.alpha, fit_prior=False)")
    submission = Submission("hw", {"hw.py": source.encode()})
    for task in ("classifier", "movie_reviews"):
        (result,) = graders.grade(submission, [task], find_slips=False).tasks
        messages = "".join(check.message for check in result.checks)
        assert result.score < result.max_score
        assert "2,000" not in messages and "log space" not in messages

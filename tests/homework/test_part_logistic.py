"""The logistic part: its chapter's figures, and its solution against SciPy and scikit-learn."""

import math
import re
import runpy
import sys
from ast import literal_eval
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import expit, log_expit
from sklearn.metrics import log_loss

from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.engine.kit import Kit
from support import ROOT

CHAPTER = read_chapter(Kit.open(ROOT, "logistic"), "logistic")
PROSE = " ".join(CHAPTER.split())
SOLUTION = runpy.run_path(str(ROOT / "solution" / "logistic.py"))
lr = SimpleNamespace(**SOLUTION)

few = settings(max_examples=40)
seeds = st.integers(0, 10**6)


def stated(pattern):
    """The numbers or tuples that the chapter gives at this place."""
    match = re.search(pattern, PROSE)
    assert match, f"the chapter no longer says {pattern!r}"
    return [literal_eval(re.sub(r",(?=\d{3})", "", text)) for text in match.groups()]


def problem(seed):
    """Two sets of parameters with the bias last, features, labels, and the log-likelihood."""
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(9, 3)), rng.integers(2, size=9)
    return *rng.normal(size=(2, 4)), x, y, lambda p: lr.logistic_log_likelihood(p[:3], p[3], x, y)


@few
@given(st.lists(st.floats(-800, 800) | st.floats(allow_nan=False, allow_infinity=False)))
def test_sigmoids_match_scipy(values):
    z = np.array(values)
    np.testing.assert_allclose(lr.sigmoid(z), expit(z), rtol=1e-12, atol=1e-305)
    np.testing.assert_allclose(lr.log_sigmoid(z), log_expit(z), rtol=1e-12, atol=1e-305)


@few
@given(seeds)
def test_log_likelihood_and_gradient(seed):
    p, _, x, y, likelihood = problem(seed)
    assert likelihood(p) == pytest.approx(-log_loss(y, expit(x @ p[:3] + p[3]), labels=[0, 1]))
    gradient = np.append(*lr.logistic_gradient(p[:3], p[3], x, y))
    np.testing.assert_allclose(gradient, approx_fprime(p, likelihood), atol=1e-6)


@few
@given(seeds, st.floats(0, 1))
def test_log_likelihood_is_concave(seed, t):
    p, q, _, _, likelihood = problem(seed)
    assert likelihood(t * p + (1 - t) * q) >= t * likelihood(p) + (1 - t) * likelihood(q) - 1e-12


def test_agreement_with_scikit_learn_on_the_reviews():
    cells = re.findall(r"(?ms)^```python\n(.*?)^```", CHAPTER)
    names = dict(SOLUTION)
    exec(next(cell for cell in cells if "LogisticRegression(" in cell), names)
    (gap,) = stated(r"differ by less than (\d\.\d+)")
    assert np.abs(names["w"] - names["theirs"].coef_[0]).max() < gap
    assert names["same"].all()
    height, width = names["train_x"].shape
    assert stated(r"the ([\d,]+) commonest words") == [width]
    assert stated(r"With ([\d,]+) weights to learn from ([\d,]+) documents") == [width, height]
    assert stated(r"only (\d+) dev reviews") == [len(names["dev_y"])]


def test_proverb_table():
    match = re.search(r'"(in for .*?)" might become\n\n(.*)\n.*\n(.*)', CHAPTER)
    vocabulary, counts = (row.replace("|", " ").split() for row in match.groups()[1:])
    tokens = re.findall(r"\w+|,", match[1])
    assert lr.count_vector(tokens, vocabulary).tolist() == list(map(int, counts))


def test_limits_of_floats():
    assert stated(r"largest float is about \$e\^\{(\d+)\}") == [int(math.log(sys.float_info.max))]
    (z,) = stated(r"already 0 at \$z = (\d+)\$")
    assert (1 - lr.sigmoid(np.array([z - 1.0, z])) == 0).tolist() == [False, True]


def test_worked_step():
    x = np.array(stated(r"documents \$(.*?)\$ with label 1 and \$(.*?)\$ with label 0"), float)
    y = np.array([1, 0])
    slopes, bias_slope = lr.logistic_gradient(np.zeros(2), 0.0, x, y)
    assert stated(r"slopes are (\(.*?\)), and the bias's is (\d)") == [tuple(slopes), bias_slope]
    rate, weights = stated(r"step at rate ([\d.]+) leads to the weights (\(.*?\))")
    models = [lr.logistic_train(x, y, 0.0, rate, steps) for steps in (0, 1)]
    assert tuple(models[1][0]) == weights
    heights = [round(lr.logistic_log_likelihood(*model, x, y), 4) for model in models]
    assert stated(r"rises from (\S+) to (-\d\.\d+)") == heights


def test_made_up_language():
    n, high, low = stated(r"It has (\d+) clues.*? in (\d+)% of .*? and (\d+)% of")
    drawn = stated(r"\(size, (\d+)\)\) < np.where\(classes == 1, ([\d.]+), ([\d.]+)\)")
    assert drawn == [n, high / 100, low / 100]
    assert high + low == 100  # which is what makes a plain majority the best rule
    error = sum(math.comb(n, k) * high**k * low ** (n - k) for k in range(n // 2 + 1)) / 100**n
    assert stated(r"wrong ([\d.]+)% of the time") == [round(100 * error, 1)]


def test_numeric_answers():
    w, b = stated(r"model has \$w = (.*?)\$ and \$b = (.*?)\$")
    length, x = stated(r"change of length ([\d.]+) move a score\?.*? \$x = (.*?)\$ to 0")
    assert lr.logistic_largest_shift == pytest.approx(length * math.hypot(*w))
    assert lr.logistic_distance_to_flip == pytest.approx(abs(np.dot(w, x) + b) / math.hypot(*w))
    bends = np.diff(log_expit(np.arange(-10, 10, 0.001)), 2) / 0.001**2
    assert lr.logistic_sharpest_bend == pytest.approx(bends.min())

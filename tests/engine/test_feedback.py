import re

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_matrix

from bayeslab.engine.checking.difference import difference
from bayeslab.engine.feedback.terminal import render
from bayeslab.engine.running import wire
from support import TYPICAL, checks

SCALARS = (
    st.none()
    | st.booleans()
    | st.integers(-(2**62), 2**62)
    | st.text()
    | st.floats(allow_nan=False)
)
DATA = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.sets(st.text())
        | st.dictionaries(st.text() | st.tuples(st.text(), st.text()), inner)
    ),
    max_leaves=10,
)


@given(DATA)
def test_plain_data_comes_back_as_it_was(value):
    assert wire.decode(wire.encode(value)) == value


@given(DATA, st.binary(max_size=30))
def test_any_bytes_can_be_compared_with_any_value(expected, data):
    got = wire.decode(data)
    assert difference([expected, 1], [got, 2]).startswith("at [")


def copied(value):
    return wire.decode(wire.encode(value))


@pytest.mark.parametrize(
    ("expected", "got", "said"),
    [
        ({"a": [True, 2.0]}, {numpy.str_("a"): (numpy.bool_(1), numpy.float32(2))}, None),
        (["a", "b"], numpy.array(["a", "b"]), None),
        ({"a": 1}, {"a ": 1}, "'a' is missing, and 'a ' should not be there"),
        ([100_000], [100_001], "at [0]: expected 100000, got 100001"),
        ([0.5], [float("nan")], "at [0]: expected 0.5, got nan"),
        ("x" * 300, "x" * 300 + "\t", "from character 300: expected '', got '\\t'"),
        (
            coo_matrix(([1.0], ([700], [900])), (999, 999)),
            coo_matrix(([1.0, 1.0, 0.0], ([700, 700, 0], [900, 900, 0])), (999, 999)),
            "in row 700, column 900: expected 1.0, got 2.0",
        ),
    ],
)
def test_the_difference_is_marked(expected, got, said):
    assert difference(copied(expected), copied(got)) == said


@pytest.mark.parametrize(
    ("old", "new", "mistake"),
    [
        ("] += 1", "] = features.get(token, 0) + 1", "presence_not_count"),
        ("= len(vocab)", "= 1 + max(vocab.values(), default=0)", "ids_start_at_one"),
        ("[name]] = value", "[name]] = int(value)", "integer_matrix"),
        ("alpha=self.alpha)", "alpha=self.alpha, fit_prior=False)", "uniform_prior"),
        ("set(d) if self.binary else d", "d", "binary_ignored"),
    ],
)
def test_a_mistake_is_named_however_it_is_spelt(grade, old, new, mistake):
    result = grade(TYPICAL.replace(old, new))
    assert [named.id for named in result.mistakes] == [mistake]
    assert len(re.findall(r"(?m)^\d\. ", render(result.for_student()))) == 1


def test_a_near_miss_is_not_named_but_shows_the_smallest_input(grade):
    result = grade(TYPICAL.replace("] += 1", "] = min(2, tokens.count(token))"))
    assert not result.mistakes
    assert checks(result, "word_features")[1].message == (
        "input:    word_features(['in', 'win', 'in', 'in'])\n"
        "expected: {'WORD_in': 3, 'WORD_win': 1}\n"
        "got:      {'WORD_in': 2, 'WORD_win': 1}\n"
        "differs:  at ['WORD_in']: expected 3, got 2"
    )


def test_an_exception_shows_the_students_line_and_no_other(grade):
    result = grade(TYPICAL.replace("matrix[i, ", "matrix[i + 99, "))
    message = checks(result, "features_to_ids")[0].message
    assert "hw.py, line 28: matrix[i + 99, feature_vocab[name]] = value" in message
    assert "bayeslab" not in message and "scipy" not in message


def test_a_students_text_stays_text_in_a_terminal_or_log(grade):
    text = render(grade("def word_features(t): raise OSError('\\x1b[2J\\n::error::x ##[group]')"))
    assert "\x1b" not in text and "##[" not in text and not re.search(r"(?m)^\s*::", text)
    assert "\\x1b[2J" in text

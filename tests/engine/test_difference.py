"""How near a float must be."""

import math

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeslab.checks import difference

SIZES = st.floats(1e-30, 1e30)


@pytest.mark.parametrize(
    ("expected", "got"),
    [(2e-6, 0.0), (1.9e-22, 0.0), (1 / 3000, round(1 / 3000, 6)), (0.0, 1e-9), (-math.inf, -1e300)],
)
def test_small_numbers_are_not_all_alike(expected, got):
    assert difference({"p": [expected]}, {"p": [got]})


@given(st.lists(SIZES, min_size=1))
def test_float32_and_another_order_of_summing_pass(terms):
    assert difference(sum(terms), float(numpy.float32(sum(reversed(terms))))) is None


@given(SIZES)
def test_the_size_of_a_number_does_not_matter(size):
    assert difference(size, size * 1.0001)


def test_rounding_residue_passes_for_zero():
    assert difference(0.0, 0.1 + 0.2 - 0.3) is None


def test_an_absolute_tolerance_reaches_into_containers():
    expected = {"logs": [-2e-7]}
    assert difference(expected, {"logs": [0.0]}, absolute=5e-7) is None
    assert difference(expected, {"logs": [-1e-6]}, absolute=5e-7)


def test_no_tolerance_asks_for_the_very_number():
    assert difference(1.0, 1 / (1 + 1e-9), tolerance=0) == "expected 1.0, got 0.9999999989999999"

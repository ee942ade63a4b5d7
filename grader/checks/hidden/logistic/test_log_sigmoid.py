import pytest

from hidden.awkward import MANY
from probes.logistic import ERROR, vector


def compare(student, *z):
    """To six decimal places, as far as a float has them."""
    with student.unchanged():
        student.agrees("log_sigmoid", vector(*z), tolerance=1e-12, absolute=ERROR)


@pytest.mark.weight(2)
def test_generated(student, rng):
    """The log-sigmoid is right on other vectors.

    Mix positive and negative entries in one vector, and look at it afterwards.
    """
    for length in (1, 5, MANY):
        compare(student, *(rng.uniform(-4, 4) for _ in range(length)))


def test_no_short_cut(student):
    """It is right to six decimal places all the way out.

    If scores near 0 pass, look for a short cut that starts too early: at 10 it is off by 0.00005.
    """
    for sign in (1, -1):
        compare(student, *(sign * (size + 0.01) for size in range(45)))


@pytest.mark.weight(2)
def test_extremes(student, rng):
    """Huge and ordinary scores can share a vector.

    If ordinary scores pass: once the sigmoid has rounded to 0, nothing can bring its log back.
    """
    huge = rng.uniform(760, 9000)
    compare(student, huge, rng.uniform(-2, 2), -huge, -rng.uniform(40, 700))
    compare(student, -709.9, 709.9, -730, 1e-300, -0.0)
    compare(student, -1.7e308, 1.7e308, 0.5)

import pytest

from hidden.awkward import MANY
from probes.logistic import vector


def compare(student, *z, absolute=0.0):
    """To six significant digits."""
    with student.unchanged():
        student.agrees("sigmoid", vector(*z), tolerance=5e-6, absolute=absolute)


@pytest.mark.weight(2)
def test_generated(student, rng):
    """The sigmoid is right on other vectors.

    Mix positive and negative entries in one vector, and look at it afterwards.
    """
    for length in (1, 5, MANY):
        compare(student, *(rng.uniform(-6, 6) for _ in range(length)))
    compare(student, -0.0, 1e-300, 1e-4, -1e-4)
    compare(student, *(size + 0.01 for size in range(20)))


@pytest.mark.weight(2)
def test_extremes(student, rng):
    """Huge and ordinary scores can share a vector.

    If ordinary scores pass, look for an exponent that is large and positive, even in a branch
    whose result is thrown away.
    """
    huge = rng.uniform(760, 9000)
    compare(student, huge, rng.uniform(-2, 2), -huge, -rng.uniform(40, 90))
    compare(student, -1.7e308, 1.7e308, 0.5)
    compare(student, -709.9, 709.9, -730, absolute=1e-304)  # below -700, 0 will do


def test_tiny_results(student, rng):
    """Other tiny results keep their digits.

    If larger results pass, look for a score that is clipped, or for a subtraction from 1.
    """
    compare(student, *(-size - 0.01 for size in range(45)))
    compare(student, -rng.uniform(600, 700), -700)

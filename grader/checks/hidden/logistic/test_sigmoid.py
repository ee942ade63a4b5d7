from math import ceil, log

import pytest

from probes.logistic import magnified, vector


@pytest.mark.weight(2)
def test_generated(student, rng):
    """The sigmoid is right on other vectors.

    Mix positive and negative entries in one vector, and look at it afterwards.
    """
    with student.unchanged():
        for length in (1, 30):
            student.agrees("sigmoid", vector(*(rng.uniform(-6, 6) for _ in range(length))))


@pytest.mark.weight(2)
def test_extremes(student, rng):
    """Huge and ordinary scores can share a vector.

    No exponent may be large and positive, not even in a branch whose result is thrown away.
    """
    huge = rng.uniform(720, 9000)
    student.agrees("sigmoid", vector(huge, rng.uniform(-2, 2), -huge, 1e300, -1e300))


def test_tiny_results(student, rng):
    """Other tiny results keep their digits.

    Clipping the score loses them, and so does subtracting from 1.
    """
    for z in (-rng.uniform(38, 60), -rng.uniform(600, 700)):
        student.agrees(magnified, z, ceil(-z / log(10)))

import pytest

from hidden.logistic.inputs import extreme_cases, odd_cases, ordinary_cases
from probes.logistic import ERROR


def compare(student, cases):
    with student.unchanged():
        for case in cases:
            student.agrees("logistic_gradient", *case, absolute=ERROR)


@pytest.mark.weight(2)
def test_generated(student, rng):
    """The gradient is right for other models and data.

    Nudge one weight, or the bias, and compare the change in the log-likelihood with your slope.
    """
    compare(student, ordinary_cases(rng))


@pytest.mark.weight(2)
def test_extremes(student, rng):
    """It stays right when the scores are huge.

    If small scores pass, look for an overflow, for clipping, or for a division by a probability
    that has rounded to 0.
    """
    compare(student, extreme_cases(rng))


def test_odd_data(student, rng):
    """It is right for one class alone, for repeated or empty rows, and for a large matrix.

    Every row counts once, whatever it holds and however many there are.
    """
    compare(student, odd_cases(rng))

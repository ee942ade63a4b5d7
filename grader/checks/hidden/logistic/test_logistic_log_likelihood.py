import pytest

from hidden.logistic.inputs import extreme_cases, odd_cases, ordinary_cases
from probes.logistic import ERROR


def compare(student, cases):
    with student.unchanged():
        for case in cases:
            student.agrees("logistic_log_likelihood", *case, absolute=ERROR)


@pytest.mark.weight(2)
def test_generated(student, rng):
    """The log-likelihood is right for other models and data.

    Try both labels, a bias, and a matrix that is not square. Look at the arguments afterwards.
    """
    compare(student, ordinary_cases(rng))


@pytest.mark.weight(2)
def test_extremes(student, rng):
    """It stays finite and right when the scores are huge.

    If small scores pass: a probability that was rounded or clipped no longer says how wrong the
    model is.
    """
    compare(student, extreme_cases(rng))


def test_odd_data(student, rng):
    """It is right for one class alone, for repeated or empty rows, and for a large matrix.

    Every row counts once, whatever it holds and however many there are.
    """
    compare(student, odd_cases(rng))

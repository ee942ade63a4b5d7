import pytest

from probes.logistic import random_data, random_model

NAME = "logistic_log_likelihood"


@pytest.mark.weight(2)
def test_generated(student, rng):
    """The log-likelihood is right for other models and data.

    Try both labels, a bias, and a matrix that is not square. Look at the arguments afterwards.
    """
    with student.unchanged():
        for height, width in ((1, 3), (4, 4), (5, 1), (30, 7)):
            student.agrees(NAME, *random_model(rng, width), *random_data(rng, height, width))


def test_extremes(student, rng):
    """It stays finite and right when the scores are huge.

    A probability that was rounded or clipped no longer says how wrong the model is.
    """
    for scale in (60, 3000):
        student.agrees(NAME, *random_model(rng, 3, scale), *random_data(rng, 24, 3))

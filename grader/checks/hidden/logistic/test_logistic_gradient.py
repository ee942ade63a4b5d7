import pytest

from probes.logistic import random_data, random_model

NAME = "logistic_gradient"


@pytest.mark.weight(2)
def test_generated(student, rng):
    """The gradient is right for other models and data.

    Nudge one weight, or the bias, and compare the change in the log-likelihood with your slope.
    """
    with student.unchanged():
        for height, width in ((1, 3), (4, 4), (5, 1), (30, 7)):
            student.agrees(NAME, *random_model(rng, width), *random_data(rng, height, width))


def test_extremes(student, rng):
    """It stays right when the scores are huge.

    Nothing may overflow, and nothing may be divided by a probability that has rounded to 0.
    """
    for scale in (60, 3000):
        student.agrees(NAME, *random_model(rng, 3, scale), *random_data(rng, 24, 3))

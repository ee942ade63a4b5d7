import pytest

from hidden.awkward import MANY
from probes.logistic import matrix, vector


@pytest.mark.weight(3)
def test_generated(student, rng):
    """Other models give the right labels.

    Try small and huge scores on both sides of 0, with a bias that changes some labels.
    """
    for height, width, bias in ((1, 1, 0.375), (60, 2, 1.125), (MANY, 5, -1.875)):
        # Whole products and a bias in eighths: no score is near 0.
        weights = vector(*rng.choices((-2, -1, 1, 2), k=width))
        rows = [rng.choices((-1, 0, 1, 2), k=width) for _ in range(height)]
        rows += [[900] + [0] * (width - 1), [-900] + [0] * (width - 1)]
        with student.unchanged():
            student.agrees("logistic_predict", weights, bias, matrix(*rows))
    for rows in ([[-0.5, 0.25]], [[0, 0], [0, 0]], [[1, 3], [0, 1]], [[900, 950], [950, 900]]):
        for bias in (0.125, -0.125):
            student.agrees("logistic_predict", vector(0.75, -0.75), bias, matrix(*rows))


@pytest.mark.weight(2)
def test_boundary(student, rng):
    """Scores at 0 and just beside it get the right labels.

    Only a score above 0 gives 1. The threshold for a score is not the one for a probability.
    """
    middle = rng.randint(2, 9)
    rows = [[middle + step / 64] for step in rng.sample(range(-6, 7), 13)]
    student.agrees("logistic_predict", vector(2), -2.0 * middle, matrix(*rows))
    hair = 2.0**-44  # small, but the sigmoid of it is still above one half
    student.agrees("logistic_predict", vector(1), 0.0, matrix([hair], [-hair], [0]))
    student.agrees("logistic_predict", vector(hair), 0.0, matrix([1], [-1]))
    student.agrees("logistic_predict", vector(0), 0.0, matrix([1], [-1]))

import pytest

from probes.logistic import matrix, vector


@pytest.mark.weight(3)
def test_generated(student, rng):
    """Other models give the right labels.

    Try small and huge scores on both sides of 0, with a bias that changes some labels.
    """
    for width, bias in ((2, 1.125), (5, -1.875)):
        # Whole products and a bias in eighths: no score is near 0.
        weights = vector(*rng.choices((-2, -1, 1, 2), k=width))
        rows = [rng.choices((-1, 0, 1, 2), k=width) for _ in range(60)]
        rows += [[900] + [0] * (width - 1), [-900] + [0] * (width - 1)]
        with student.unchanged():
            student.agrees("logistic_predict", weights, bias, matrix(*rows))


@pytest.mark.weight(2)
def test_boundary(student, rng):
    """Scores at 0 and just beside it get the right labels.

    Only a score above 0 gives 1. The threshold for a score is not the one for a probability.
    """
    middle = rng.randint(2, 9)
    rows = [[middle + step / 64] for step in rng.sample(range(-6, 7), 13)]
    student.agrees("logistic_predict", vector(2), -2.0 * middle, matrix(*rows))

import pytest

from probes.logistic import vector


@pytest.mark.weight(2)
def test_generated(student, rng):
    """The log-sigmoid is right on other vectors.

    Mix positive and negative entries in one vector, and look at it afterwards.
    """
    with student.unchanged():
        for length in (1, 40):
            student.agrees("log_sigmoid", vector(*(rng.uniform(-9, 9) for _ in range(length))))


@pytest.mark.weight(3)
def test_extremes(student, rng):
    """Huge and ordinary scores can share a vector.

    Once the sigmoid has rounded to 0, nothing can bring its log back.
    """
    huge = rng.uniform(760, 9000)
    z = vector(-huge, rng.uniform(-2, 2), huge, -rng.uniform(40, 700), 1e300, -1e300)
    student.agrees("log_sigmoid", z)

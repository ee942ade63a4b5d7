import pytest

from probes.logistic import matrix, vector


def test_sign(student):
    """A positive score gives 1, and a negative score gives 0."""
    student.agrees("logistic_predict", vector(1), 0.0, matrix([2], [-2]), expected=[1, 0])
    student.agrees("logistic_predict", vector(1), 0.0, matrix([0.25], [0.75]), expected=[1, 1])


@pytest.mark.weight(2)
def test_score(student):
    """Every weight and the bias go into the score, and the arguments stay unchanged."""
    rows = matrix([1, 0], [0, 1], [3, 2])
    with student.unchanged():
        student.agrees("logistic_predict", vector(1), -3.0, matrix([2]), expected=[0])
        student.agrees("logistic_predict", vector(-2, 1), 3.0, rows, expected=[1, 1, 0])


def test_tie(student):
    """A score of exactly 0 gives 0."""
    student.agrees("logistic_predict", vector(1), 0.0, matrix([0], [1]), expected=[0, 1])


def test_examples(student):
    """The docstring's examples give what they show, in a NumPy array."""
    student.examples("logistic_predict")

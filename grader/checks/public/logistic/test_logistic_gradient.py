from math import log

from probes.logistic import labels, matrix, vector

NAME = "logistic_gradient"


def test_one_document(student):
    """The bias's slope is the label less the probability, and a weight's is that times x."""
    student.agrees(NAME, vector(0), 0.0, matrix([4]), labels(1), expected=([2.0], 0.5))
    student.agrees(NAME, vector(log(3)), 0.0, matrix([1]), labels(0), expected=([-0.75], -0.75))
    student.agrees(NAME, vector(0), log(3), matrix([2]), labels(1), expected=([0.5], 0.25))


def test_mean(student):
    """Several documents give the mean of their slopes, and the arguments stay unchanged."""
    model = vector(0, 0), 0.0
    with student.unchanged():
        rows = matrix([4, 0], [0, 2])
        student.agrees(NAME, *model, rows, labels(1, 0), expected=([1.0, -0.5], 0.0))
        rows = matrix([6, 0], [6, 6], [0, 12])
        student.agrees(NAME, *model, rows, labels(1, 1, 0), expected=([2.0, -1.0], 1 / 6))


def test_extremes(student):
    """A huge score pulls with full strength if it is wrong, and not at all if it is right."""
    student.agrees(NAME, vector(-1000), 0.0, matrix([2]), labels(1), expected=([2.0], 1.0))
    student.agrees(NAME, vector(1000), 0.0, matrix([2]), labels(1), expected=([0.0], 0.0))

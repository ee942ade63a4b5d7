from math import log

from probes.logistic import ERROR, labels, matrix, vector


def agrees(student, *args, **expected):
    student.agrees("logistic_gradient", *args, absolute=ERROR, **expected)


def test_one_document(student):
    """The bias's slope is the label minus the probability, and a weight's is that times x."""
    agrees(student, vector(0), 0.0, matrix([4]), labels(1), expected=([2.0], 0.5))
    agrees(student, vector(log(3)), 0.0, matrix([1]), labels(0), expected=([-0.75], -0.75))
    agrees(student, vector(0), log(3), matrix([2]), labels(1), expected=([0.5], 0.25))


def test_mean(student):
    """Several documents give the mean of their slopes, and the arguments stay unchanged."""
    model = vector(0, 0), 0.0
    with student.unchanged():
        rows = matrix([4, 0], [0, 2])
        agrees(student, *model, rows, labels(1, 0), expected=([1.0, -0.5], 0.0))
        rows = matrix([6, 0], [6, 6], [0, 12])
        agrees(student, *model, rows, labels(1, 1, 0), expected=([2.0, -1.0], 1 / 6))


def test_extremes(student):
    """A huge score pulls with full strength if it is wrong, and not at all if it is right."""
    agrees(student, vector(-1000), 0.0, matrix([2]), labels(1), expected=([2.0], 1.0))
    agrees(student, vector(1000), 0.0, matrix([2]), labels(1), expected=([0.0], 0.0))


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("logistic_gradient")

from math import log

from probes.logistic import ERROR, labels, matrix, vector


def agrees(student, *args, **expected):
    student.agrees("logistic_log_likelihood", *args, absolute=ERROR, **expected)


def test_one_document(student):
    """At a score of ln 3, label 1 has probability 3/4 and label 0 has 1/4."""
    agrees(student, vector(log(3)), 0.0, matrix([1]), labels(1), expected=log(3 / 4))
    agrees(student, vector(log(3)), 0.0, matrix([1]), labels(0), expected=log(1 / 4))
    agrees(student, vector(0), log(3), matrix([1]), labels(1), expected=log(3 / 4))


def test_mean(student):
    """Several documents give the mean of their terms, and the arguments stay unchanged."""
    model, rows = (vector(log(3), -log(3)), 0.0), matrix([1, 0], [0, 1], [1, 1])
    with student.unchanged():
        agrees(student, vector(0), 0.0, matrix([1], [2]), labels(1, 0), expected=log(1 / 2))
        agrees(student, *model, rows, labels(1, 0, 1), expected=log(3 / 4 * 3 / 4 / 2) / 3)


def test_extremes(student):
    """A score of 1000 costs almost nothing on the right side, and 1000 on the wrong one."""
    agrees(student, vector(1000), 0.0, matrix([1]), labels(1), expected=0.0)
    agrees(student, vector(1000), 0.0, matrix([1]), labels(0), expected=-1000.0)
    agrees(student, vector(-1000), 0.0, matrix([1]), labels(1), expected=-1000.0)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("logistic_log_likelihood")

from math import log

import pytest

from probes.logistic import ERROR, vector


@pytest.mark.weight(2)
def test_values(student):
    """It is ln 1/2 at 0, ln 3/4 at ln 3 and ln 1/4 at -ln 3, and z stays unchanged."""
    with student.unchanged():
        student.agrees("log_sigmoid", vector(0), expected=[log(1 / 2)])
        student.agrees("log_sigmoid", vector(log(3), -log(3)), expected=[log(3 / 4), log(1 / 4)])


@pytest.mark.weight(2)
def test_extremes(student):
    """Far to the left it is almost z, and far to the right almost 0."""
    student.agrees("log_sigmoid", vector(-50), expected=[-50.0])
    student.agrees("log_sigmoid", vector(-1000), expected=[-1000.0])
    student.agrees("log_sigmoid", vector(1000), expected=[0.0], absolute=ERROR)


def test_examples(student):
    """The docstring's examples give what they show, in a NumPy array."""
    student.examples("log_sigmoid")

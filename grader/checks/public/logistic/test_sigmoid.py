from math import log

import pytest

from probes.logistic import vector


@pytest.mark.weight(2)
def test_values(student):
    """The sigmoid is 1/2 at 0, 3/4 at ln 3 and 1/4 at -ln 3, and z stays unchanged."""
    with student.unchanged():
        student.agrees("sigmoid", vector(0), expected=[0.5])
        student.agrees("sigmoid", vector(log(3)), expected=[0.75])
        student.agrees("sigmoid", vector(-log(3), 0, log(3)), expected=[0.25, 0.5, 0.75])


def test_extremes(student):
    """Scores in the thousands cause no overflow."""
    student.agrees("sigmoid", vector(-1000), expected=[0.0])
    student.agrees("sigmoid", vector(1000), expected=[1.0])
    student.agrees("sigmoid", vector(1000, -1000), expected=[1.0, 0.0])


def test_tiny_results(student):
    """Tiny results keep their digits: 1.92875e-22 at -50, and 9.85968e-305 at -700."""
    student.agrees("sigmoid", vector(-50), expected=[1.92875e-22])
    student.agrees("sigmoid", vector(-700), expected=[9.85968e-305])


def test_examples(student):
    """The docstring's examples give what they show, in a NumPy array."""
    student.examples("sigmoid")

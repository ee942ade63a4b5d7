from probes.applications import by_hand
from probes.common import agrees_unrounded


def test_f1(student):
    """By default it is F1, the harmonic mean, which is 0 if precision or recall is."""
    with by_hand(student):
        student.agrees("f_measure", 0.5, 1.0, expected=2 / 3)
        student.agrees("f_measure", 0.8, 0.6, expected=24 / 35)
        student.agrees("f_measure", 0.0, 0.0, expected=0.0)
        student.agrees("f_measure", 0.0, 0.5, expected=0.0)


def test_beta(student):
    """A beta above 1 favours recall, and one below 1 precision."""
    with by_hand(student):
        student.agrees("f_measure", 0.5, 1.0, 2.0, expected=5 / 6)
        agrees_unrounded(student, "f_measure", 0.5, 1.0, 0.5, expected=5 / 9)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("f_measure")

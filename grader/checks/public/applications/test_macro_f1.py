from probes.applications import GUESSES, TRUTH, by_hand
from probes.common import agrees_unrounded


def test_mean(student):
    """It is the plain mean of the classes' F1."""
    with by_hand(student):
        student.agrees("macro_f1", ["a", "a", "b"], ["a", "b", "b"], expected=2 / 3)
        agrees_unrounded(student, "macro_f1", TRUTH, GUESSES, expected=(24 / 35 + 14 / 15) / 2)


def test_one_sided_classes(student):
    """A class counts even if it is never guessed, or never true."""
    with by_hand(student):
        student.agrees("macro_f1", ["a", "b"], ["a", "a"], expected=(2 / 3 + 0) / 2)
        student.agrees("macro_f1", ["a", "a"], ["a", "b"], expected=(2 / 3 + 0) / 2)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("macro_f1")

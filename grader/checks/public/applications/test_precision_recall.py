from probes.applications import GUESSES, TRUTH, by_hand
from probes.common import agrees_unrounded

THREE = ["a", "a", "b", "b", "c"], ["a", "b", "a", "c", "a"]


def test_precision(student):
    """Precision is the share of a label's guesses that are right."""
    with by_hand(student):
        student.agrees("precision", ["a", "b"], ["a", "a"], "a", expected=1 / 2)
        student.agrees("precision", TRUTH, GUESSES, "spam", expected=12 / 15)
        student.agrees("precision", ["a"], ["a"], "a", expected=1.0, tolerance=0)
        agrees_unrounded(student, "precision", *THREE, "a", expected=1 / 3)


def test_recall(student):
    """Recall is the share of a label's documents that are found."""
    with by_hand(student):
        student.agrees("recall", ["a", "b"], ["a", "a"], "a", expected=1.0, tolerance=0)
        student.agrees("recall", *THREE, "a", expected=1 / 2)
        student.agrees("recall", TRUTH, GUESSES, "spam", expected=12 / 20)
        agrees_unrounded(student, "recall", *THREE[::-1], "a", expected=1 / 3)


def test_nothing_to_divide_by(student):
    """A label that is never guessed has precision 0, and one that is never true has recall 0."""
    with by_hand(student):
        student.agrees("precision", ["a", "b"], ["a", "a"], "b", expected=0.0)
        student.agrees("recall", ["a", "a"], ["a", "b"], "b", expected=0.0)
        student.agrees("recall", ["a", "a"], ["a", "b"], "a", expected=1 / 2)


def test_examples(student):
    """The docstrings' examples give what they show."""
    student.examples("precision")
    student.examples("recall")

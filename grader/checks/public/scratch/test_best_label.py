from math import inf


def test_highest(student):
    """The highest score wins, however low it is, and a tie goes to the label that sorts first."""
    with student.unchanged():
        student.agrees("best_label", {"neg": -7.0, "pos": -2.0}, expected="pos")
        student.agrees("best_label", {"pos": -9000.0, "neg": -8000.0}, expected="neg")
        student.agrees("best_label", {"fr": -3.0, "en": -1.0, "de": -inf}, expected="en")
    student.agrees("best_label", {"pos": -2.0, "neg": -2.0}, expected="neg")
    student.agrees("best_label", {"neg": -2.0, "pos": -2.0}, expected="neg")
    student.agrees("best_label", {"pos": -inf, "neg": -inf}, expected="neg")


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("best_label")

from bayeslab.checks import Student


def test_whole(student: Student) -> None:
    """The mean of 1, 2 and 6 is 3."""
    student.agrees("mean", [1, 2, 6], expected=3.0)


def test_fraction(student: Student) -> None:
    """A mean need not be a whole number."""
    student.agrees("mean", [1, 2], expected=1.5)

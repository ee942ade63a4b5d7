from random import Random

from bayeslab.checks import Student


def test_generated(student: Student, rng: Random) -> None:
    """Other lists have the right mean.

    Try a list of one number, and negative numbers.
    """
    for length in (1, 4, 25):
        student.agrees("mean", [rng.uniform(-50, 50) for _ in range(length)])

import pytest

from hidden.applications.outcomes import lopsided, odd_outcomes
from probes.applications import by_hand, graded_guesses
from probes.common import words


@pytest.mark.weight(2)
def test_many_classes(student, rng):
    """The mean is right for classes of different sizes.

    Work out each class's F1 first. Then every class counts alike, whatever its size.
    """
    with by_hand(student):
        for size in (2, 3, 4):
            student.agrees("macro_f1", *graded_guesses(rng, words(rng, size)))
        student.agrees("macro_f1", *lopsided(rng)[:2])


@pytest.mark.weight(2)
def test_one_sided_classes(student, rng):
    """Classes that appear in only one of the lists are in the mean.

    Such a class has an F1 of 0, and still counts as a class.
    """
    *labels, missed, invented = words(rng, 4)
    truth, guesses = graded_guesses(rng, labels)
    with by_hand(student):
        student.agrees("macro_f1", [*truth, missed], [*guesses, invented])
        student.agrees("macro_f1", labels, labels[::-1])
        for perfect in (labels[:1], labels):
            student.agrees("macro_f1", perfect, perfect, tolerance=0)


def test_odd_labels(student, rng):
    """Labels that resemble each other are different classes.

    Compare whole labels, just as they are given.
    """
    with by_hand(student):
        for truth, guesses, _ in odd_outcomes(rng):
            student.agrees("macro_f1", truth, guesses)

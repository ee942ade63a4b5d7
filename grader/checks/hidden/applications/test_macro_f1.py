import pytest

from probes.applications import by_hand, graded_guesses, made_up_words


@pytest.mark.weight(3)
def test_many_classes(student, rng):
    """The mean is right for classes of different sizes.

    Work out each class's F1 first. Then every class counts alike, whatever its size.
    """
    with by_hand(student):
        for size in (2, 3, 4):
            student.agrees("macro_f1", *graded_guesses(rng, made_up_words(rng, size)))


@pytest.mark.weight(2)
def test_one_sided_classes(student, rng):
    """Classes that appear in only one of the lists are in the mean.

    Such a class has an F1 of 0, and still counts as a class.
    """
    *labels, missed, invented = made_up_words(rng, 4)
    truth, guesses = graded_guesses(rng, labels)
    with by_hand(student):
        student.agrees("macro_f1", [*truth, missed], [*guesses, invented])
        student.agrees("macro_f1", labels[:1], labels[:1])

from hidden.applications.outcomes import lopsided, odd_outcomes
from probes.applications import by_hand, graded_guesses
from probes.common import words


def test_many_classes(student, rng):
    """The matrix is right for other labels, and for more classes.

    Cell [i][j] counts the documents that are labels[i] and were guessed as labels[j].
    """
    with by_hand(student):
        for size in (1, 2, 4):
            labels = sorted(words(rng, size))
            student.agrees("confusion_matrix", *graded_guesses(rng, labels), labels)
        student.agrees("confusion_matrix", *lopsided(rng))


def test_labels(student, rng):
    """Unsorted and unused labels keep their places.

    The shape and order come from `labels` alone, not from the documents.
    """
    labels = sorted(words(rng, 4), reverse=True)
    with by_hand(student):
        student.agrees("confusion_matrix", [], [], labels)
        student.agrees("confusion_matrix", *graded_guesses(rng, labels[::2]), labels)


def test_odd_labels(student, rng):
    """Labels that resemble each other get a row and a column each.

    Compare whole labels, just as they are given.
    """
    with by_hand(student):
        for truth, guesses, labels in odd_outcomes(rng):
            student.agrees("confusion_matrix", truth, guesses, labels)

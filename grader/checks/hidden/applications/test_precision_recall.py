from hidden.applications.outcomes import lopsided, odd_outcomes
from probes.applications import by_hand, graded_guesses
from probes.common import words


def every_label(student, rng, function):
    with by_hand(student):
        for size in (2, 4):
            labels = words(rng, size)
            truth, guesses = graded_guesses(rng, labels)
            for label in labels:
                student.agrees(function, truth, guesses, label)
        truth, guesses, labels = lopsided(rng)
        for label in labels:
            student.agrees(function, truth, guesses, label)


def test_precision(student, rng):
    """Precision is right for each of several classes.

    Divide by all documents guessed as the label, whatever they truly are, and do not round.
    """
    every_label(student, rng, "precision")


def test_recall(student, rng):
    """Recall is right for each of several classes.

    Divide by all documents that have the label, whatever was guessed, and do not round.
    """
    every_label(student, rng, "recall")


def test_missing_labels(student, rng):
    """A label can be missing from the truth, from the guesses or from both.

    A share of no documents is 0.0.
    """
    labels = words(rng, 5)
    truth, guesses = graded_guesses(rng, labels[:2])
    with by_hand(student):
        for function in ("precision", "recall"):
            student.agrees(function, [], [], labels[0])
            for label in labels:
                student.agrees(function, [*truth, labels[2]], [*guesses, labels[3]], label)


def test_odd_labels(student, rng):
    """Labels that resemble each other are different classes.

    Compare whole labels, just as they are given.
    """
    with by_hand(student):
        for truth, guesses, labels in odd_outcomes(rng):
            for label in labels:
                student.agrees("precision", truth, guesses, label)
                student.agrees("recall", truth, guesses, label)

from probes.applications import by_hand, graded_guesses, made_up_words


def test_many_classes(student, rng):
    """The matrix is right for other labels, and for more classes.

    Cell [i][j] counts the documents that are labels[i] and were guessed as labels[j].
    """
    with by_hand(student):
        for size in (2, 4):
            labels = sorted(made_up_words(rng, size))
            student.agrees("confusion_matrix", *graded_guesses(rng, labels), labels)


def test_labels(student, rng):
    """Unsorted and unused labels keep their places.

    The shape and order come from `labels` alone, not from the documents.
    """
    labels = sorted(made_up_words(rng, 4), reverse=True)
    with by_hand(student):
        student.agrees("confusion_matrix", [], [], labels)
        student.agrees("confusion_matrix", *graded_guesses(rng, labels[::2]), labels)

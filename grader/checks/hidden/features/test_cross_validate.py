import pytest

from probes.features import accuracies, folds, made_up, texts


@pytest.mark.weight(2)
def test_folds(student, rng):
    """Other items are dealt into the right folds.

    Item i is in fold i % k, for any k. Every list keeps the order of the items.
    """
    for size, k in ((6, 3), (11, 4), (5, 5)):
        student.agrees(folds, made_up(rng, size), rng.choices(made_up(rng, 3), k=size), k)


def test_any_items(student, rng):
    """Items can be documents, and can repeat.

    Choose items by position, not by value, and leave the lists unchanged.
    """
    documents = texts(rng, made_up(rng, 5), 4, longest=3) * 2
    with student.unchanged():
        student.agrees(folds, documents, made_up(rng, 8), 3)


@pytest.mark.weight(3)
def test_accuracies(student, rng):
    """The accuracies are right for other labels and folds.

    Divide by the size of the fold itself: folds can differ in size.
    """
    for size, k in ((9, 2), (23, 5), (40, 3)):
        labels = made_up(rng, 3)
        student.agrees(accuracies, rng.choices(labels, k=size), rng.choices(labels, k=size), k)


@pytest.mark.weight(2)
def test_mean_and_error(student, rng):
    """The mean and standard error of other scores are right.

    The variance divides by n - 1, and the error then divides its root by the root of n.
    """
    with student.unchanged():
        for count in (2, 5, 10):
            student.agrees("mean_and_error", [rng.uniform(-1, 1) for _ in range(count)])
        student.agrees("mean_and_error", [0.5] * 3)

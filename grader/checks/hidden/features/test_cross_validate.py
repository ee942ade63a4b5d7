from itertools import product

import pytest

from hidden.awkward import MAGNITUDES, MANY, lookalikes
from probes.common import words
from probes.features import accuracies, folds, texts


@pytest.mark.weight(2)
def test_folds(student, rng):
    """Other items are dealt into the right folds.

    Item i is in fold i % k, for any k. Every list keeps the order of the items.
    """
    for size, k in ((6, 3), (11, 4), (5, 5), (25, 12)):
        student.agrees(folds, words(rng, size), rng.choices(words(rng, 3), k=size), k)


def test_any_items(student, rng):
    """Items can be anything, and can repeat.

    Choose items by position, not by value, and leave the lists unchanged.
    """
    documents = texts(rng, words(rng, 5), 4, longest=3) * 2
    with student.unchanged():
        student.agrees(folds, documents, words(rng, 8), 3)
        student.agrees(folds, [0, None, "", [], {"a": 1}, 2.5, "2.5"], words(rng, 7), 2)
        student.agrees(folds, [3, "3", 1, 1, 0], ["b", "a", "b", "a", "a"], 2)
        student.agrees(folds, [["a", "b"]] * 4, ["x"] * 4, 2)


@pytest.mark.weight(3)
def test_accuracies(student, rng):
    """The accuracies are right for other labels and folds.

    Divide by the size of the fold itself: folds can differ in size. Compare labels exactly.
    """
    for size, k in ((9, 2), (23, 5), (40, 3), (MANY, 3)):
        labels = words(rng, 3)
        student.agrees(accuracies, rng.choices(labels, k=size), rng.choices(labels, k=size), k)
    for labels in lookalikes(rng):
        guesses, truth = zip(*product(labels, labels), strict=True)
        student.agrees(accuracies, list(guesses), list(truth), 2)


@pytest.mark.weight(2)
def test_mean_and_error(student, rng):
    """The mean and standard error of other scores are right.

    The variance divides by n - 1, and the error then divides its root by the root of n.
    Every score counts, also one that is repeated, negative or 0. Equal scores must not leave a
    variance that rounding has made negative.
    """
    with student.unchanged():
        for count in (2, 5, 10, 40, MANY):
            student.agrees("mean_and_error", [rng.uniform(0.1, 1) for _ in range(count)])
        for scores in ([0.5] * 3, [-0.5, 0.5], [0.0, -3.0, 0.25, 0.25], [1, 2, 4, 900]):
            student.agrees("mean_and_error", scores)
        for size in MAGNITUDES[1:-1]:
            student.agrees("mean_and_error", [size, 4 * size, 2 * size])
    for percent in range(60, 90):
        student.agrees("mean_and_error", [percent / 100] * 5, absolute=1e-6)

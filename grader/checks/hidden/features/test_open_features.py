"""The student's features, scored by our own classifier on five folds of the training reviews.

Each step is a share of what the solution gains over plain word counts, so the steps follow
the corpus. The checks share one run over the reviews.
"""

import math
from collections import Counter
from functools import cache

import pytest

from bayeslab.checks import Failure
from bayeslab.corpora import movie_reviews
from probes.features import usable_features

FOLDS = 5
SHARES = (0.1, 0.35, 0.6, 0.8, 0.9)  # assignment/figures.py states them in the handout
STANDARD_ERRORS = 3  # a lead over the solution that good features do not explain


@cache
def reviews():
    return movie_reviews("train")


def as_row(features):
    """Names become 64-bit hashes, so that long ones cost the grader no memory."""
    import numpy as np

    names = np.fromiter(map(hash, features), np.int64, len(features))
    return names, np.fromiter(features.values(), float, len(features))


def cross_validated_guesses(rows, labels):
    """Label each row by Naive Bayes with add-one smoothing, trained on the other folds."""
    import numpy as np
    from scipy.sparse import csr_array

    names, values = map(np.concatenate, zip(*rows, strict=True))
    distinct, columns = np.unique(names, return_inverse=True)
    starts = np.cumsum([0, *(len(names) for names, _ in rows)])
    matrix = csr_array((values, columns, starts), shape=(len(rows), len(distinct)))
    labels, guesses = np.array(labels), np.empty(len(rows), dtype=object)
    for fold in range(FOLDS):
        tested = np.arange(len(rows)) % FOLDS == fold
        classes = np.unique(labels[~tested])
        members = (labels == classes[:, None]) & ~tested  # a row per class, a column per review
        counts = members @ matrix
        known = counts.any(axis=0)
        smoothed = counts[:, known] + 1
        weights = np.zeros(counts.shape)
        weights[:, known] = np.log(smoothed / smoothed.sum(axis=1, keepdims=True))
        scores = np.log(members.sum(axis=1)) + matrix[tested] @ weights.T
        guesses[tested] = classes[scores.argmax(axis=1)]
    return guesses.tolist()


def number_right(rows):
    labels = reviews()[1]
    guesses = cross_validated_guesses(rows, labels)
    return sum(guess == label for guess, label in zip(guesses, labels, strict=True))


@cache
def word_count_score():
    return number_right([as_row(Counter(tokens)) for tokens in reviews()[0]])


def baseline(student):
    """A probe, so that the answer key keeps the figure and no submission pays for it."""
    return word_count_score()


def measure(student, rng):
    """How many reviews the features get right. A failure is shared as a score is."""
    if "outcome" not in student.shared:
        documents = reviews()[0]
        # The corpus is sorted by label, which a function that counts its calls could use.
        order = rng.sample(range(len(documents)), len(documents))
        try:
            rows = {i: as_row(usable_features(student, documents[i])) for i in order}
            student.shared["outcome"] = number_right([rows[i] for i in sorted(rows)])
        except Failure as failure:
            if failure.died:
                raise  # the grader gives that a second try
            student.shared["outcome"] = failure
    if isinstance(outcome := student.shared["outcome"], Failure):
        raise outcome
    return outcome


def needed(base, solution, share):
    """Never more than the solution's score, even on a corpus where that is below the baseline."""
    return min(solution, base + math.ceil(share * (solution - base)))


def is_implausible(right, solution, total):
    mistakes = total - solution
    return right - solution > STANDARD_ERRORS * math.sqrt(max(mistakes, 1))


def climb(student, rng, step):
    base, solution = student.reference(baseline), student.reference(measure, rng)
    right, goal = measure(student, rng), needed(base, solution, SHARES[step - 1])
    total = len(reviews()[1])
    if step == 1:
        student.rank("Cross-validated accuracy (%)", round(100 * right / total, 2))
        student.note(f"{right} of {total} right; word counts get {base}, the solution {solution}")
        if is_implausible(right, solution, total):
            student.flag(
                f"open_features gets {right} of {total} reviews right, and the solution "
                f"{solution}. The reviews are public: see whether it has learnt their labels."
            )
    assert right >= goal, f"{right} of {total} reviews are right; this step needs {goal}."


@pytest.mark.slow
def test_first_step(student, rng):
    """Your features reach the first step of the handout's table.

    The features must be usable for every document, and ready in time. To see your count, run the
    first cell of this task in the handout.
    """
    climb(student, rng, 1)


@pytest.mark.slow
def test_second_step(student, rng):
    """Your features reach the second step of the handout's table.

    Start from whatever did best in your table of what helps.
    """
    climb(student, rng, 2)


@pytest.mark.slow
def test_third_step(student, rng):
    """Your features reach the third step of the handout's table.

    Combine ideas that help for different reasons. A value above 1 gives a feature more say.
    """
    climb(student, rng, 3)


@pytest.mark.slow
def test_fourth_step(student, rng):
    """Your features reach the fourth step of the handout's table.

    Change one thing at a time, and keep it only if it helps on most folds.
    """
    climb(student, rng, 4)


@pytest.mark.slow
def test_fifth_step(student, rng):
    """Your features reach the fifth step of the handout's table.

    Read some of the reviews that your features get wrong. Which of their sentences mislead the
    classifier, and how could your function tell those from the others?
    """
    climb(student, rng, 5)

"""The student's features, scored by our own classifier on the dev and test reviews.

Each step is a share of what the solution gains over plain word counts, so the steps follow
the corpus. The three checks share one run over the reviews.
"""

import math
from collections import Counter
from functools import cache

import pytest

from bayeslab.checks import Failure
from bayeslab.corpora import movie_reviews
from probes.features import usable_features

STANDARD_ERRORS = 3  # a lead over the solution that good features do not explain


@cache
def reviews():
    """All the reviews, their labels, and how many of them, from the start, are for training."""
    train, dev, test = map(movie_reviews, ("train", "dev", "test"))
    return train[0] + dev[0] + test[0], train[1] + dev[1] + test[1], len(train[0])


def as_row(features):
    """Names become 64-bit hashes, so that long ones cost the grader no memory."""
    import numpy as np

    names = np.fromiter(map(hash, features), np.int64, len(features))
    return names, np.fromiter(features.values(), float, len(features))


def naive_bayes(rows, labels):
    """Train on the rows that have a label, with add-one smoothing, and label the others."""
    import numpy as np

    classes, class_of = np.unique(labels, return_inverse=True)
    sizes = [len(names) for names, _ in rows]
    names, values = map(np.concatenate, zip(*rows, strict=True))
    distinct, columns = np.unique(names, return_inverse=True)
    end = sum(sizes[: len(labels)])
    cells = np.repeat(class_of, sizes[: len(labels)]) * len(distinct) + columns[:end]
    counts = np.bincount(cells, values[:end], len(classes) * len(distinct))
    counts = counts.reshape(len(classes), len(distinct))
    known = counts.any(axis=0)
    weights = np.zeros(counts.shape)
    smoothed = counts[:, known] + 1
    weights[:, known] = np.log(smoothed / smoothed.sum(axis=1, keepdims=True))
    log_priors = np.log(np.bincount(class_of) / len(labels))
    guesses = []
    for size in sizes[len(labels) :]:
        scores = log_priors + weights[:, columns[end : end + size]] @ values[end : end + size]
        guesses.append(str(classes[scores.argmax()]))
        end += size
    return guesses


def number_right(rows):
    _, labels, training = reviews()
    guesses = naive_bayes(rows, labels[:training])
    return sum(guess == label for guess, label in zip(guesses, labels[training:], strict=True))


@cache
def word_count_score():
    return number_right([as_row(Counter(tokens)) for tokens in reviews()[0]])


def baseline(student):
    """A probe, so that the answer key keeps the figure and no submission pays for it."""
    return word_count_score()


def measure(student, rng):
    """How many held-out reviews the features get right. A failure is shared as a score is."""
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


def climb(student, rng, share, *, report=False):
    base, solution = student.reference(baseline), student.reference(measure, rng)
    right, goal = measure(student, rng), needed(base, solution, share)
    _, labels, training = reviews()
    total = len(labels) - training
    if report:
        student.rank("Held-out accuracy (%)", round(100 * right / total, 2))
        student.note(f"{right} of {total} right; word counts get {base}, the solution {solution}")
        if is_implausible(right, solution, total):
            student.flag(
                f"open_features gets {right} of {total} held-out reviews right, and the solution "
                f"{solution}. The reviews are public: see whether it looks their labels up."
            )
    assert right >= goal, f"{right} of {total} held-out reviews are right; this step needs {goal}."


@pytest.mark.slow
def test_first_step(student, rng):
    """Your features make a quarter of the reference's gain over word counts.

    The features must be usable for every review, and ready in time.
    To see your count, run the cell under "Your own features" in the handout, and
    compare it with the table of steps there.
    """
    climb(student, rng, 1 / 4, report=True)


@pytest.mark.slow
def test_second_step(student, rng):
    """Your features make half of the reference's gain over word counts.

    Start from whatever did best in your table of what helps.
    To see your count, run the cell under "Your own features" in the handout, and
    compare it with the table of steps there.
    """
    climb(student, rng, 2 / 4)


@pytest.mark.slow
def test_third_step(student, rng):
    """Your features make three quarters of the reference's gain over word counts.

    Combine ideas that help for different reasons. A value above 1 gives a feature more say.
    To see your count, run the cell under "Your own features" in the handout, and
    compare it with the table of steps there.
    """
    climb(student, rng, 3 / 4)

"""Small samples of real reviews. Their labels are dealt anew, so looking one up is no use."""

from functools import cache

from bayeslab.corpora import movie_reviews
from hidden.awkward import LONG
from probes.core import clear_cases, predictions, scores

reviews = cache(movie_reviews)


def sample(rng, sizes, tests, length):
    """Excerpts to train on, their labels, and excerpts to test on."""
    labels = [label for label, size in sizes.items() for _ in range(size)]
    rng.shuffle(labels)
    excerpts = [review[:length] for review in rng.choices(reviews()[0], k=len(labels) + tests)]
    return excerpts[: len(labels)], labels, excerpts[len(labels) :]


def test_scores(student, rng):
    """Log scores match the reference on an unbalanced sample of reviews.

    Real reviews have punctuation, rare words and many repeats, and all of them count.
    """
    student.agrees(scores, *sample(rng, {"neg": 11, "pos": 4}, tests=4, length=100))


def test_predictions(student, rng):
    """Predictions match the reference on a sample with labels of its own.

    A prediction must come from the documents and labels that fit was given, and nothing else.
    """
    documents, labels, tests = sample(rng, {"neg": 5, "pos": 8}, tests=16, length=50)
    clear = clear_cases(student, documents, labels, [*tests, *documents])
    student.agrees(predictions, documents, labels, clear)


def test_whole_reviews(student, rng):
    """Whole reviews are scored in full.

    If the excerpts of the other checks pass, look for a limit on a document's length, or for a
    step that leaves log space: a long review's probability is too small for a float.
    """
    # One review of each class, so that a wrong prior does not draw this hint.
    documents, labels, tests = sample(rng, {"neg": 1, "pos": 1}, tests=1, length=None)
    very_long = documents[0][:1] * LONG + documents[1]
    student.agrees(scores, documents, labels, [tests[0] + documents[0] * 3, very_long])

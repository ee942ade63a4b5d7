import pytest

from bayeslab.corpora import load
from probes.scratch import ODD_TOKENS, corpus


@pytest.mark.weight(3)
def test_generated(student, rng):
    """The table is right for other documents and any number of classes.

    All classes share one vocabulary. A class's total counts tokens, over all of its documents.
    """
    for sizes in ([3], [2, 5], [4, 1, 6, 3]):
        student.agrees("log_likelihoods", *corpus(rng, sizes))


@pytest.mark.weight(2)
def test_alpha(student, rng):
    """Smoothing follows other values of alpha.

    Try an alpha far below 1, one above it, and 0. Each row's probabilities must sum to 1.
    """
    for alpha in (rng.uniform(0.001, 0.009), rng.uniform(2, 30), 0.0):
        student.agrees("log_likelihoods", *corpus(rng, [3, 2], types=5), alpha)


@pytest.mark.weight(2)
def test_odd_documents(student, rng):
    """Odd tokens, empty documents and repeated documents are handled.

    Any string can be a token, and a class without tokens still gets a full row.
    """
    odd = rng.choices(ODD_TOKENS, k=9)
    student.agrees("log_likelihoods", [odd, [], ODD_TOKENS, odd, []], ["a", "B", "b", "a", "b"])


def test_real_text(student, rng):
    """The table is right for excerpts of real reviews.

    Real text has punctuation, rare words and many repeats, and all of them count.
    """
    documents = [review.text.split()[:80] for review in rng.sample(load("movie_reviews"), 7)]
    student.agrees("log_likelihoods", documents, rng.sample(["neg"] * 5 + ["pos"] * 2, 7))


def test_repeated_calls(student, rng):
    """Calls do not affect each other or their arguments.

    Train on two corpora in a row, and look at the documents afterwards.
    """
    with student.unchanged():
        for _ in range(2):
            student.agrees("log_likelihoods", *corpus(rng, [3, 4]))

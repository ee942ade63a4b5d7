import pytest

from bayeslab.corpora import load
from hidden.awkward import HUGE, numbered_words
from hidden.scratch.inputs import large_corpora, odd_corpora
from probes.scratch import corpus


def last_entries(student, documents, labels):
    """A summary, which is quicker to keep and to compare than a huge table."""
    table, last = student.log_likelihoods(documents, labels), documents[0][-1]
    return {label: {"words": len(row), last: row.get(last)} for label, row in table.items()}


@pytest.mark.weight(2)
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
    documents, labels = corpus(rng, [3, 2], types=5)
    for alpha in (rng.uniform(0.1, 0.9), rng.randint(2, 30), 0.0, 1e-30, 2500.5):
        student.agrees("log_likelihoods", documents, labels, alpha)


@pytest.mark.weight(2)
def test_odd_documents(student, rng):
    """Odd tokens, empty documents and repeated documents are handled.

    Any string can be a token or a label, and a class without tokens still gets a full row.
    """
    with student.unchanged():
        for documents, labels in odd_corpora(rng):
            student.agrees("log_likelihoods", documents, labels)


def test_large(student, rng):
    """Long documents, many documents and a large vocabulary are counted in full.

    If smaller corpora pass, look for a limit, or for a search through a list, which is too slow.
    """
    for documents, labels in large_corpora(rng):
        student.agrees("log_likelihoods", documents, labels)
    student.agrees(last_entries, [numbered_words(HUGE)], ["x"])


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
            documents, labels = corpus(rng, [3, 4])
            student.agrees("log_likelihoods", documents, labels)
        student.agrees("log_likelihoods", documents, labels[1:] + labels[:1])

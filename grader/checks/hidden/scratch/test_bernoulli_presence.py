import pytest

from hidden.scratch.inputs import large_corpora, odd_corpora
from probes.scratch import corpus


@pytest.mark.weight(2)
def test_generated(student, rng):
    """The table is right for other documents and any number of classes.

    Both numerator and denominator count documents, never tokens.
    """
    with student.unchanged():
        for sizes in ([3], [2, 6], [4, 1, 5]):
            student.agrees("bernoulli_presence", *corpus(rng, sizes, types=6))


def test_alpha(student, rng):
    """Smoothing follows other values of alpha.

    A coin has two sides, whatever the number of words or classes.
    """
    documents, labels = corpus(rng, [3, 5, 2], types=5)
    for alpha in (rng.uniform(0.05, 0.5), rng.randint(2, 9), 1e-14, 2500.5):
        student.agrees("bernoulli_presence", documents, labels, alpha)


def test_odd_documents(student, rng):
    """Odd tokens and labels are handled, and so are empty, repeated, long and many documents.

    Take tokens as given. An empty document is evidence that every word can be absent.
    """
    with student.unchanged():
        for documents, labels in [*odd_corpora(rng), *large_corpora(rng)]:
            student.agrees("bernoulli_presence", documents, labels)

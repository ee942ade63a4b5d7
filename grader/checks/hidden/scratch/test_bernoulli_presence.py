import pytest

from probes.scratch import ODD_TOKENS, corpus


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
    for alpha in (rng.uniform(0.05, 0.5), rng.uniform(2, 9)):
        student.agrees("bernoulli_presence", *corpus(rng, [3, 5, 2], types=5), alpha)


def test_odd_documents(student, rng):
    """Odd tokens, empty documents and repeated documents are handled.

    An empty document is evidence that every word can be absent.
    """
    odd = rng.choices(ODD_TOKENS, k=9)
    student.agrees("bernoulli_presence", [odd, [], ODD_TOKENS, odd, []], ["a", "B", "b", "a", "b"])

import pytest

from hidden.awkward import long_documents, lookalikes
from probes.common import words


def ends(student, tokens):
    """A summary, which is quicker to keep and to compare than a long list."""
    pairs = student.bigrams(tokens)
    return {"bigrams": len(pairs), "first": pairs[:3], "last": pairs[-3:]}


@pytest.mark.weight(2)
def test_generated(student, rng):
    """Documents of other lengths give the right bigrams.

    A document of n tokens has n - 1 bigrams, and an empty one has none.
    """
    for length in (0, 1, 2, 5, 12):
        student.agrees("bigrams", words(rng, length))
    student.agrees(ends, long_documents(rng)[-1])


def test_as_given(student, rng):
    """Other tokens are paired as they are.

    Keep repeats, case and punctuation, and leave the list unchanged.
    """
    with student.unchanged():
        for tokens in lookalikes(rng):
            student.agrees("bigrams", [*tokens, tokens[-1], *tokens[::-1]])

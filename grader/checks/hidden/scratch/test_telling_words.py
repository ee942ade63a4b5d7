import pytest

from probes.scratch import ODD_TOKENS, words


@pytest.mark.weight(2)
def test_generated(student, rng):
    """Both lists are right for other weights.

    Rank by the weight itself, whatever its sign. Try a k of 0, and one above the number of words.
    """
    with student.unchanged():
        for size, k in ((9, 1), (30, 6), (5, 8), (4, 0)):
            weights = [n / 100 for n in rng.sample(range(-400, 300), size)]
            student.agrees("telling_words", dict(zip(words(rng, size), weights, strict=True)), k)


def test_ties(student, rng):
    """Other ties come in sorted order.

    Reversing a ranking reverses its ties as well.
    """
    known = rng.sample(ODD_TOKENS + words(rng, 4), 15)
    student.agrees("telling_words", {word: i % 3 - 1.0 for i, word in enumerate(known)}, 7)

import pytest

from hidden.awkward import MAGNITUDES, MANY, halves, long_documents, lookalikes, with_repeats
from probes.common import words
from probes.features import texts


@pytest.mark.weight(2)
def test_idf(student, rng):
    """The weights are right for other documents.

    Use the natural log, and count a word once in each document that holds it.
    """
    for count in (3, 12):
        student.agrees("idf_weights", texts(rng, words(rng, 6), count))
    a, b, c = words(rng, 3)
    student.agrees("idf_weights", [[a, b]] * 24 + [[b]])
    student.agrees("idf_weights", [[a], [b]] * MANY + [[c]])
    student.agrees("idf_weights", [long_documents(rng)[-1], [a]])


def test_unusual_documents(student, rng):
    """Empty and repeated documents count, and so do words that are everywhere.

    Every word gets a weight, even 0. Tokens are taken as given, and the documents stay unchanged.
    """
    a, b, c = words(rng, 3)
    with student.unchanged():
        student.agrees("idf_weights", [[a, b], [], [a, b], [c, a.title()]])
        student.agrees("idf_weights", [[a, b], [c, a]])
        for documents in ([[a, a]], [[]], []):
            student.agrees("idf_weights", documents)
        for tokens in lookalikes(rng):
            student.agrees("idf_weights", [tokens, tokens[::2], [c]])


@pytest.mark.weight(2)
def test_products(student, rng):
    """The products are right for other documents and weights.

    The term frequency is the plain count: no log, no limit, and no division by the length.
    """
    known = words(rng, 6)
    for tokens in [*texts(rng, known, 3), *long_documents(rng)]:
        idf = {word: rng.uniform(0.1, 5) for word in [*known, *tokens[-MANY:]]}
        student.agrees("tf_idf", tokens + tokens[:1], idf)
    for size in MAGNITUDES:
        student.agrees("tf_idf", known[:1] * 2, {known[0]: size})


@pytest.mark.weight(2)
def test_which_words(student, rng):
    """Unknown words are dropped, and words that weigh 0 are kept.

    A word must be both in the document and in idf. Neither argument changes.
    """
    a, b, c, d = words(rng, 4)
    with student.unchanged():
        student.agrees("tf_idf", [a, d, b, a, a.upper()], {a: rng.uniform(1, 2), b: 0.0, c: 1.0})
        student.agrees("tf_idf", [a], {})
        for tokens in lookalikes(rng):
            for known in halves(tokens):
                student.agrees("tf_idf", with_repeats(rng, tokens), dict.fromkeys(known, 1.5))

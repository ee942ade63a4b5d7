import pytest

from probes.features import made_up, texts


@pytest.mark.weight(2)
def test_idf(student, rng):
    """The weights are right for other documents.

    Use the natural log, and count a word once in each document that holds it.
    """
    for count in (3, 12):
        student.agrees("idf_weights", texts(rng, made_up(rng, 6), count))


def test_unusual_documents(student, rng):
    """Empty and repeated documents count, and so do words that are everywhere.

    Every word gets a weight, even 0. Case matters, and the documents stay unchanged.
    """
    a, b, c = made_up(rng, 3)
    with student.unchanged():
        student.agrees("idf_weights", [[a, b], [], [a, b], [c, a.title()]])
        student.agrees("idf_weights", [[a, b], [c, a]])


@pytest.mark.weight(2)
def test_products(student, rng):
    """The products are right for other documents and weights.

    The term frequency is the plain count: no log, and no division by the length.
    """
    words = made_up(rng, 6)
    idf = {word: rng.uniform(0.1, 5) for word in words}
    for tokens in texts(rng, words, 3):
        student.agrees("tf_idf", tokens + tokens[:1], idf)


@pytest.mark.weight(2)
def test_which_words(student, rng):
    """Unknown words are dropped, and words that weigh 0 are kept.

    A word must be both in the document and in idf. Neither argument changes.
    """
    a, b, c, d = made_up(rng, 4)
    with student.unchanged():
        student.agrees("tf_idf", [a, d, b, a, a.upper()], {a: rng.uniform(1, 2), b: 0.0, c: 1.0})

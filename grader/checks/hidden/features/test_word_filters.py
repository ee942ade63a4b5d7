import pytest

from hidden.awkward import MANY, halves, long_documents, lookalikes, with_repeats
from probes.common import words
from probes.features import texts


def ordinary(rng):
    """One word is common though in a single document, and one document comes twice."""
    known = words(rng, 12)
    documents = texts(rng, known, 6)
    return [*documents, [], known[::-1], known[-1:] * 9, documents[0]]


def large(rng):
    """One long document, and many short ones, of which the last has a word of its own."""
    a, b, c = words(rng, 3)
    return [[long_documents(rng)[-1]], [[min(a, b), max(a, b)]] * MANY + [[max(a, b), c]]]


@pytest.mark.weight(2)
def test_top_words(student, rng):
    """The top words of other documents are right.

    Count every occurrence. Think of ties, and of a k that is 0 or very large.
    """
    documents = ordinary(rng)
    with student.unchanged():
        for k in (0, 1, 4, 9, 12, 100):
            student.agrees("top_words", documents, k)
    for documents in [[], [[]], *large(rng)]:
        student.agrees("top_words", documents, MANY)


@pytest.mark.weight(2)
def test_rare_words(student, rng):
    """The rare words of other documents are right.

    Count every occurrence. A word that occurs exactly min_count times is not rare.
    """
    documents = ordinary(rng)
    with student.unchanged():
        for min_count in (0, 1, 2, 3, 4, 5, 10, 100):
            student.agrees("rare_words", documents, min_count)
    for documents in [[], [[]], *large(rng)]:
        student.agrees("rare_words", documents, MANY + 1)


@pytest.mark.weight(2)
def test_drop_words(student, rng):
    """Other words are dropped from other documents.

    Try two unwanted words in a row, and look at the arguments afterwards.
    """
    known = words(rng, 12)
    tokens = [*known, *rng.choices(known, k=20)]
    with student.unchanged():
        for unwanted in (known[:3], [], known, ["absent"]):
            student.agrees("drop_words", tokens, set(unwanted))
        student.agrees("drop_words", [], set(known))
    tokens = long_documents(rng)[-1]
    student.agrees("drop_words", tokens, {tokens[0]})


@pytest.mark.weight(2)
def test_odd_tokens(student, rng):
    """All three functions take tokens as given.

    Any string is a word, and is the same word only as that very string. Ties go as in sorted().
    """
    with student.unchanged():
        for tokens in lookalikes(rng):
            student.agrees("top_words", [tokens], len(tokens))
            student.agrees("rare_words", [tokens, tokens[:1]], 2)
            for unwanted in halves(tokens):
                student.agrees("drop_words", with_repeats(rng, tokens), set(unwanted))

import pytest

from probes.features import made_up, texts


@pytest.fixture
def words(rng):
    words = made_up(rng, 12)
    return [*words, words[0].title(), "!"]


@pytest.fixture
def documents(rng, words):
    """One word is common though in a single document, and another has two spellings."""
    return [*texts(rng, words, 6), [], words[::-1], words[-3:-2] * 9]


@pytest.mark.weight(3)
def test_top_words(student, documents):
    """The top words of other documents are right.

    Count every occurrence. Think of ties, of case, and of a k that is 0 or very large.
    """
    with student.unchanged():
        for k in (0, 1, 4, 9, 100):
            student.agrees("top_words", documents, k)


@pytest.mark.weight(3)
def test_rare_words(student, documents):
    """The rare words of other documents are right.

    Count every occurrence. A word that occurs exactly min_count times is not rare.
    """
    with student.unchanged():
        for min_count in (1, 2, 3, 4, 5, 10):
            student.agrees("rare_words", documents, min_count)


@pytest.mark.weight(2)
def test_drop_words(student, words, rng):
    """Other words are dropped from other documents.

    Try two unwanted words in a row, and look at the arguments afterwards.
    """
    tokens = [*words, *rng.choices(words, k=20)]
    with student.unchanged():
        for unwanted in (words[:3], [], words):
            student.agrees("drop_words", tokens, set(unwanted))

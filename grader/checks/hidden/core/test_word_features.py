import pytest

from hidden.awkward import long_documents, lookalikes, with_repeats
from probes.common import words


@pytest.mark.weight(3)
def test_generated(student, rng):
    """Counts are right on other documents.

    Trace a document in which a word comes back after other words.
    """
    for length in (1, 2, 3, 5, 8, 13, 40):
        student.agrees("word_features", rng.choices(words(rng, 1 + length // 2), k=length))


@pytest.mark.weight(2)
def test_odd_tokens(student, rng):
    """Capitals, punctuation and other scripts stay as they are.

    Any string can be a token, and two strings that differ at all are two features.
    """
    with student.unchanged():
        for tokens in lookalikes(rng):
            student.agrees("word_features", with_repeats(rng, tokens + tokens[:1]))


@pytest.mark.weight(2)
def test_long_document(student, rng):
    """A long document with large counts is counted in full.

    If shorter documents pass, look for a limit on a document's length or a word's count.
    """
    for tokens in long_documents(rng):
        student.agrees("word_features", tokens)


@pytest.mark.weight(2)
def test_repeated_calls(student, rng):
    """Calls do not affect each other or their arguments.

    Try the same list twice, then an empty one, and look at the list afterwards.
    """
    tokens = rng.choices(words(rng, 4), k=9)
    with student.unchanged():
        for document in (tokens, tokens, [], [*tokens, tokens[0]], tokens[:2]):
            student.agrees("word_features", document)

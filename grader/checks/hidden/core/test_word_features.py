import pytest

from probes.core import words

ODD_TOKENS = [
    *("Good", "GOOD", "good", "good.", "naïve", "nai\u0308ve", "Straße", "好", "🎬", "ﬁlm"),
    *("!", "...", "n't", "3.5", "_", "\\", '"', "", " ", "a b", "tab\t", "WORD_", "WORD_x", "x"),
]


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
    tokens = [*ODD_TOKENS, *rng.choices(ODD_TOKENS, k=20), *words(rng, 2), "long" * 30]
    student.agrees("word_features", rng.sample(tokens, len(tokens)))


@pytest.mark.weight(2)
def test_long_document(student, rng):
    """A long document with large counts is counted in full.

    Nothing limits a document's length or a word's count.
    """
    known = words(rng, 1200)
    student.agrees("word_features", known[:1] * rng.randint(1100, 1300) + known + known[-9:])


@pytest.mark.weight(2)
def test_repeated_calls(student, rng):
    """Calls do not affect each other or their arguments.

    Try the same list twice, then an empty one, and look at the list afterwards.
    """
    tokens = rng.choices(words(rng, 4), k=9)
    with student.unchanged():
        for document in (tokens, tokens, [], [*tokens, tokens[0]], tokens[:2]):
            student.agrees("word_features", document)

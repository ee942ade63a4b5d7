import pytest

from probes.bpe import ODD_CHARACTERS, letters, random_text


@pytest.mark.weight(2)
def test_generated(student, rng):
    """The merges are right on other texts.

    Words keep their frequencies from round to round, and END takes part in merges.
    """
    for types, limit in ((2, 2), (5, 4), (15, 12)):
        student.agrees("bpe_learn", random_text(rng, letters(rng, 4), types, most=90), limit)


def test_ties(student, rng):
    """Ties follow the rule, also between longer symbols.

    Compare the left symbols first. Neither the order of the words nor the joined text decides.
    """
    a, b, c, d, e = sorted(letters(rng, 5))
    student.agrees("bpe_learn", {a + b + d: 2, a + e: 2, a + b + c: 2}, 4)
    student.agrees("bpe_learn", random_text(rng, letters(rng, 3), 8, most=1), 14)


def test_to_the_end(student, rng):
    """With a high limit, learning goes on until every word is one symbol.

    A pair that occurs once is still merged. When none is left, return what you have.
    """
    student.agrees("bpe_learn", random_text(rng, letters(rng, 4), 4) | {letters(rng, 5): 1}, 60)


def test_any_word(student, rng):
    """Words are taken as given, and calls do not affect each other.

    Capitals, punctuation and other scripts stay. Look at the counts afterwards.
    """
    with student.unchanged():
        for _ in range(2):
            student.agrees("bpe_learn", random_text(rng, ODD_CHARACTERS, 8), 9)

import pytest

from hidden.awkward import MANY, lookalikes, numbered_words
from probes.bpe import ODD_CHARACTERS, letters, random_text


@pytest.mark.weight(2)
def test_generated(student, rng):
    """The merges are right on other texts.

    Words keep their frequencies from round to round, and END takes part in merges.
    """
    for types, limit in ((2, 2), (5, 4), (15, 12)):
        student.agrees("bpe_learn", random_text(rng, letters(rng, 4), types, most=90), limit)
    student.agrees("bpe_learn", {"ab": 10**9, "cd": 10**9 + 1}, 2)
    student.agrees("bpe_learn", {"xy": 50} | dict.fromkeys(numbered_words(MANY), 1), 1)


def test_ties(student, rng):
    """Ties follow the rule, also between longer symbols.

    Compare the left symbols first, as Python compares strings: case matters, and END is a
    string too. Neither the order of the words nor the joined text decides.
    """
    a, b, c, d, e = sorted(letters(rng, 5))
    student.agrees("bpe_learn", {a + b + d: 2, a + e: 2, a + b + c: 2}, 4)
    student.agrees("bpe_learn", random_text(rng, letters(rng, 3), 8, most=1), 14)
    for characters in (a + a.upper() + e + e.upper(), "é好z9!<>_~"):
        student.agrees("bpe_learn", dict.fromkeys(characters, 1), len(characters))
        student.agrees("bpe_learn", {"#" + character: 1 for character in characters}, 9)
    student.agrees("bpe_learn", {a: 1, a + "0": 1, a + "A": 1, a + b: 1}, 9)


def test_to_the_end(student, rng):
    """With a high limit, learning goes on until every word is one symbol.

    A pair that occurs once is still merged. When none is left, return what you have.
    """
    student.agrees("bpe_learn", random_text(rng, letters(rng, 4), 4) | {letters(rng, 5): 1}, 60)
    different_characters = "".join(chr(0x4E00 + number) for number in range(270))
    student.agrees("bpe_learn", {different_characters: 1}, MANY)


def test_any_word(student, rng):
    """Words are taken as given, and calls do not affect each other.

    Capitals, punctuation and other scripts stay. Look at the counts afterwards.
    """
    with student.unchanged():
        for _ in range(2):
            student.agrees("bpe_learn", random_text(rng, ODD_CHARACTERS, 8), 9)
        for strings in lookalikes(rng, blanks=False):
            student.agrees("bpe_learn", {word: rng.randint(1, 3) for word in strings}, 25)

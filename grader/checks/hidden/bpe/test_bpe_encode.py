import pytest

from hidden.awkward import MANY, lookalikes, with_repeats
from probes.bpe import ODD_CHARACTERS, letters, random_text, random_word


def learnt(student, rng, alphabet, limit):
    """The words of a text, and the merges that the solution learns from it."""
    text = random_text(rng, alphabet, 12)
    return list(text), student.reference("bpe_learn", text, limit)


@pytest.mark.weight(2)
def test_training_words(student, rng):
    """The training words are split as learning left them.

    Later merges build on earlier ones, and some include END.
    """
    words, merges = learnt(student, rng, letters(rng, 4), 14)
    student.agrees("bpe_encode", [*words, words[0]], merges)
    student.agrees("bpe_encode", words[:1] * MANY + words[1:2], merges[:1])
    # Each merge adds a character to the symbol that the last one made.
    word = "".join(chr(0x4E00 + number) for number in range(270))
    student.agrees("bpe_encode", [word], [(word[:end], word[end]) for end in range(1, len(word))])


@pytest.mark.weight(2)
def test_new_words(student, rng):
    """New words are split by replaying the merges.

    The order of the merges decides, not the length of a piece or its place in the word.
    """
    a, b, c = alphabet = letters(rng, 3)
    _, merges = learnt(student, rng, alphabet, 10)
    student.agrees("bpe_encode", [random_word(rng, alphabet, 12) for _ in range(12)], merges)
    student.agrees("bpe_encode", [a + b + c + a + b], [(b, c), (a, b)])
    for length in (3, 4, 7):
        student.agrees("bpe_encode", [a * length], [(a, a), (a + a, a), (a + a, a + a)])


def test_unknown_characters(student, rng):
    """Capitals, punctuation and unknown characters are kept, call after call.

    Encode the same tokens with two lists of merges, and look at the lists afterwards.
    """
    words, merges = learnt(student, rng, ODD_CHARACTERS, 8)
    tokens = [*words[:6], words[0] + "Ω" + words[1], "?"]
    with student.unchanged():
        student.agrees("bpe_encode", tokens, merges)
        student.agrees("bpe_encode", tokens, merges[:2])
        student.agrees("bpe_encode", tokens, learnt(student, rng, ODD_CHARACTERS, 2)[1])
        for strings in lookalikes(rng, blanks=False):
            merges = student.reference("bpe_learn", dict.fromkeys(strings[::2], 1), 4)
            student.agrees("bpe_encode", with_repeats(rng, strings), merges)

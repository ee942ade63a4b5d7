import pytest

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


@pytest.mark.weight(2)
def test_new_words(student, rng):
    """New words are split by replaying the merges.

    The order of the merges decides, not the length of a piece or its place in the word.
    """
    a, b, c = alphabet = letters(rng, 3)
    _, merges = learnt(student, rng, alphabet, 10)
    student.agrees("bpe_encode", [random_word(rng, alphabet, 12) for _ in range(12)], merges)
    student.agrees("bpe_encode", [a + b + c + a + b], [(b, c), (a, b)])


def test_unknown_characters(student, rng):
    """Capitals, punctuation and unknown characters are kept, call after call.

    Encode the same tokens with two lists of merges, and look at the lists afterwards.
    """
    words, merges = learnt(student, rng, ODD_CHARACTERS, 8)
    tokens = [*words[:6], words[0] + "Ω" + words[1], "?"]
    with student.unchanged():
        student.agrees("bpe_encode", tokens, merges)
        student.agrees("bpe_encode", tokens, merges[:2])

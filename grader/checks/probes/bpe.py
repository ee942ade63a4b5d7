"""Inputs for the bpe part."""

from random import Random

END = "</w>"
LECTURE_WORD = "aaabcaabdeab"
ODD_CHARACTERS = "aA.\\(*|_1é好"


def random_word(rng: Random, alphabet: str, longest: int = 7) -> str:
    return "".join(rng.choices(alphabet, k=rng.randint(1, longest)))


def random_text(rng: Random, alphabet: str, types: int, most: int = 9) -> dict[str, int]:
    """Distinct words, each with a frequency from 1 to `most`."""
    text: dict[str, int] = {}
    while len(text) < types:
        text[random_word(rng, alphabet)] = rng.randint(1, most)
    return text


def letters(rng: Random, count: int) -> str:
    """A small alphabet, in which pairs repeat and tie often."""
    return "".join(rng.sample("abcdefghijklmnopqrstuvwxyz", count))

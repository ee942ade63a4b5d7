"""Seeded inputs that careless code gets wrong, for the hidden checks of every part.

Inputs come a kind at a time, and small before large, so that a report can show a small one.
"""

import math
from functools import cache
from random import Random

from probes.common import words

MANY = 1_100  # more than a limit of 1,024, and than Python's limit on recursion
LONG = 10_500  # tokens in a document, which code of quadratic time still gets through
HUGE = 52_000  # words in a vocabulary, only for a task whose docstring asks for that many
MAGNITUDES = (1e-30, 1e-12, 1e-6, 1e6, 1e12, 1e30)  # float32 holds them all
SPACES = " \t\n\r\v\f\u00a0\u2003\u3000"


def lookalikes(rng: Random, *, blanks: bool = True) -> list[list[str]]:
    """Groups of distinct strings, which code that tidies its input would merge, split or drop.

    Without `blanks`, no string is empty or holds whitespace.
    """
    a, b = words(rng, 2)
    groups = {
        "case": [a, a.title(), a.upper(), b, b.upper()],
        "punctuation": [
            a,
            f"{a}.",
            f"'{a}'",
            f"{a}-{b}",
            f"{a}_{b}",
            "n't",
            "...",
            *'!,_-(*\\"|=#@',
        ],
        "substrings": [a, a + b, b + a, a + "s", a[:2], a[0], b],
        "numbers": ["0", "1", "01", "1.0", "-1", "9", "10", "1990s", f"{a}4"],
        "unicode": ["café", "cafe\u0301", "cafe", "É", "é", "ß", "ss", "ﬁ", "fi", "好", "🎬", "’"],
        "long": [a * 70 + b, a * 70 + b.upper(), a * 70, a * 3],
        "stop words": ["the", "a", "I", "of", "and", "is", "but"],
        "markers": [a, f"WORD_{a}", "WORD_", f"NOT_{a}", "<unk>", "<UNK>", "<s>", "</s>", "None"],
        "blanks": [a, "", " ", f" {a}", f"{a} ", f"{a} {b}", f"{a}\n", "\t"],
    }
    if not blanks:
        del groups["blanks"]
    return [rng.sample(group, len(group)) for group in groups.values()]


def awkward_words(rng: Random, *, blanks: bool = True) -> list[str]:
    """All the lookalikes together, for a function that takes too long to call on each group."""
    return list(dict.fromkeys(word for group in lookalikes(rng, blanks=blanks) for word in group))


def with_repeats(rng: Random, strings: list[str]) -> list[str]:
    """Each string one to three times, shuffled."""
    repeated = [string for string in strings for _ in range(rng.randint(1, 3))]
    return rng.sample(repeated, len(repeated))


def halves(strings: list[str]) -> list[list[str]]:
    """Subsets such that, for any two strings, some subset has the first and not the second.

    With each in turn as the known words, every string meets its lookalikes as an unknown word.
    """
    return [
        [string for place, string in enumerate(strings) if place >> bit & 1 == side]
        for bit in range((len(strings) - 1).bit_length())
        for side in (0, 1)
    ]


@cache
def numbered_words(count: int) -> list[str]:
    """Many distinct words, made once for all submissions. Do not change the list."""
    return [f"w{number}" for number in range(count)]


def long_documents(rng: Random) -> list[list[str]]:
    """A short document, and one of LONG tokens, with MANY words and one very large count."""
    common, last = words(rng, 2)
    return [
        [*[common] * (repeats + rng.randrange(9)), *numbered_words(types), common, last, last]
        for types, repeats in ((2, 2), (MANY, LONG - MANY))
    ]


def just_above(number: float) -> list[float]:
    """Numbers that are larger by less and less, down to the very next float."""
    return [number + 1e-4, number + 1e-8, math.nextafter(number, math.inf)]

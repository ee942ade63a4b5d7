import pytest

from hidden.awkward import MANY, lookalikes
from probes.bpe import END, ODD_CHARACTERS, letters


@pytest.mark.weight(2)
def test_generated(student, rng):
    """Other words are merged right.

    Put the pair at the start, at the end and twice in a row, and its left symbol last.
    """
    a, b, c = alphabet = letters(rng, 3)
    for ending in ((), (a,), (a, b), (b, a), (a, b, a, b, c)):
        student.agrees("merge_pair", (a, b, *rng.choices(alphabet, k=9), *ending), (a, b))
    student.agrees("merge_pair", (a,), (a, b))
    student.agrees("merge_pair", (a, b, c) * MANY, (a, b))


def test_runs(student, rng):
    """Runs of one symbol are merged from the left.

    Try runs of odd and even length. A symbol that was just made is not merged again.
    """
    a, b = letters(rng, 2)
    for length in range(2, 8):
        student.agrees("merge_pair", (a,) * length + (b,) + (a,) * 3, (a, a))


def test_long_symbols(student, rng):
    """Symbols that share letters with the pair are left alone.

    Compare whole symbols, not their first or last letters, nor the text that two make together.
    """
    a, b, c = letters(rng, 3)
    word = (c + a, b, a, b + c, a + b, c, a, b, c + END, a + b, c + END)
    for pair in ((a, b), (a + b, c), (a, b + c), (a + b, c + END)):
        student.agrees("merge_pair", word, pair)


def test_odd_symbols(student, rng):
    """Capitals, punctuation and other scripts are merged like letters.

    No character has a special meaning, not even a backslash.
    """
    for left in ODD_CHARACTERS:
        right = rng.choice(ODD_CHARACTERS)
        word = (*rng.choices(ODD_CHARACTERS, k=4), left, right, left.swapcase(), right, END)
        student.agrees("merge_pair", word, (left, right))
    for symbols in [*lookalikes(rng, blanks=False), [END, "<", "w", f"a{END}"]]:
        word = tuple(part for symbol in symbols for part in ("x", symbol, "y"))
        for symbol in symbols:
            student.agrees("merge_pair", word, rng.choice([("x", symbol), (symbol, "y")]))

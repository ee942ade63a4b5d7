import pytest

from hidden.awkward import MANY, lookalikes, numbered_words
from probes.bpe import END, ODD_CHARACTERS, letters, random_text


def spelt(text):
    return {(*word, END): frequency for word, frequency in text.items()}


@pytest.mark.weight(2)
def test_generated(student, rng):
    """Counts are right on other texts.

    Trace two words of different frequencies that share a pair.
    """
    for types in (1, 2, 5, 200):
        student.agrees("pair_counts", spelt(random_text(rng, letters(rng, 5), types, most=900)))
    student.agrees("pair_counts", {("a", "b"): 10**12 + 1, ("a", "b", "c"): 2})
    student.agrees("pair_counts", {tuple(numbered_words(MANY)): 2})
    student.agrees("pair_counts", {(symbol, END): 1 for symbol in numbered_words(MANY)})


def test_runs(student, rng):
    """Long runs of one symbol are counted in full.

    Places may overlap, and a pair can come back later in the same word.
    """
    a, b = letters(rng, 2)
    student.agrees("pair_counts", {(a,) * n + (b, a) * 2: rng.randint(2, 9) for n in range(2, 7)})


def test_any_symbol(student, rng):
    """Symbols can be long or odd, and calls do not affect each other.

    The pairs (a, bc) and (ab, c) differ. Capitals and punctuation stay as they are.
    """
    a, b, c = letters(rng, 3)
    with student.unchanged():
        student.agrees("pair_counts", {(a, b + c): 2, (a + b, c): 3, (a + b + END,): 4})
        student.agrees("pair_counts", spelt(random_text(rng, ODD_CHARACTERS, 30)))
        student.agrees("pair_counts", {(END, a, END, END, b + END, c): 2, (): 3})
        for strings in lookalikes(rng):
            symbols = tuple(filter(None, strings))
            student.agrees("pair_counts", {("x", symbol, "y"): 2 for symbol in symbols})

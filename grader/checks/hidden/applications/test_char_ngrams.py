from hidden.awkward import LONG, SPACES, lookalikes
from probes.common import words


def last_ngrams(student, text, n):
    """A summary, which is quicker to keep and to compare than a long list."""
    ngrams = student.char_ngrams(text, n)
    return {"n-grams": len(ngrams), "last": ngrams[-9:]}


def test_every_length(student, rng):
    """The n-grams of other texts are right for any n.

    Keep them in order, with repeats. There is one _ at each end, whatever n is.
    """
    text = " ".join(words(rng, 2) * 2)
    for n in (1, 2, 3, 4, 5, 12, 20):
        student.agrees("char_ngrams", text, n)
    student.agrees(last_ngrams, "ab " * (LONG // 3) + text, 3)


def test_untidy_text(student, rng):
    """Capitals, accents and untidy spacing are handled.

    Lower-case the text and turn each gap between words into one _. Change nothing else.
    """
    one, two, three = words(rng, 3, "aeñçøłžőtsn")
    student.agrees("char_ngrams", f"\t¿{one.title()}?  l'{two.upper()}\r\n12-{three}ß. ", 3)
    for text in [*map(" ".join, lookalikes(rng)), "a".join(SPACES), "_a__b _ c_", "İSTANBUL"]:
        student.agrees("char_ngrams", text, 2)


def test_short_texts(student, rng):
    """Texts about as long as n are handled.

    Every n-gram has exactly n characters, so there may be one, or none.
    """
    (word,) = words(rng, 1)
    for extra in (1, 2, 3, 5):
        student.agrees("char_ngrams", word, len(word) + extra)
    for n in (1, 2, 3):
        student.agrees("char_ngrams", " \n", n)

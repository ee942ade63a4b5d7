from probes.applications import made_up_words


def test_every_length(student, rng):
    """The n-grams of other texts are right for n from 1 to 5.

    Keep them in order, with repeats. There is one _ at each end, whatever n is.
    """
    text = " ".join(made_up_words(rng, 2) * 2)
    for n in range(1, 6):
        student.agrees("char_ngrams", text, n)


def test_untidy_text(student, rng):
    """Capitals, accents and untidy spacing are handled.

    Lower-case the text and turn each gap between words into one _. Change nothing else.
    """
    one, two, three = made_up_words(rng, 3, "aeñçøłžőtsn")
    student.agrees("char_ngrams", f"\t¿{one.title()}?  l'{two.upper()}\r\n12-{three}ß. ", 3)


def test_short_texts(student, rng):
    """Texts about as long as n are handled.

    Every n-gram has exactly n characters, so there may be one, or none.
    """
    (word,) = made_up_words(rng, 1)
    for extra in (1, 2, 3, 5):
        student.agrees("char_ngrams", word, len(word) + extra)
    student.agrees("char_ngrams", " \n", 1)

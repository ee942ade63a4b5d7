def test_one_word(student):
    """The window moves one character at a time, from the opening _ to the closing one."""
    student.agrees("char_ngrams", "ab", 2, expected=["_a", "ab", "b_"])
    student.agrees("char_ngrams", "ab", 3, expected=["_ab", "ab_"])
    student.agrees("char_ngrams", "aa", 1, expected=["_", "a", "a", "_"])
    student.agrees("char_ngrams", "", 2, expected=["__"])
    student.agrees("char_ngrams", "a", 4, expected=[])


def test_several_words(student):
    """Any whitespace between words becomes one _, and n-grams cross it."""
    student.agrees("char_ngrams", "a b", 3, expected=["_a_", "a_b", "_b_"])
    student.agrees("char_ngrams", " a \nb", 3, expected=["_a_", "a_b", "_b_"])


def test_characters(student):
    """Letters are lower-cased. Accents, digits and punctuation stay."""
    student.agrees("char_ngrams", "É2!", 2, expected=["_é", "é2", "2!", "!_"])


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("char_ngrams")

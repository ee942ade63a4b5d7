def test_pairs(student):
    """Each token is paired with the next."""
    student.agrees("bigrams", ["a", "b"], expected=["a b"])
    student.agrees("bigrams", ["a", "b", "c", "d"], expected=["a b", "b c", "c d"])


def test_as_given(student):
    """Repeats, case and punctuation are kept."""
    student.agrees("bigrams", ["a", "a", "a"], expected=["a a", "a a"])
    student.agrees("bigrams", ["a", ".", "B"], expected=["a .", ". B"])


def test_short_documents(student):
    """Fewer than two tokens give no bigrams, and the list is left unchanged."""
    with student.unchanged():
        student.agrees("bigrams", [], expected=[])
        student.agrees("bigrams", ["a"], expected=[])
        student.agrees("bigrams", ["b", "a"], expected=["b a"])

def test_endings(student):
    """Endings are cut off as Porter's rules cut them."""
    student.agrees("stem_tokens", ["films"], expected=["film"])
    student.agrees("stem_tokens", ["acting", "movies"], expected=["act", "movi"])


def test_default_stemmer(student):
    """The stemmer is NLTK's PorterStemmer with its default settings."""
    student.agrees("stem_tokens", ["Films"], expected=["film"])
    student.agrees("stem_tokens", ["fairly", "dying"], expected=["fairli", "die"])


def test_every_token(student):
    """Each token gives one stem, and the list is left unchanged."""
    with student.unchanged():
        student.agrees("stem_tokens", [], expected=[])
        student.agrees("stem_tokens", ["acts", "!", "acted"], expected=["act", "!", "act"])

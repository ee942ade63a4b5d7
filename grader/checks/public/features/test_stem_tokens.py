from probes.common import type_of


def test_endings(student):
    """Endings are cut off as NLTK's PorterStemmer cuts them with its default settings."""
    student.agrees("stem_tokens", ["films"], expected=["film"])
    student.agrees("stem_tokens", ["acting", "movies"], expected=["act", "movi"])
    student.agrees("stem_tokens", ["Films"], expected=["film"])
    student.agrees("stem_tokens", ["fairly", "dying"], expected=["fairli", "die"])


def test_every_token(student):
    """Each token gives one stem, and the list is left unchanged."""
    with student.unchanged():
        student.agrees("stem_tokens", [], expected=[])
        student.agrees("stem_tokens", ["acts", "!", "acted"], expected=["act", "!", "act"])


def test_examples(student):
    """The docstring's example gives what it shows, in a list."""
    student.examples("stem_tokens")
    student.agrees(type_of, "stem_tokens", ["films"], expected="a list")

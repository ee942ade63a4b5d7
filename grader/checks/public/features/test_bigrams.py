from probes.common import type_of


def test_pairs(student):
    """Each token is paired with the next. Repeats, case and punctuation are kept."""
    student.agrees("bigrams", ["a", "b"], expected=["a b"])
    student.agrees("bigrams", ["a", "b", "c", "d"], expected=["a b", "b c", "c d"])
    student.agrees("bigrams", ["a", "a", "a"], expected=["a a", "a a"])
    student.agrees("bigrams", ["a", ".", "B"], expected=["a .", ". B"])


def test_short_documents(student):
    """Fewer than two tokens give no bigrams, and the list is left unchanged."""
    with student.unchanged():
        student.agrees("bigrams", [], expected=[])
        student.agrees("bigrams", ["a"], expected=[])
        student.agrees("bigrams", ["b", "a"], expected=["b a"])


def test_examples(student):
    """The docstring's example gives what it shows, in a list that can be added to the tokens."""
    student.examples("bigrams")
    student.agrees(type_of, "bigrams", ["a", "b"], expected="a list")

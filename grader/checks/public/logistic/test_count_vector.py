from probes.common import type_of


def test_counts(student):
    """Each entry is how often its word occurs."""
    student.agrees("count_vector", ["a"], ["a"], expected=[1.0])
    student.agrees("count_vector", ["a", "b", "a"], ["a", "b"], expected=[2.0, 1.0])


def test_order(student):
    """The vocabulary gives the order, and an absent word gets 0."""
    student.agrees("count_vector", ["a"], ["b", "a"], expected=[0.0, 1.0])
    student.agrees("count_vector", [], ["b", "a"], expected=[0.0, 0.0])


def test_unknown_tokens(student):
    """A token counts only if it is exactly a word of the vocabulary."""
    student.agrees("count_vector", ["an", "!"], ["a", "!"], expected=[0.0, 1.0])
    student.agrees("count_vector", ["A", "a"], ["a"], expected=[1.0])
    student.agrees("count_vector", ["a"], [], expected=[])


def test_proverb(student):
    """The handout's proverb gets its vector, twice over, and both lists stay unchanged."""
    tokens = ["in", "for", "a", "penny", ",", "in", "for", "a", "pound"]
    vocabulary = ["a", "an", "for", "in", "penny", "pound", "the"]
    expected = [2.0, 0.0, 2.0, 2.0, 1.0, 1.0, 0.0]
    with student.unchanged():
        for _ in range(2):
            student.agrees("count_vector", tokens, vocabulary, expected=expected)


def test_examples(student):
    """The docstring's examples give what they show, in a NumPy array."""
    student.examples("count_vector")
    student.agrees(type_of, "count_vector", [], [], expected="a NumPy array")

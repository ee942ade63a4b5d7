from probes.common import type_of


def test_top_words(student):
    """The commonest words come first, by occurrences in all documents."""
    student.agrees("top_words", [["a", "b", "b"]], 1, expected=["b"])
    student.agrees("top_words", [["c", "c", "c", "a"], ["a", "b"]], 2, expected=["c", "a"])


def test_ties_and_any_k(student):
    """Equal counts go in sorted order, with case kept. k can be 0, or more than there are words."""
    student.agrees("top_words", [["b", "c", "a"]], 2, expected=["a", "b"])
    student.agrees("top_words", [["a", "B", "."]], 3, expected=[".", "B", "a"])
    student.agrees("top_words", [["a"]], 0, expected=[])
    student.agrees("top_words", [["a"], []], 3, expected=["a"])


def test_rare_words(student):
    """A word is rare if it occurs fewer than min_count times."""
    student.agrees("rare_words", [["a", "b"], ["a"]], 2, expected={"b"})
    student.agrees("rare_words", [["a", "a", "a", "b"], ["b", "c"]], 3, expected={"b", "c"})


def test_drop_words(student):
    """Unwanted words go, and all others stay as they were."""
    student.agrees("drop_words", ["a", "b"], {"a"}, expected=["b"])
    student.agrees("drop_words", ["a", "a", "b"], {"a"}, expected=["b"])
    student.agrees("drop_words", ["c", "A", "a", "c"], {"a"}, expected=["c", "A", "c"])


def test_no_side_effects(student):
    """The arguments are left unchanged."""
    with student.unchanged():
        student.agrees("top_words", [["b", "a"], ["b"]], 1, expected=["b"])
        student.agrees("rare_words", [["b", "a"], ["b"]], 2, expected={"a"})
        student.agrees("drop_words", ["b", "a", "c"], {"a"}, expected=["b", "c"])


def test_examples(student):
    """The docstrings' examples give what they show, in the types that they show."""
    student.examples("top_words")
    student.examples("rare_words")
    student.examples("drop_words")
    student.agrees(type_of, "top_words", [["a"]], 1, expected="a list")
    student.agrees(type_of, "rare_words", [["a"]], 2, expected="a set")
    student.agrees(type_of, "drop_words", ["a"], {"b"}, expected="a list")

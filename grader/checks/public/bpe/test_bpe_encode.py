from probes.bpe import END, LECTURE_WORD


def test_spelling(student):
    """Without a merge that applies, a token is its characters and END."""
    student.agrees("bpe_encode", ["no"], [], expected=["n", "o", END])
    student.agrees("bpe_encode", ["No!"], [("n", "o")], expected=["N", "o", "!", END])


def test_merges(student):
    """Merges apply wherever they fit, and build on each other."""
    student.agrees("bpe_encode", ["no"], [("n", "o")], expected=["no", END])
    student.agrees("bpe_encode", ["no"], [("n", "o"), ("no", END)], expected=["no" + END])
    expected = ["aa", "ab", "c", "aa", "b", "d", "e", "ab", END]
    student.agrees("bpe_encode", [LECTURE_WORD], [("a", "a"), ("a", "b")], expected=expected)


def test_order(student):
    """Merges are replayed in their order, and one that does not fit is passed over."""
    student.agrees("bpe_encode", ["abc"], [("b", "c"), ("a", "b")], expected=["a", "bc", END])
    student.agrees("bpe_encode", ["abc"], [("a", "b"), ("b", "c")], expected=["ab", "c", END])
    student.agrees("bpe_encode", ["ab"], [("x", "y"), ("a", "b")], expected=["ab", END])
    for merges in ([("b", "c"), ("a", "bc")], [("b", "c"), ("a", "b"), ("a", "bc")]):
        student.agrees("bpe_encode", ["abc"], merges, expected=["abc", END])


def test_several_tokens(student):
    """The subwords of all tokens come in one flat list, repeats included."""
    expected = ["b", END, "a" + END, "b", END]
    student.agrees("bpe_encode", ["b", "a", "b"], [("a", END)], expected=expected)
    student.agrees("bpe_encode", [], [("a", END)], expected=[])


def test_no_side_effects(student):
    """Each call uses its own merges, and leaves both lists unchanged."""
    with student.unchanged():
        student.agrees("bpe_encode", ["go"], [("g", "o")], expected=["go", END])
        student.agrees("bpe_encode", ["go"], [("o", END)], expected=["g", "o" + END])


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("bpe_encode")

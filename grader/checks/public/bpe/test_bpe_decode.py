from probes.bpe import END


def test_tokens(student):
    """Subwords are joined, and each END closes a token, alone or at the end of a subword."""
    student.agrees("bpe_decode", ["no" + END], expected=["no"])
    student.agrees("bpe_decode", ["n", "o", END], expected=["no"])
    student.agrees("bpe_decode", ["a", END, "b" + END, "a", END], expected=["a", "b", "a"])
    student.agrees("bpe_decode", [], expected=[])


def test_any_character(student):
    """A token keeps its case, and those characters that END also has."""
    student.agrees("bpe_decode", ["wow" + END], expected=["wow"])
    student.agrees("bpe_decode", ["<", "B", "/", ">" + END], expected=["<B/>"])


def test_no_side_effects(student):
    """Each call starts afresh and leaves its list unchanged."""
    with student.unchanged():
        for _ in range(2):
            student.agrees("bpe_decode", ["g", "o" + END], expected=["go"])


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("bpe_decode")

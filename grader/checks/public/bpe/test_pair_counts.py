from probes.bpe import END, LECTURE_WORD


def test_neighbours(student):
    """Each two neighbouring symbols are a pair, in their order."""
    student.agrees("pair_counts", {("a", "b"): 1}, expected={("a", "b"): 1})
    student.agrees("pair_counts", {("b", "a", "b"): 1}, expected={("b", "a"): 1, ("a", "b"): 1})
    counts = {("th", "E"): 1, ("E", END): 1}
    student.agrees("pair_counts", {("th", "E", END): 1}, expected=counts)


def test_frequencies(student):
    """A pair counts as often as its word occurs, and the words add up."""
    student.agrees("pair_counts", {("a", "b"): 5}, expected={("a", "b"): 5})
    words = {("a", "b"): 5, ("a", "b", "c"): 2}
    student.agrees("pair_counts", words, expected={("a", "b"): 7, ("b", "c"): 2})


def test_overlaps(student):
    """Every place counts, even where places overlap."""
    student.agrees("pair_counts", {("a", "a", "a"): 1}, expected={("a", "a"): 2})
    counts = {"aa": 3, "ab": 3, "bc": 1, "ca": 1, "bd": 1, "de": 1, "ea": 1}
    expected = {tuple(pair): count for pair, count in counts.items()}
    student.agrees("pair_counts", {tuple(LECTURE_WORD): 1}, expected=expected)


def test_within_words(student):
    """No pair spans two words, so a text can have no pairs."""
    student.agrees("pair_counts", {("a",): 1, ("b", "c"): 1}, expected={("b", "c"): 1})
    student.agrees("pair_counts", {("ab",): 2}, expected={})
    student.agrees("pair_counts", {}, expected={})


def test_no_side_effects(student):
    """Each call starts afresh and leaves the words unchanged."""
    with student.unchanged():
        for _ in range(2):
            student.agrees("pair_counts", {("x", "y"): 2}, expected={("x", "y"): 2})


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("pair_counts")

from probes.bpe import END, LECTURE_WORD
from probes.common import type_of


def merges(student, symbols, pair, expected):
    """Each argument is a string of symbols with spaces between them."""
    symbols, pair, expected = (tuple(text.split()) for text in (symbols, pair, expected))
    student.agrees("merge_pair", symbols, pair, expected=expected)


def test_one_place(student):
    """The pair becomes one symbol, and the others stay."""
    merges(student, "a b", "a b", "ab")
    merges(student, "a b c", "a b", "ab c")
    merges(student, "c a b", "a b", "c ab")
    merges(student, f"in g {END}", f"g {END}", f"in g{END}")


def test_every_place(student):
    """Every occurrence is merged, and nothing else."""
    merges(student, "a b a b", "a b", "ab ab")
    merges(student, "b a", "a b", "b a")
    merges(student, "A b a a b", "a b", "A b a ab")
    merges(student, "", "a b", "")


def test_left_to_right(student):
    """Overlapping places are merged from the left, and each symbol only once."""
    merges(student, "a a a", "a a", "aa a")
    merges(student, "a a a a", "a a", "aa aa")
    merges(student, " ".join(LECTURE_WORD), "a a", "aa a b c aa b d e a b")


def test_whole_symbols(student):
    """Only whole symbols match."""
    merges(student, "ca b a b", "a b", "ca b ab")
    merges(student, "a bc", "a b", "a bc")
    merges(student, "a bc ab c", "ab c", "a bc abc")


def test_punctuation(student):
    """Punctuation is a symbol like any other."""
    merges(student, "a b . b", ". b", "a b .b")
    merges(student, "( a", "( a", "(a")
    merges(student, "\\ d", "\\ d", "\\d")


def test_tuple(student):
    """The result is a tuple, so that learning can use it as a dictionary's key."""
    for symbols in (("a", "b"), ("b", "a"), ("a",), ()):
        student.agrees(type_of, "merge_pair", symbols, ("a", "b"), expected="a tuple")


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("merge_pair")

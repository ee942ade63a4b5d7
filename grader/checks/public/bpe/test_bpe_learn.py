from probes.bpe import END, LECTURE_WORD
from probes.common import type_name


def type_of_merge(student):
    return type_name(student.bpe_learn({"a": 1}, 1)[0])


def test_most_frequent(student):
    """The first merge is the pair that is most frequent in the whole text."""
    student.agrees("bpe_learn", {"xyxy": 1}, 1, expected=[("x", "y")])
    student.agrees("bpe_learn", {"ab": 1, "abc": 1, "x": 3}, 1, expected=[("x", END)])
    student.agrees("bpe_learn", {"AB": 2, "ab": 1}, 1, expected=[("A", "B")])


def test_rounds(student):
    """Each round counts afresh, so merged symbols can merge again."""
    expected = [("n", "o"), ("no", "t"), ("not", END)]
    student.agrees("bpe_learn", {"not": 3, "no": 1, "note": 1}, 3, expected=expected)
    student.agrees("bpe_learn", {LECTURE_WORD: 1}, 2, expected=[("a", "a"), ("a", "b")])


def test_ties(student):
    """Of tied pairs, the one that sorts first as a tuple wins."""
    student.agrees("bpe_learn", {"cab": 1}, 1, expected=[("a", "b")])
    student.agrees("bpe_learn", {"ac": 1, "ab": 1}, 1, expected=[("a", "b")])
    expected = [("a", "b"), ("a", "z")]
    student.agrees("bpe_learn", {"abc": 1, "abd": 1, "az": 1}, 2, expected=expected)


def test_stopping(student):
    """Learning stops at the limit, or when no pair is left."""
    student.agrees("bpe_learn", {"a": 2}, 0, expected=[])
    student.agrees("bpe_learn", {"a": 2}, 5, expected=[("a", END)])
    student.agrees("bpe_learn", {}, 5, expected=[])


def test_no_side_effects(student):
    """Each call starts afresh and leaves the counts unchanged."""
    with student.unchanged():
        for _ in range(2):
            student.agrees("bpe_learn", {"go": 2}, 2, expected=[("g", "o"), ("go", END)])


def test_examples(student):
    """The docstring's examples give what they show. Each merge is a tuple, as encoding expects."""
    student.examples("bpe_learn")
    student.agrees(type_of_merge, expected="a tuple")

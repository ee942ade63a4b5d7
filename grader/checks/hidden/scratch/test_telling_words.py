from hidden.awkward import MANY, just_above, lookalikes, numbered_words
from probes.common import words


def test_generated(student, rng):
    """Both lists are right for other weights.

    Rank by the weight itself, whatever its sign. Try a k of 0, and one above the number of words.
    """
    with student.unchanged():
        for size, k in ((9, 1), (30, 6), (5, 8), (4, 0), (5, 5), (5, 4), (0, 2)):
            weights = [n / 100 for n in rng.sample(range(-400, 300), size)]
            student.agrees("telling_words", dict(zip(words(rng, size), weights, strict=True)), k)
        for weights in (
            [1.0, 3.0, 2.0],
            [-1.0, -3.0, -2.0],
            [0.0, 1e30, -1e30],
            [2e-30, 0.0, 1e-30],
        ):
            student.agrees("telling_words", dict(zip("abc", weights, strict=True)), 2)
    weights = {word: rng.uniform(-4, 3) for word in numbered_words(MANY)}
    student.agrees("telling_words", weights, MANY - 1)


def test_ties(student, rng):
    """Other ties come in sorted order.

    Reversing a ranking reverses its ties as well.
    """
    student.agrees(
        "telling_words", {word: i % 3 - 1.0 for i, word in enumerate(words(rng, 30))}, 14
    )
    for known in lookalikes(rng):
        student.agrees("telling_words", dict.fromkeys(known, 0.5), len(known))


def test_near_ties(student, rng):
    """Weights that differ by a hair are not tied.

    Compare the weights as they are, unrounded.
    """
    weight = rng.uniform(1, 3)
    for higher in just_above(weight):
        student.agrees("telling_words", {"a": weight, "b": higher, "c": weight}, 3)
        student.agrees("telling_words", {"a": higher, "b": weight, "c": higher}, 3)

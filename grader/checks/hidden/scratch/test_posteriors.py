from math import inf

from hidden.awkward import MANY, awkward_words, numbered_words
from probes.common import words


def scores_near(rng, top, labels):
    return {label: top - rng.uniform(0, 4) for label in labels}


def compare(student, scores):
    """To six significant digits, from a probability of 1e-30 up, as the docstring asks."""
    with student.unchanged():
        student.agrees("posteriors", scores, tolerance=5e-6, absolute=5e-36)


def test_generated(student, rng):
    """Posteriors are right for other scores.

    They are plain probabilities, not logs and not rounded, and sum to 1 over any number of classes.
    """
    for labels in (words(rng, 2), words(rng, 3), awkward_words(rng), numbered_words(MANY)):
        compare(student, scores_near(rng, -rng.uniform(1, 20), labels))
    score = -rng.uniform(1, 20)
    for scores in ([score, score, score - 1], [score] * 3, [score, score - 1e-4], [0.0, -1.0]):
        compare(student, dict(zip("abc", scores, strict=False)))


def test_low_scores(student, rng):
    """Posteriors are right for very low scores.

    If higher scores pass, look for underflow: adding one number to all must change nothing.
    """
    for top, classes in ((-1, 2), (-740, 2), (-6000, 3), (-999_000, 4), (-999_000, 1)):
        compare(student, scores_near(rng, top, words(rng, classes)))


def test_distant_scores(student, rng):
    """Unlikely classes keep their digits, and hopeless ones get 0.

    Try two close scores beside a third that is 60 lower, thousands lower, or minus infinity.
    """
    for gap in (20, 40, 65, 90_000, inf):
        close = scores_near(rng, -2000, words(rng, 2))
        compare(student, {"x": -2000.0 - gap, **close, "y": -2000.0 - gap})
    compare(student, {"x": -1e6, "y": -1.0})

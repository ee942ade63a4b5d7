from math import inf

from hidden.awkward import just_above, lookalikes
from probes.common import words


def test_generated(student, rng):
    """The highest of other scores wins.

    There can be one label or many, and scores can be far below zero.
    """
    with student.unchanged():
        for classes in (1, 2, 2, 3, 5, 8, 8):
            scores = map(float, rng.sample(range(-900_000, -1000), classes))
            student.agrees("best_label", dict(zip(words(rng, classes), scores, strict=True)))
        a, b, c = sorted(words(rng, 3))
        for top, second in ((0.0, -1.0), (5.0, -1.0), (-1e300, -2e300)):
            student.agrees("best_label", {a: -inf, b: top, c: second})
        student.agrees("best_label", {a: -inf})


def test_ties(student, rng):
    """Other ties go to the label that sorts first.

    Only labels with the top score take part, and the dictionary's order plays none.
    """
    low, first, second, third = sorted(words(rng, 4))
    top = -rng.uniform(1, 50)
    student.agrees("best_label", {second: top, low: top - 1, first: top, third: top})
    student.agrees("best_label", dict.fromkeys([second, first, third], -inf))
    for labels in lookalikes(rng):
        # The winner leaves each time, so that the whole order of the labels is tried.
        for winner in sorted(labels):
            student.agrees("best_label", {label: top for label in labels if label >= winner})


def test_near_ties(student, rng):
    """A score that is higher by a hair still wins.

    Only scores that are exactly equal are tied, so neither round them nor allow a margin.
    """
    first, second = sorted(words(rng, 2))
    for score in (-rng.uniform(1, 50), -rng.uniform(5000, 9000)):
        for higher in just_above(score):
            student.agrees("best_label", {first: score, second: higher})
            student.agrees("best_label", {second: higher, first: score})

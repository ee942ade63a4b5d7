from math import inf

import pytest

from probes.scratch import words


@pytest.mark.weight(2)
def test_generated(student, rng):
    """The highest of other scores wins.

    There can be one label or many, and scores can be far below zero.
    """
    with student.unchanged():
        for classes in (1, 2, 2, 3, 5, 8, 8):
            scores = map(float, rng.sample(range(-900_000, -1000), classes))
            student.agrees("best_label", dict(zip(words(rng, classes), scores, strict=True)))


def test_ties(student, rng):
    """Other ties go to the label that sorts first.

    Only labels with the top score take part, and the dictionary's order plays none.
    """
    low, first, second, third = sorted(words(rng, 4))
    top = -rng.uniform(1, 50)
    student.agrees("best_label", {second: top, low: top - 1, first: top, third: top})
    student.agrees("best_label", dict.fromkeys([second, first, third], -inf))
    student.agrees("best_label", dict.fromkeys([first, third.upper()], top))

from math import inf

from probes.scratch import billionths, words


def scores_near(rng, top, classes):
    return {label: top - rng.uniform(0, 4) for label in words(rng, classes)}


def test_generated(student, rng):
    """Posteriors are right for other scores.

    They are plain probabilities, not logs and not rounded, and sum to 1 over any number of classes.
    """
    with student.unchanged():
        for classes in (2, 3, 7):
            student.agrees("posteriors", scores_near(rng, -rng.uniform(1, 20), classes))
    student.agrees(billionths, {"x": -rng.uniform(19, 20), **scores_near(rng, -1, 2)}, "x")


def test_low_scores(student, rng):
    """Other very low scores do not underflow.

    Adding the same number to every score must change nothing.
    """
    for top, classes in ((-740, 2), (-6000, 3), (-999_000, 4)):
        student.agrees("posteriors", scores_near(rng, top, classes))


def test_distant_scores(student, rng):
    """Hopeless classes get 0, and do not disturb the others.

    Try two close scores beside a third that is thousands lower, or minus infinity.
    """
    for low in (-90_000.0, -inf):
        student.agrees("posteriors", {"x": low, **scores_near(rng, -2000, 2), "y": low})

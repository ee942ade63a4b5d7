import pytest

from hidden.awkward import LONG, MANY, lookalikes, numbered_words, with_repeats
from probes.common import words
from probes.scratch import corpus


@pytest.mark.weight(2)
def test_unbalanced(student, rng):
    """Priors are right for classes of other sizes.

    Try a class with one document among thousands. Priors are not smoothed.
    """
    student.agrees("log_priors", corpus(rng, [2, 5])[1])
    a, b, rare = words(rng, 3)
    student.agrees("log_priors", [a, b] * (LONG // 2) + [b] * rng.randint(1, 99) + [rare])


def test_many_classes(student, rng):
    """Priors are right for many classes.

    Labels can be any strings, and two that differ at all are two classes.
    """
    with student.unchanged():
        for labels in [*lookalikes(rng), numbered_words(MANY)]:
            student.agrees("log_priors", with_repeats(rng, labels))


def test_repeated_calls(student, rng):
    """Calls do not affect each other or their arguments.

    Estimate two sets of priors in a row, and look at the labels afterwards.
    """
    a, b = words(rng, 2)
    with student.unchanged():
        for labels in (corpus(rng, [4, 3, 6])[1], [a, b, a], [a, b, b]):
            student.agrees("log_priors", labels)

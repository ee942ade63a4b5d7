import pytest

from probes.scratch import corpus


@pytest.mark.weight(2)
def test_unbalanced(student, rng):
    """Priors are right for classes of other sizes.

    Try a class with one document among hundreds. Priors are not smoothed.
    """
    for sizes in ([2, 5], [1, rng.randint(200, 300)]):
        student.agrees("log_priors", corpus(rng, sizes)[1])


def test_many_classes(student, rng):
    """Priors are right for many classes.

    Labels can be any strings, and two that differ at all are two classes.
    """
    student.agrees("log_priors", rng.choices(["x", "X", " x", "10", "9", "", "好"], k=40))


def test_repeated_calls(student, rng):
    """Calls do not affect each other or their arguments.

    Estimate two sets of priors in a row, and look at the labels afterwards.
    """
    with student.unchanged():
        for sizes in ([4, 3, 6], [5, 2]):
            student.agrees("log_priors", corpus(rng, sizes)[1])

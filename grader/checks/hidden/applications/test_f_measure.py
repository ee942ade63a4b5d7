import pytest

from probes.applications import by_hand


def test_f1(student, rng):
    """F1 is right for other values, small ones and zeros among them.

    Deal with 0 as a case of its own: do not add a small number to the denominator.
    """
    with by_hand(student):
        for p, r in [(0.0, 0.0), (rng.random(), 0.0), (0.002, 0.001), (rng.random(), rng.random())]:
            student.agrees("f_measure", p, r)


@pytest.mark.weight(2)
def test_beta(student, rng):
    """F-beta is right for other values of beta.

    See where beta is squared, and which of P and R it multiplies in the denominator.
    """
    with by_hand(student):
        for beta in (rng.uniform(0.1, 0.7), rng.uniform(1.5, 5)):
            student.agrees("f_measure", rng.uniform(0.1, 0.4), rng.uniform(0.6, 1), beta)

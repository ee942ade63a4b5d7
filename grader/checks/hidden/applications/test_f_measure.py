import pytest

from probes.applications import by_hand


def test_f1(student, rng):
    """F1 is right for other values, small ones and zeros among them.

    Deal with 0 as a case of its own: do not add a small number to the denominator.
    """
    with by_hand(student):
        for p, r in [(0.0, 0.0), (rng.random(), 0.0), (0.002, 0.001), (rng.random(), rng.random())]:
            student.agrees("f_measure", p, r)
        for p, r in [(1.0, 1.0), (0.3, 0.3), (1, 0.25), (1e-15, 3e-15), (1e-15, 1.0), (1.0, 1e-15)]:
            student.agrees("f_measure", p, r)


@pytest.mark.weight(2)
def test_beta(student, rng):
    """F-beta is right for other values of beta.

    See where beta is squared, and which of P and R it multiplies in the denominator.
    """
    with by_hand(student):
        low, high = rng.uniform(0.01, 0.04), rng.uniform(0.6, 1)
        for beta in (rng.uniform(0.1, 0.7), rng.uniform(1.5, 5), 3, 1.01, 0.002, 500.0):
            for p, r in ((low, high), (high, low), (0.0, high), (high, 0.0), (0.0, 0.0)):
                student.agrees("f_measure", p, r, beta)

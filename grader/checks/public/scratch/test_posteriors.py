from math import e

from probes.common import agrees_unrounded
from probes.scratch import logs


def test_shares(student):
    """A posterior is the class's share of the joint probabilities, and is not rounded."""
    student.agrees("posteriors", logs(pos=0.03, neg=0.01), expected={"pos": 0.75, "neg": 0.25})
    expected = {"pos": 1 / (1 + e**-20), "neg": 1 / (e**20 + 1)}
    student.agrees("posteriors", {"pos": -1.0, "neg": -21.0}, expected=expected)
    with student.unchanged():
        expected = {"pos": 32 / 47, "neg": 15 / 47}
        agrees_unrounded(student, "posteriors", logs(pos=1 / 72, neg=5 / 768), expected=expected)


def test_any_classes(student):
    """There can be one class or three, and a class can be impossible."""
    student.agrees("posteriors", {"spam": -3.0}, expected={"spam": 1.0})
    expected = {"fr": 0.2, "de": 0.8, "en": 0.0}
    student.agrees("posteriors", logs(fr=0.1, de=0.4, en=0), expected=expected)
    expected = {"fr": 0.125, "de": 0.5, "en": 0.375}
    student.agrees("posteriors", logs(fr=0.1, de=0.4, en=0.3), expected=expected)


def test_extremes(student):
    """Very low scores do not underflow, and scores that are far apart do not overflow."""
    expected = {"pos": e / (e + 1), "neg": 1 / (e + 1)}
    student.agrees("posteriors", {"pos": -5000.0, "neg": -5001.0}, expected=expected)
    student.agrees("posteriors", {"pos": -1000.0, "neg": -10.0}, expected={"pos": 0.0, "neg": 1.0})
    student.agrees("posteriors", {"pos": -9000.0, "neg": -10.0}, expected={"pos": 0.0, "neg": 1.0})
    student.agrees("posteriors", {"pos": -10.0, "neg": -9000.0}, expected={"pos": 1.0, "neg": 0.0})


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("posteriors")

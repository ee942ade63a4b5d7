"""Only the form of the features. The hidden checks measure how well they classify."""

from bayeslab.checks import difference
from probes.features import usable_features

PRAISE = ["a", "wonderful", ",", "moving", "film", ".", "i", "loved", "it", "!"]
BLAME = ["the", "worst", "plot", ",", "and", "it", "isn't", "funny", ".", "bad", ",", "bad", "."]


def test_usable(student):
    """Features have string names and values of 0 or more, even for an empty document."""
    praise, blame = usable_features(student, PRAISE), usable_features(student, BLAME)
    assert praise != blame, "A glowing review and a damning one get the same features."
    for tokens in ([], ["good"], ["."], ["not"]):
        usable_features(student, tokens)


def test_no_side_effects(student):
    """A document gets the same features each time, and is left unchanged."""
    with student.unchanged():
        first = usable_features(student, PRAISE)
        usable_features(student, BLAME)
        change = difference(first, usable_features(student, PRAISE))
    assert not change, f"The same document got other features the second time: {change}."


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("open_features")

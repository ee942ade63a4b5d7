"""Only the form of the features. The hidden checks measure how well they classify."""

from bayeslab.checks import difference
from probes.features import usable_features

PRAISE = ["a", "wonderful", ",", "moving", "film", ".", "i", "loved", "it", "!"]
BLAME = ["the", "worst", "plot", ",", "and", "it", "isn't", "funny", ".", "bad", ",", "bad", "."]


def test_usable(student):
    """Features have string names and values of 0 or more, and tell two reviews apart."""
    praise, blame = usable_features(student, PRAISE), usable_features(student, BLAME)
    assert praise != blame, "A glowing review and a damning one get the same features."


def test_short_reviews(student):
    """An empty review and a review of one token get usable features."""
    usable_features(student, [])
    usable_features(student, ["good"])


def test_no_side_effects(student):
    """A review gets the same features each time, and is left unchanged."""
    with student.unchanged():
        first = usable_features(student, PRAISE)
        usable_features(student, BLAME)
        change = difference(first, usable_features(student, PRAISE))
    assert not change, f"The same review got other features the second time: {change}."

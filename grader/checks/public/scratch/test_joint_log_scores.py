from math import inf

from probes.common import agrees_unrounded
from probes.scratch import MULTINOMIAL, PRIORS, TEST, logs

MODEL = PRIORS, MULTINOMIAL


def test_prior_and_words(student):
    """A score is the log prior plus a log likelihood for every token."""
    student.agrees("joint_log_scores", [], *MODEL, expected=PRIORS)
    student.agrees("joint_log_scores", ["fun"], *MODEL, expected=logs(pos=1 / 6, neg=1 / 12))
    scores = logs(pos=1 / 12, neg=1 / 96)
    agrees_unrounded(student, "joint_log_scores", ["fun"] * 2, *MODEL, expected=scores)


def test_unknown_words(student):
    """Unknown words are dropped, and the arguments stay unchanged."""
    with student.unchanged():
        student.agrees("joint_log_scores", ["Fun"], *MODEL, expected=PRIORS)
        student.agrees("joint_log_scores", TEST, *MODEL, expected=logs(pos=1 / 72, neg=5 / 768))


def test_extremes(student):
    """There can be three classes and a likelihood of zero, and long documents do not underflow."""
    priors = {"fr": -1.0, "de": -2.0, "en": -3.0}
    table = {"en": {"ja": -inf}, "fr": {"ja": -4.0}, "de": {"ja": -1.0}}
    student.agrees("joint_log_scores", [], priors, table, expected=priors)
    for length in (1, 2000):
        scores = {"fr": -1.0 - 4 * length, "de": -2.0 - length, "en": -inf}
        student.agrees("joint_log_scores", ["ja"] * length, priors, table, expected=scores)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("joint_log_scores")

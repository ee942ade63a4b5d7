from math import inf, log

from probes.scratch import MULTINOMIAL, PRIORS, TEST, logs

MODEL = PRIORS, MULTINOMIAL


def test_prior_and_words(student):
    """A score is the log prior plus a log likelihood for every token."""
    student.agrees("joint_log_scores", [], *MODEL, expected=PRIORS)
    student.agrees("joint_log_scores", ["fun"], *MODEL, expected=logs(pos=1 / 6, neg=1 / 12))
    student.agrees("joint_log_scores", ["fun"] * 2, *MODEL, expected=logs(pos=1 / 12, neg=1 / 96))


def test_unknown_words(student):
    """Unknown words are dropped, and the arguments stay unchanged."""
    with student.unchanged():
        student.agrees("joint_log_scores", ["Fun"], *MODEL, expected=PRIORS)
        student.agrees("joint_log_scores", TEST, *MODEL, expected=logs(pos=1 / 72, neg=5 / 768))


def test_long_document(student):
    """A long document does not underflow."""
    scores = {"pos": log(1 / 3) + 2000 * log(3 / 6), "neg": log(2 / 3) + 2000 * log(1 / 8)}
    student.agrees("joint_log_scores", ["fun"] * 2000, *MODEL, expected=scores)


def test_other_models(student):
    """There can be three classes, and a likelihood of zero."""
    priors = {"fr": -1.0, "de": -2.0, "en": -3.0}
    table = {"en": {"ja": -inf}, "fr": {"ja": -4.0}, "de": {"ja": -1.0}}
    student.agrees("joint_log_scores", [], priors, table, expected=priors)
    scores = {"fr": -5.0, "de": -3.0, "en": -inf}
    student.agrees("joint_log_scores", ["ja"], priors, table, expected=scores)

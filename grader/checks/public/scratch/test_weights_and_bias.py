from math import log

from probes.common import agrees_unrounded
from probes.scratch import MULTINOMIAL, PRIORS, logs


def test_small_model(student):
    """The bias plus a document's weights is the gap between its two scores."""
    priors, table = {"a": -1.0, "b": -0.5}, {"a": {"fun": -2.0}, "b": {"fun": -3.0}}
    student.agrees("weights_and_bias", priors, table, "a", "b", expected=({"fun": 1.0}, -0.5))
    student.agrees("weights_and_bias", priors, table, "b", "a", expected=({"fun": -1.0}, 0.5))
    linear = logs(dull=4 / 15, fun=4, plot=4 / 3), log(1 / 2)
    with student.unchanged():
        arguments = PRIORS, MULTINOMIAL, "pos", "neg"
        agrees_unrounded(student, "weights_and_bias", *arguments, expected=linear)


def test_other_labels(student):
    """A third label plays no part, and a weight of 0 is listed."""
    priors = {"fr": -1.0, "de": -2.0, "en": -4.0}
    table = {
        "fr": {"ja": -5.0, "ok": -1.0},
        "de": {"ok": -2.0, "ja": -1.0},
        "en": {"ja": -3.0, "ok": -2.0},
    }
    linear = {"ja": 2.0, "ok": 0.0}, 2.0
    student.agrees("weights_and_bias", priors, table, "de", "en", expected=linear)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("weights_and_bias")

from math import log

from probes.common import agrees_unrounded
from probes.scratch import BERNOULLI, PRIORS, TEST, logs

MODEL = PRIORS, BERNOULLI


def test_present_and_absent(student):
    """Each word of the vocabulary, however large, gives a factor: p if present, or else 1 - p."""
    student.agrees("bernoulli_log_scores", [], *MODEL, expected=logs(pos=2 / 81, neg=1 / 16))
    student.agrees("bernoulli_log_scores", ["dull"], *MODEL, expected=logs(pos=1 / 81, neg=3 / 16))
    student.agrees("bernoulli_log_scores", ["fun"], *MODEL, expected=logs(pos=4 / 81, neg=1 / 48))
    presence = {"spam": {f"w{i}": 0.9 for i in range(400)}}
    scores = {"spam": 400 * log(0.1)}
    student.agrees("bernoulli_log_scores", [], {"spam": 0.0}, presence, expected=scores)


def test_repeats_and_unknown_words(student):
    """Repeats and unknown words change nothing, and the arguments stay unchanged."""
    with student.unchanged():
        for tokens in (["fun", "fun"], ["fun", "Dull"]):
            scores = logs(pos=4 / 81, neg=1 / 48)
            student.agrees("bernoulli_log_scores", tokens, *MODEL, expected=scores)
        scores = logs(pos=2 / 81, neg=1 / 16)
        agrees_unrounded(student, "bernoulli_log_scores", TEST, *MODEL, expected=scores)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("bernoulli_log_scores")

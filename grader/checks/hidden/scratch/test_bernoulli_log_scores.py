import pytest

from hidden.awkward import MANY, long_documents, numbered_words
from hidden.scratch.inputs import odd_documents
from probes.common import words
from probes.scratch import model


def coins(rng, classes, known):
    priors, table = model(rng, classes, known)
    return priors, {c: {word: rng.uniform(0.01, 0.99) for word in table[c]} for c in table}


@pytest.mark.weight(2)
def test_generated(student, rng):
    """Bernoulli scores are right under other models.

    Start from the prior, and go through the whole vocabulary, not through the document.
    """
    known = words(rng, 7)
    for classes, length in ((2, 0), (2, 3), (4, 7)):
        tokens = rng.sample(known, length)
        student.agrees("bernoulli_log_scores", tokens, *coins(rng, classes, known))


def test_repeats_and_unknown_words(student, rng):
    """Other repeats and unknown words change nothing.

    Tokens are compared exactly. Look at the arguments afterwards.
    """
    with student.unchanged():
        for tokens, known in odd_documents(rng):
            student.agrees("bernoulli_log_scores", tokens, *coins(rng, 2, known))


def test_extremes(student, rng):
    """Scores are right for a large vocabulary, and for probabilities close to 0 and 1.

    If the other checks pass, look for a product that underflows, or a probability that is clipped.
    """
    presence = {"x": {"rare": 1e-30, "usual": 1 - 2**-50}}
    for tokens in (["rare"], ["rare", "usual"], []):
        student.agrees("bernoulli_log_scores", tokens, {"x": -1.0}, presence)
    tokens = long_documents(rng)[-1][-MANY:]
    known = [*numbered_words(3 * MANY), tokens[-1]]
    student.agrees("bernoulli_log_scores", tokens, *coins(rng, 1, known), tolerance=1e-4)

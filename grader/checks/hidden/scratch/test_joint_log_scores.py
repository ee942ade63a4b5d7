import pytest

from hidden.awkward import long_documents
from hidden.scratch.inputs import extreme_models, odd_documents
from probes.common import words
from probes.scratch import model


@pytest.mark.weight(3)
def test_generated(student, rng):
    """Scores are right under other models.

    Start from the prior, and count every repeat. Look up labels and words by name, not position.
    """
    known = words(rng, 6)
    for classes, length in ((1, 2), (2, 0), (2, 9), (5, 20)):
        tokens = rng.choices(known, k=length)
        student.agrees("joint_log_scores", tokens, *model(rng, classes, known))


def test_unknown_words(student, rng):
    """Other unknown words vanish without a trace.

    A token is known only if the table has that very string. Look at the arguments afterwards.
    """
    with student.unchanged():
        for tokens, known in odd_documents(rng):
            student.agrees("joint_log_scores", tokens, *model(rng, 2, known))


def test_long_document(student, rng):
    """Other long documents are scored in full.

    If shorter ones pass, look for a limit on length, or for a product of probabilities, which is
    0 before its log is taken.
    """
    for tokens in long_documents(rng):
        # Thousands of terms gather more rounding error than a few do.
        student.agrees("joint_log_scores", tokens, *model(rng, 2, tokens[-5:]), tolerance=2e-4)


def test_zero_likelihood(student, rng):
    """A likelihood of zero rules out a class only if the document holds that word.

    Take every log as it is, however low. In floats, 0 times minus infinity is not 0.
    """
    with student.unchanged():
        for tokens, priors, table in extreme_models(rng):
            student.agrees("joint_log_scores", tokens, priors, table)

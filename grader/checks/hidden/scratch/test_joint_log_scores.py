from math import inf

import pytest

from probes.scratch import ODD_TOKENS, model, words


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

    Put one before, between and after known words, and look at the arguments afterwards.
    """
    known = ODD_TOKENS[1:]
    tokens = ["Fun", *known, "new", *rng.choices(known, k=5), "Café"]
    with student.unchanged():
        student.agrees("joint_log_scores", tokens, *model(rng, 3, known))


def test_long_document(student, rng):
    """Other long documents do not underflow.

    A product of thousands of probabilities is 0 before its log is taken.
    """
    known = words(rng, 30)
    student.agrees("joint_log_scores", rng.choices(known, k=3000), *model(rng, 2, known))


def test_zero_likelihood(student, rng):
    """A likelihood of zero rules out a class only if the document holds that word.

    In floats, 0 times minus infinity is not 0.
    """
    known = words(rng, 4)
    priors, table = model(rng, 3, known)
    for row, word in zip(table.values(), known, strict=False):
        row[word] = -inf
    student.agrees("joint_log_scores", [known[0], known[3], known[3]], priors, table)

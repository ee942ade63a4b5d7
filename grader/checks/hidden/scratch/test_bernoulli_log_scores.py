import pytest

from probes.scratch import ODD_TOKENS, model, words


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
    tokens = ["Fun", *ODD_TOKENS[2:] * 2, "new"]
    with student.unchanged():
        student.agrees("bernoulli_log_scores", tokens, *coins(rng, 3, ODD_TOKENS[1:]))


def test_large_vocabulary(student, rng):
    """Another large vocabulary does not underflow.

    Absent words alone can take a product below the smallest float.
    """
    known = [f"w{i}" for i in range(1000)]
    student.agrees("bernoulli_log_scores", rng.sample(known, 30), *coins(rng, 2, known))

from probes.scratch import ODD_TOKENS, model, words


def test_two_classes(student, rng):
    """Weights and bias are right for other models, either way round.

    The arguments say which label is positive. An empty document's tally is just the bias.
    """
    priors, table = model(rng, 2, words(rng, 8))
    for pair in (list(priors), list(priors)[::-1]):
        student.agrees("weights_and_bias", priors, table, *pair)


def test_more_classes(student, rng):
    """Weights and bias are right for two classes out of many.

    Other classes play no part, every word gets a weight, and the model stays unchanged.
    """
    priors, table = model(rng, 5, ODD_TOKENS)
    positive, negative = rng.sample(list(priors), 2)
    table[positive]["fun"] = table[negative]["fun"]
    with student.unchanged():
        student.agrees("weights_and_bias", priors, table, positive, negative)

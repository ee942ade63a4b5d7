from hidden.awkward import MANY, awkward_words, lookalikes, numbered_words
from probes.common import words


def model(rng, labels, known):
    """Logs that float32 holds exactly, or else two close ones would lose digits in a difference."""

    def logs(names):
        return {name: -rng.randint(1, 9 * 4096) / 4096 for name in rng.sample(names, len(names))}

    return logs(labels), {label: logs(known) for label in labels}


def test_two_classes(student, rng):
    """Weights and bias are right for other models, either way round.

    The arguments say which label is positive. An empty document's tally is just the bias.
    """
    labels = words(rng, 2)
    priors, table = model(rng, labels, words(rng, 8))
    for pair in (labels, labels[::-1]):
        student.agrees("weights_and_bias", priors, table, *pair)


def test_more_classes(student, rng):
    """Weights and bias are right for two classes out of many.

    Other classes play no part, every word gets a weight, and the model stays unchanged.
    """
    with student.unchanged():
        for labels in lookalikes(rng):
            priors, table = model(rng, labels, labels)
            student.agrees("weights_and_bias", priors, table, *labels[:2])
        student.agrees("weights_and_bias", *model(rng, ["x", "y"], awkward_words(rng)), "x", "y")


def test_extremes(student, rng):
    """Weights can be 0, tiny, huge or many.

    If ordinary models pass, look for a weight that is dropped or clipped, or a step out of logs.
    """
    for ours, theirs in (
        (-3.0, -3.0),
        (-(2.0**-40), -(2.0**-39)),
        (-900.0, -2.0),
        (-800.0, -801.0),
    ):
        table = {"x": {"fun": ours}, "y": {"fun": theirs}}
        student.agrees("weights_and_bias", {"x": theirs, "y": ours}, table, "x", "y")
    student.agrees("weights_and_bias", *model(rng, ["x", "y"], numbered_words(MANY)), "x", "y")

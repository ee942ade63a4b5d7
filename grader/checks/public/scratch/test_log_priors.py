from probes.common import agrees_unrounded
from probes.scratch import PRIORS, logs


def test_shares(student):
    """A prior is the log of the class's share of the documents."""
    student.agrees("log_priors", ["pos", "neg"], expected=logs(pos=1 / 2, neg=1 / 2))
    agrees_unrounded(student, "log_priors", ["pos", "neg", "neg"], expected=PRIORS)


def test_any_labels(student):
    """There can be one class or many, with any names, and the labels stay unchanged."""
    student.agrees("log_priors", ["spam"], expected={"spam": 0.0})
    student.agrees("log_priors", ["a", "A", "b", "a"], expected=logs(a=2 / 4, A=1 / 4, b=1 / 4))
    with student.unchanged():
        student.agrees("log_priors", ["pos", "neg", "neg"], expected=PRIORS)
        student.agrees("log_priors", ["pos"], expected={"pos": 0.0})


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("log_priors")

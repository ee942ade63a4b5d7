from probes.common import agrees_unrounded
from probes.scratch import EXAMPLE, MULTINOMIAL, logs

TINY = [["fun", "fun"], ["dull"]], ["pos", "neg"]


def test_add_one(student):
    """By default a likelihood is (count + 1) / (the class's tokens + the vocabulary's size)."""
    table = {"pos": logs(fun=3 / 4, dull=1 / 4), "neg": logs(fun=1 / 3, dull=2 / 3)}
    student.agrees("log_likelihoods", *TINY, expected=table)
    agrees_unrounded(student, "log_likelihoods", *EXAMPLE, expected=MULTINOMIAL)


def test_alpha(student):
    """Smoothing follows alpha, and with alpha 0 a word that a class never saw gets -inf."""
    table = {"pos": logs(fun=2.5 / 3, dull=0.5 / 3), "neg": logs(fun=0.5 / 2, dull=1.5 / 2)}
    student.agrees("log_likelihoods", *TINY, 0.5, expected=table)
    table = {"pos": logs(fun=1, dull=0), "neg": logs(fun=0, dull=1)}
    student.agrees("log_likelihoods", *TINY, 0, expected=table)


def test_any_labels(student):
    """There can be three classes, and a class can have only an empty document."""
    table = {
        "fr": logs(oui=2 / 3, ja=1 / 3),
        "de": logs(oui=1 / 3, ja=2 / 3),
        "en": logs(oui=1 / 2, ja=1 / 2),
    }
    student.agrees("log_likelihoods", [["oui"], ["ja"], []], ["fr", "de", "en"], expected=table)


def test_taken_as_given(student):
    """Tokens are taken as given, and a repeated document counts again."""
    student.agrees("log_likelihoods", [["Fun", "!"], ["fun"]], ["pos", "neg"])
    student.agrees("log_likelihoods", [["fun"], ["dull"], ["fun"]], ["pos", "neg", "pos"])


def test_no_side_effects(student):
    """Each call starts afresh and leaves its arguments unchanged."""
    with student.unchanged():
        student.agrees("log_likelihoods", *EXAMPLE, expected=MULTINOMIAL)
        student.agrees("log_likelihoods", *TINY)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("log_likelihoods")

from probes.common import agrees_unrounded
from probes.scratch import BERNOULLI, EXAMPLE

TINY = [["fun", "fun"], [], ["dull"]], ["pos", "pos", "neg"]


def test_add_one(student):
    """By default an entry is (documents with the word + 1) / (the class's documents + 2)."""
    table = {"pos": {"fun": 2 / 4, "dull": 1 / 4}, "neg": {"fun": 1 / 3, "dull": 2 / 3}}
    student.agrees("bernoulli_presence", *TINY, expected=table)
    with student.unchanged():
        agrees_unrounded(student, "bernoulli_presence", *EXAMPLE, expected=BERNOULLI)


def test_alpha_and_labels(student):
    """Smoothing follows alpha. There can be three classes, and empty or repeated documents."""
    table = {"pos": {"fun": 4 / 8, "dull": 3 / 8}, "neg": {"fun": 3 / 7, "dull": 4 / 7}}
    student.agrees("bernoulli_presence", *TINY, 3.0, expected=table)
    table = {"de": {"Ja": 3 / 4}, "fr": {"Ja": 1 / 3}, "en": {"Ja": 1 / 3}}
    documents, labels = [["Ja"], [], ["Ja"], []], ["de", "fr", "de", "en"]
    student.agrees("bernoulli_presence", documents, labels, expected=table)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("bernoulli_presence")

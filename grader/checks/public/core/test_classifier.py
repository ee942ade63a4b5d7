from math import log

from probes.common import agrees_unrounded
from probes.core import fitted, predicted_side_by_side, predictions, refitted, scores, side_by_side

EVEN = [["fun"], ["dull"]], ["pos", "neg"]
SMALL = [["fun"], ["dull", "dull"], ["dull", "plot"]], ["pos", "neg", "neg"]
OTHER = [["win", "cash"], ["lunch"], ["fun", "cash"]], ["spam", "ham", "spam"]


def test_log_scores(student):
    """log_scores gives ln P(c) plus ln P(w|c) for every known token, unrounded."""
    student.agrees(scores, *SMALL, [["dull", "dull"], ["fun", "new"], []])
    student.agrees(scores, [["a"], [], ["a"], ["b"]], ["x", "x", "x", "y"], [["a"]])
    student.agrees(scores, *EVEN, [["fun"] * 2000])
    expected = [{"pos": log(1 / 2 * 2 / 3), "neg": log(1 / 2 * 1 / 3)}]
    agrees_unrounded(student, scores, *EVEN, [["fun"]], expected=expected)


def test_predict(student):
    """predict gives the most probable label of each document."""
    student.agrees(predictions, *SMALL, [["fun"], ["dull"], []], expected=["pos", "neg", "neg"])
    student.agrees(predictions, *OTHER, [["new"], ["lunch", "lunch"]], expected=["spam", "ham"])
    student.agrees(predictions, *EVEN, [["fun"] * 2000, ["dull"] * 2000], expected=["pos", "neg"])


def test_alpha_and_labels(student):
    """Other alphas, other labels and three classes work."""
    student.agrees(scores, *SMALL, [["fun"]], alpha=0.5)
    three = [["ja"], ["oui"], ["yes", "yes"], ["yes"]], ["de", "fr", "en", "en"]
    student.agrees(scores, *three, [["oui"]], alpha=3.0)
    student.agrees(predictions, *three, [["oui"] * 3, ["ja"] * 3], expected=["fr", "de"])


def test_no_side_effects(student):
    """A second fit starts afresh, two classifiers share nothing, and no argument is changed."""
    student.agrees(refitted, SMALL, OTHER, [["fun", "dull"]])
    student.agrees(side_by_side, SMALL, OTHER, [["fun"]])
    student.agrees(
        predicted_side_by_side, SMALL, OTHER, [["fun"], ["dull"]], expected=["pos", "neg"]
    )
    with student.unchanged():
        student.agrees(scores, *SMALL, [["plot", "new", "fun", "fun"]])
        student.agrees(predictions, *SMALL, [["new", "dull", "dull"]], expected=["neg"])


def test_uses_multinomial_nb(student):
    """The model inside is scikit-learn's MultinomialNB."""
    with student.watching() as used:
        fitted(student, *SMALL)
    assert "MultinomialNB" in used, "fit never trained a sklearn.naive_bayes.MultinomialNB."


def test_examples(student):
    """The docstring's example runs: fit returns the classifier itself."""
    student.examples("NaiveBayesClassifier")

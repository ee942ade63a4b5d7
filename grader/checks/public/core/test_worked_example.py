"""The handout's five documents. Each expected value can be worked out on paper."""

from math import exp, log

import pytest

from probes.core import FIVE_DOCUMENTS, FIVE_LABELS, fitted, predictions, scores

EXAMPLE = FIVE_DOCUMENTS, FIVE_LABELS


def likelihoods(student, *words):
    """Each P(word|c), as the score of the word alone minus the score of no words."""
    empty, *rows = fitted(student, *EXAMPLE).log_scores([[], *([word] for word in words)])
    pairs = zip(words, rows, strict=True)
    return {word: {label: exp(row[label] - empty[label]) for label in row} for word, row in pairs}


def test_priors(student):
    """The priors are 3/5 and 2/5: the scores of an empty document."""
    student.agrees(scores, *EXAMPLE, [[]], expected=[{"neg": log(3 / 5), "pos": log(2 / 5)}])


@pytest.mark.weight(2)
def test_likelihoods(student):
    """The likelihoods are (count + 1) / (14 + 20) and (count + 1) / (9 + 20)."""
    table = {
        "predictable": {"neg": 2 / 34, "pos": 1 / 29},
        "no": {"neg": 2 / 34, "pos": 1 / 29},
        "fun": {"neg": 1 / 34, "pos": 2 / 29},
    }
    student.agrees(likelihoods, *table, expected=table)


def test_dropped_word(student):
    """The unknown word "with" is dropped."""
    both = {"neg": log(3 / 5 * 2 / 34), "pos": log(2 / 5 * 1 / 29)}
    student.agrees(scores, *EXAMPLE, [["no"], ["with", "no"]], expected=[both, both])


@pytest.mark.weight(2)
def test_sentence(student):
    """The sentence "predictable with no fun" scores 3/49130 against 4/121945, so is negative."""
    test = [["predictable", "with", "no", "fun"]]
    student.agrees(
        scores, *EXAMPLE, test, expected=[{"neg": log(3 / 49130), "pos": log(4 / 121945)}]
    )
    student.agrees(predictions, *EXAMPLE, test, expected=["neg"])

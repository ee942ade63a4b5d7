"""The steps of the worked example, on variations of it that cannot be looked up."""

import pytest

from probes.common import words
from probes.core import FIVE_DOCUMENTS, FIVE_LABELS, clear_cases, predictions, scores


def example(rng):
    """The five documents and two more, and the words that they hold."""
    known = sorted({word for document in FIVE_DOCUMENTS for word in document}) + words(rng, 2)
    more = [rng.choices(known, k=rng.randint(3, 6)) + known[-2:] for _ in range(2)]
    return [*FIVE_DOCUMENTS, *more], [*FIVE_LABELS, "neg", "neg"], known


def gains(student, documents, labels, tests):
    """What each test adds to the score of an empty document, so that the prior is not in it."""
    prior, *rows = scores(student, documents, labels, [[], *tests])
    return [{label: row[label] - prior[label] for label in row} for row in rows]


@pytest.mark.weight(2)
def test_priors(student, rng):
    """The priors follow the training labels.

    An empty document's score is ln P(c): the class's share of the training documents.
    """
    documents, labels, _ = example(rng)
    extra = rng.randint(4, 9)
    student.agrees(scores, documents + documents[3:4] * extra, labels + ["pos"] * extra, [[]])


@pytest.mark.weight(3)
def test_likelihoods(student, rng):
    """Every word's likelihood is right with other training documents.

    The denominator is the class's token count plus the size of the whole vocabulary.
    """
    documents, labels, known = example(rng)
    student.agrees(gains, documents, labels, [[word] for word in known])


@pytest.mark.weight(2)
def test_dropped_words(student, rng):
    """Other unknown words are dropped too.

    A word that training never saw must change no class's score.
    """
    documents, labels, known = example(rng)
    new = [word.title() for word in words(rng, 3)]
    student.agrees(gains, documents, labels, [new, [new[0], rng.choice(known), new[0]]])


@pytest.mark.weight(2)
def test_sentences(student, rng):
    """Other sentences get the right scores and labels.

    A word that appears twice in a sentence counts twice.
    """
    documents, labels, known = example(rng)
    tests = [rng.choices(known, k=3) * rng.randint(1, 2) for _ in range(8)] + [documents[4] * 2]
    student.agrees(scores, documents, labels, tests)
    student.agrees(predictions, documents, labels, clear_cases(student, documents, labels, tests))

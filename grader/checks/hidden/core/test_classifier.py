"""Only the first two checks have unbalanced classes, so that a wrong prior does not fail all."""

import pytest

from probes.core import (
    clear_cases,
    corpus,
    fitted,
    predictions,
    refitted,
    scores,
    side_by_side,
    words,
)


def asked_twice(student, documents, labels, tests):
    model = fitted(student, documents, labels)
    model.predict(tests)
    return model.log_scores(tests[::-1])


@pytest.mark.weight(2)
def test_unbalanced(student, rng):
    """Log scores are right when the classes differ in size.

    The prior counts documents, empty and repeated ones too. Tokens are taken as given.
    """
    documents, labels, tests = corpus(rng, {"pos": 3, "neg": 9})
    odd = [documents[0][0].upper(), "!", "a b", "é"]
    documents, labels = [*documents, [], documents[0], odd], [*labels, "pos", labels[0], "neg"]
    student.agrees(scores, documents, labels, [*tests, [], odd, odd])


@pytest.mark.weight(2)
def test_three_classes(student, rng):
    """Predictions are right with more classes and other labels.

    Labels can be any strings, and come in any order.
    """
    sizes = dict(zip([words(rng, 1)[0], "Z", "z ", "10", "9"], (7, 2, 2, 4, 3), strict=True))
    documents, labels, tests = corpus(rng, sizes)
    clear = clear_cases(student, documents, labels, [*tests, *documents, []])
    student.agrees(predictions, documents, labels, clear)
    student.agrees(scores, documents, labels, tests)


@pytest.mark.weight(2)
def test_alpha(student, rng):
    """Smoothing follows alpha.

    Try an alpha far below 1 and one above it, in predict as well as log_scores.
    """
    documents, labels, tests = corpus(rng, {"ham": 4, "spam": 4})
    student.agrees(scores, documents, labels, tests, alpha=rng.uniform(1, 9) * 1e-12)
    alpha = rng.randint(300, 400)  # which also makes every decision a close one
    student.agrees(scores, documents, labels, tests, alpha=alpha)
    clear = clear_cases(student, documents, labels, [*tests, *documents], alpha=alpha)
    student.agrees(predictions, documents, labels, clear, alpha=alpha)


def test_refit(student, rng):
    """A second fit forgets the first.

    The vocabulary, the labels and the counts must all start afresh.
    """
    *first, old_tests = corpus(rng, {"a": 1, "b": 4, "c": 2})
    *second, tests = corpus(rng, {"b": 3, "d": 3})
    mixed = [test + old for test, old in zip(tests, old_tests, strict=True)]
    student.agrees(refitted, first, second, clear_cases(student, *second, mixed))


def test_two_models(student, rng):
    """Two live classifiers do not affect each other.

    Whatever is kept in a global or on the class is shared by all classifiers.
    """
    *one, tests = corpus(rng, {"pos": 2, "neg": 2})
    *other, other_tests = corpus(rng, {"pos": 3, "neg": 3})
    student.agrees(side_by_side, one, other, [*tests, *other_tests])


def test_no_side_effects(student, rng):
    """Predicting changes neither the model nor the arguments.

    Score documents with unknown words twice, and look at every list afterwards.
    """
    with student.unchanged():
        student.agrees(asked_twice, *corpus(rng, {"pos": 3, "neg": 3}))

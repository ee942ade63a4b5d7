"""Only the first two checks have unbalanced classes, so that a wrong prior does not fail all."""

import pytest

from hidden.awkward import awkward_words, with_repeats
from probes.core import (
    clear_cases,
    corpus,
    fitted,
    predicted_side_by_side,
    predictions,
    refitted,
    scores,
    side_by_side,
)


def asked_twice(student, documents, labels, tests):
    model = fitted(student, documents, labels)
    model.predict(tests)
    return model.log_scores(tests[::-1])


def labelled_both_ways(student, documents, labels, tests):
    model = fitted(student, documents, labels)
    return {"predict": model.predict(tests), "log_scores": model.log_scores(tests[:1])}


def settings_by_position(student, documents, labels, tests, alpha):
    model = student.NaiveBayesClassifier(False, alpha)
    model.fit(documents, labels)
    return model.log_scores(tests)


@pytest.mark.weight(2)
def test_unbalanced(student, rng):
    """Log scores are right when the classes differ in size.

    The prior counts documents, empty and repeated ones too. Tokens are taken as given.
    """
    documents, labels, tests = corpus(rng, {"pos": 3, "neg": 9})
    odd = awkward_words(rng)
    documents += [[], documents[0], documents[0], odd, odd[::2]]
    labels += ["pos", "pos", "neg", "neg", "pos"]
    tests += [[], with_repeats(rng, odd), [documents[0][0].upper()], tests[0]]
    with student.unchanged():
        student.agrees(scores, documents, labels, tests)


@pytest.mark.weight(2)
def test_three_classes(student, rng):
    """Predictions are right with more classes and other labels.

    Labels can be any strings, of any length, and come in any order.
    """
    # Each class has a word of its own, so that each label is predicted once.
    labels = awkward_words(rng)
    documents = [[str(number)] for number in range(len(labels))]
    student.agrees(labelled_both_ways, documents * 2, labels * 2, documents)
    documents, labels, tests = corpus(rng, {"b": 7, "Z": 2, "10": 4, "9": 3})
    labels.append("only empty documents")
    documents.append([])
    odd = [[documents[0][0].upper()] * 9 + document for document in documents[:6]]
    clear = clear_cases(student, documents, labels, [*tests, *odd, *documents, []])
    student.agrees(predictions, documents, labels, clear)


@pytest.mark.weight(2)
def test_alpha(student, rng):
    """Smoothing follows alpha.

    Try an alpha far below 1 and one above it, in predict as well as log_scores.
    """
    documents, labels, tests = corpus(rng, {"ham": 4, "spam": 4})
    student.agrees(scores, documents, labels, tests, alpha=rng.uniform(1, 9) * 1e-12)
    student.agrees(settings_by_position, documents, labels, tests, rng.randint(2000, 3000))
    alpha = rng.randint(300, 400)  # which makes every decision a close one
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
    documents, labels = second
    swapped = documents, [{"b": "d", "d": "b"}[label] for label in labels]
    student.agrees(refitted, second, swapped, clear_cases(student, *swapped, tests))


def test_two_models(student, rng):
    """Two live classifiers do not affect each other.

    Whatever is kept in a global or on the class is shared by all classifiers.
    """
    *one, tests = corpus(rng, {"pos": 2, "neg": 2})
    *other, other_tests = corpus(rng, {"pos": 3, "neg": 3})
    student.agrees(side_by_side, one, other, [*tests, *other_tests])
    clear = clear_cases(student, *one, [*tests, *one[0]])
    student.agrees(predicted_side_by_side, one, other, clear)


def test_no_side_effects(student, rng):
    """Predicting changes neither the model nor the arguments.

    Score documents with unknown words twice, and look at every list afterwards.
    """
    with student.unchanged():
        student.agrees(asked_twice, *corpus(rng, {"pos": 3, "neg": 3}))

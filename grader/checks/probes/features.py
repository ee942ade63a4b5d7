"""Probes and inputs for the features part."""

import json
from random import Random
from typing import Any

from bayeslab.checks import Failure, Student, show
from probes.common import type_name

LARGEST_VALUE = 1_000_000


def calls_to_classify(*calls: Any) -> dict[str, Any]:
    """Label each call's three arguments, and sort the calls, which may come in any order."""
    names = "train_items", "train_labels", "test_items"
    labelled = [dict(zip(names, call, strict=True)) for call in calls]
    labelled.sort(key=lambda call: json.dumps(call, sort_keys=True, default=repr))
    return {"calls to classify": labelled}


def folds(student: Student, items: list[Any], labels: list[str], k: int) -> dict[str, Any]:
    """What the classifier is given for each fold."""
    calls = []

    def classify(train_items: Any, train_labels: Any, test_items: Any, /) -> list[str]:
        lists = train_items, train_labels, test_items
        calls.append([items if type(items) is list else type_name(items) for items in lists])
        return [labels[0]] * len(test_items)

    student.cross_validate(classify, items, labels, k)
    return calls_to_classify(*calls)


def accuracies(student: Student, items: list[str], labels: list[str], k: int) -> Any:
    """Cross-validate a classifier whose guess for an item is the item itself."""

    def guess_the_item(train_items: Any, train_labels: Any, test_items: Any) -> list[str]:
        return list(test_items)

    return student.cross_validate(guess_the_item, items, labels, k)


def usable_features(student: Student, tokens: list[str]) -> dict[str, float]:
    """The student's open features. The check fails if a classifier could not use them."""
    features = student.open_features(tokens)
    if problem := _objection(features, most=100 + 10 * len(tokens)):
        raise Failure("failed", f"open_features({show(tokens)}) {problem}.", ["unusable"])
    return dict(features)


def _objection(features: Any, most: int) -> str | None:
    if not isinstance(features, dict):
        return f"must return a dictionary, not {show(features)}"
    if len(features) > most:
        return f"has {len(features):,} features, and the limit for this document is {most:,}"
    for name, value in features.items():
        if type(name) is not str:
            return f"has the name {show(name)}, which is not a string"
        if type(value) not in (float, int, bool) or not 0 <= value <= LARGEST_VALUE:
            return f"gives {show(name)} the value {show(value)}, not one of 0 to {LARGEST_VALUE:,}"
    return None


def texts(rng: Random, words: list[str], count: int, longest: int = 10) -> list[list[str]]:
    """Documents in which the earlier words are the commoner."""
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    return [rng.choices(words, weights, k=rng.randint(2, longest)) for _ in range(count)]

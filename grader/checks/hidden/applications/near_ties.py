"""Not among the probes, which students get: this is Naive Bayes from scratch."""

from collections import Counter
from math import log

NEAR_TIE = 1e-3


def _lead(bags: list[dict[str, int]], labels: list[str], bag: dict[str, int]) -> float:
    """How far the best class's log score for `bag` is ahead of the next."""
    totals = {label: Counter() for label in labels}
    for known, label in zip(bags, labels, strict=True):
        totals[label].update(known)
    vocabulary = set().union(*bags)
    scores = []
    for label, counts in totals.items():
        size = counts.total() + len(vocabulary)
        terms = (
            n * log((counts[name] + 1) / size) for name, n in bag.items() if name in vocabulary
        )
        scores.append(log(labels.count(label)) + sum(terms))
    *_, second, best = sorted(scores)
    return best - second


def is_clear(bags: list[dict[str, int]], labels: list[str], bag: dict[str, int]) -> bool:
    """Whether `bag` is no near-tie, which may fall either way."""
    return len(set(labels)) == 1 or _lead(bags, labels, bag) > NEAR_TIE


def clear_guesses(student, clear: list[bool], function: str, *args):
    """The function's guesses, with None for each near-tie."""
    guesses = getattr(student, function)(*args)
    if len(guesses) != len(clear):
        return f"{len(guesses)} guesses instead of {len(clear)}"
    return [guess if keep else None for guess, keep in zip(guesses, clear, strict=True)]

"""Not among the probes, which students get: this is Naive Bayes from scratch."""

from collections import Counter
from math import log

NEAR_TIE = 1e-3


def lead(bags: list[dict[str, int]], labels: list[str], bag: dict[str, int]) -> float:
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

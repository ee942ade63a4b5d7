"""Probes and inputs for the applications part."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import Any

import pytest

from bayeslab.checks import Student

# The handout's filter: 12 spam caught, 8 missed, 3 ham flagged and 77 passed.
TRUTH = ["spam"] * 20 + ["ham"] * 80
GUESSES = ["spam"] * 12 + ["ham"] * 8 + ["spam"] * 3 + ["ham"] * 77


@contextmanager
def by_hand(student: Student) -> Iterator[None]:
    """Calls in this block may neither use scikit-learn nor change their arguments."""
    with student.watching() as used, student.unchanged():
        yield
    if "sklearn" in used:
        pytest.fail("This task is to be done without scikit-learn.")


def nonzero(student: Student, function: str, *args: Any) -> dict[str, Any]:
    """A function's counts without their zeros, which are optional."""
    return {name: n for name, n in getattr(student, function)(*args).items() if n != 0}


def graded_guesses(rng: Random, labels: list[str]) -> tuple[list[str], list[str]]:
    """True labels and guesses. Every cell of their confusion matrix holds another count."""
    cells = [(true, guess) for true in labels for guess in labels]
    counts = rng.sample(range(1, 2 * len(cells) + 4), len(cells))
    pairs = [cell for cell, count in zip(cells, counts, strict=True) for _ in range(count)]
    rng.shuffle(pairs)
    return [true for true, _ in pairs], [guess for _, guess in pairs]

"""Probes and inputs for every part."""

from random import Random
from string import ascii_lowercase
from typing import Any

import pytest

from bayeslab.checks import Array, Student, difference

TYPES: dict[type, str] = {list: "a list", tuple: "a tuple", set: "a set", Array: "a NumPy array"}


def words(rng: Random, count: int, letters: str = ascii_lowercase) -> list[str]:
    """Distinct made-up words of 4 to 8 letters."""
    found: dict[str, None] = {}
    while len(found) < count:
        found["".join(rng.choices(letters, k=rng.randint(4, 8)))] = None
    return list(found)


def type_name(value: Any) -> str:
    return TYPES.get(type(value), "another type")


def type_of(student: Student, function: str, *args: Any) -> str:
    """For a result that other code relies on. Elsewhere lists, tuples and arrays compare alike."""
    return type_name(getattr(student, function)(*args))


def agrees_unrounded(student: Student, probe: Any, *args: Any, expected: Any) -> None:
    """Like `agrees`, but 0.333333 is not 1/3, though it is within the tolerance.

    A float32 result is about as far off, and passes: it does not end after a few decimals.
    """
    got = student.agrees(probe, *args, expected=expected)
    if not difference(expected, got) and all(round(x, 12) == x for x in _numbers(got)):
        pytest.fail(f"The result has been rounded: it is {got!r}, and should be {expected!r}.")


def _numbers(value: Any) -> list[float]:
    if isinstance(value, int | float):
        return [value]
    items = value.values() if isinstance(value, dict) else value
    return [number for item in items for number in _numbers(item)]

"""Probes for the questions whose answer is a number, in any part."""

import math
from typing import Any

from bayeslab.checks import Failure, Student, show


def answer(student: Student, name: str) -> Any:
    """For hidden checks only: a release carries whatever a public check compares with."""
    return student.value(name)


def require_number(student: Student, name: str) -> None:
    """Fail if the answer is blank or no finite number. This says nothing of whether it is right."""
    value = student.value(name)
    if type(value) in (int, float) and math.isfinite(value):
        return
    problem = f"{name} must be one finite number, but it is {show(value)}."
    if isinstance(value, str):
        problem += " That is a string: write the number without quotes."
    elif isinstance(value, tuple):
        problem += " A comma makes a tuple: write 1000.5, not 1,000.5 or 1000,5."
    raise Failure("failed", problem, ["not a number"])

"""For a question with a number, where `answer` in the task's settings is not enough."""

from typing import Any

from bayeslab.checks import Student, require_number

__all__ = ["answer", "require_number"]


def answer(student: Student, name: str) -> Any:
    """For hidden checks only: a release carries whatever a public check compares with."""
    return student.value(name)

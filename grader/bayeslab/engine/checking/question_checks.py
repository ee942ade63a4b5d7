"""The checks of a question with a number or a choice: its form in public, and its value hidden."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import pytest

from bayeslab.engine import questions
from bayeslab.engine.checking.attempt import Failure
from bayeslab.engine.checking.difference import show
from bayeslab.engine.checking.fixture import StudentFixture
from bayeslab.engine.kit import Kit
from bayeslab.engine.settings import TaskSettings


class _Settings(pytest.File):
    """To pytest, these checks lie in assignment.toml."""

    def collect(self) -> list[pytest.Item]:
        return []


def question_items(kit: Kit, session: pytest.Session) -> Iterator[tuple[pytest.Item, str, bool]]:
    """Each with its task, and whether it is hidden."""
    file = _Settings.from_parent(session, path=kit.settings_file)
    for task_id, task in kit.tasks.items():
        for hidden in (False,) if kit.released else (False, True):
            for name in filter(task.answers.__contains__, task.names):
                function = (_value_check if hidden else _form_check)(task, name)
                item = pytest.Function.from_parent(file, name=f"test_{name}", callobj=function)
                item.extra_keyword_matches |= {task_id, kit.part_of(task_id)}
                yield item, task_id, hidden


def require_number(student: StudentFixture, name: str) -> Any:
    """Fail if a variable is blank or no finite number. This says nothing of whether it is right."""
    value = student.value(name)
    if type(value) in (int, float) and math.isfinite(value):
        return value
    problem = f"{name} must be one finite number, but it is {show(value)}."
    if isinstance(value, str):
        problem += " That is a string: write the number without quotes."
    elif isinstance(value, tuple):
        problem += " A comma makes a tuple: write 1000.5, not 1,000.5 or 1000,5."
    raise Failure("failed", problem, ["not a number"])


def _given(student: StudentFixture, task: TaskSettings, name: str) -> Any:
    """The student's answer, if it has the right form."""
    if not questions.choices_of(task, name):
        return require_number(student, name)
    value = student.value(name)
    if (chosen := _chosen(value, task, name)) is None:
        problem = f"{name} must be {questions.what_to_give(task, name)}, but it is {show(value)}."
        raise Failure("failed", problem, ["not a choice"])
    return chosen


def _chosen(value: Any, task: TaskSettings, name: str) -> Any:
    """In the spelling and the order of the choices. None if it is anything else."""
    choices = questions.choices_of(task, name)
    if not isinstance(task.answers[name], list):
        return questions.as_choice(value, choices)
    several = value if isinstance(value, list | tuple | set) else [value]
    ticked = [questions.as_choice(each, choices) for each in several]
    return None if None in ticked else [choice for choice in choices if choice in ticked]


def _form_check(task: TaskSettings, name: str) -> Callable[..., None]:
    def check(student: StudentFixture) -> None:
        _given(student, task, name)

    form = questions.what_to_give(task, name)
    check.__doc__ = f"{name} must be {form}. A hidden check marks its value."
    return check


def _value_check(task: TaskSettings, name: str) -> Callable[..., None]:
    answer: Any = task.answers[name]
    options: dict[str, Any] = {"expected": answer}
    if questions.choices_of(task, name):
        options = {"expected": _chosen(answer, task, name), "tolerance": 0}
    elif (margin := questions.margin(task, answer)) is not None:
        # 0.26 is within 0.01 of 0.25, although in floats it is a little further off.
        options = {"expected": float(answer), "tolerance": 0, "absolute": margin * (1 + 1e-9)}

    def check(student: StudentFixture) -> None:
        student.agrees(lambda _: _given(student, task, name), **options)

    hint = task.hint.get(name, "") if isinstance(task.hint, dict) else task.hint
    check.__doc__ = f"The value of {name}.\n\n{hint}"
    return check

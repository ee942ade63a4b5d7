"""A question whose answer is a number or a choice, and stands in its task's settings."""

import math
from typing import Any

from msgspec.structs import replace

from bayeslab.engine.settings import Answer, Choice, TaskSettings


def choices_of(task: TaskSettings, name: str) -> list[Choice]:
    """Empty if a number is asked for."""
    return task.choices or ([True, False] if isinstance(task.answers[name], bool) else [])


def as_choice(value: Any, choices: list[Choice]) -> Choice | None:
    """The one that is meant: "(B)" is "b", unless that is all that tells two choices apart."""
    same = [c for c in choices if c == value and isinstance(c, bool) == isinstance(value, bool)]
    if not same and isinstance(value, str | int | float):
        same = [c for c in choices if _bare(c) == _bare(value)]
    return same[0] if len(same) == 1 else None


def _bare(choice: Choice) -> str:
    return str(choice).strip().removeprefix("(").rstrip(").").casefold()


def margin(task: TaskSettings, answer: float) -> float | None:
    """How far off a number may be. `tolerance = 0.01` is that much, and "1%" is a share of it."""
    if isinstance(task.tolerance, str):
        return abs(answer) * float(task.tolerance.rstrip("% ")) / 100
    return task.tolerance


def what_to_give(task: TaskSettings, name: str) -> str:
    if not (choices := choices_of(task, name)):
        return "a number"
    how_many = "a list of any" if isinstance(task.answers[name], list) else "one"
    return f"{how_many} of {', '.join(map(repr, choices))}"


def without_answers(task: TaskSettings) -> TaskSettings:
    """For a student's release. What takes an answer's place shows only its form."""

    def blank(answer: Answer) -> Answer:
        return [] if isinstance(answer, list) else False if isinstance(answer, bool) else "?"

    answers = {name: blank(answer) for name, answer in task.answers.items()}
    return replace(task, answer=answers or None, tolerance=None, hint="")


def problem_in(task: TaskSettings) -> str | None:
    """What is wrong with the settings, if anything."""
    if task.answer is None:
        is_question = task.choices or task.tolerance is not None or task.hint
        return "`choices`, `tolerance` and `hint` need an `answer`" if is_question else None
    if task.rubric:
        return "a question has an `answer` or a `rubric`, not both"
    if not all(map(str.isidentifier, task.names)):
        return "`names` must say what the variable is called"
    if task.answers.keys() != set(task.names):
        return f"`answer` needs a value for each name: {{ {' = ..., '.join(task.names)} = ... }}"
    if isinstance(task.hint, dict) and (unknown := task.hint.keys() - task.names):
        return f"`hint` is for {min(unknown)}, which is not in `names`"
    return next(filter(None, (_problem_with(task, name) for name in task.names)), None)


def _problem_with(task: TaskSettings, name: str) -> str | None:
    answer = task.answers[name]
    if choices := choices_of(task, name):
        if task.tolerance is not None:
            return "a choice has no `tolerance`"
        given = answer if isinstance(answer, list) else [answer]
        strays = [each for each in given if as_choice(each, choices) is None]
        return f"the answer {strays[0]!r} is not one of the `choices`" if strays else None
    if not isinstance(answer, int | float) or not math.isfinite(answer):
        return f"the answer {answer!r} is no number, so it needs `choices`"
    if answer and (margin(task, answer) or 0) >= abs(answer):
        return 'with this `tolerance`, 0 would be right too. For a share of the answer, write "1%"'
    return None

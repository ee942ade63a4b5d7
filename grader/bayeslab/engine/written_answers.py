"""Collecting the answers that a person will mark."""

import re
from contextlib import suppress

from bayeslab.engine.checking.version import Version
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading import written
from bayeslab.engine.reading.reading import Reading
from bayeslab.engine.result import WrittenAnswer
from bayeslab.engine.running import wire
from bayeslab.engine.running.protocol import Stopped, Target
from bayeslab.engine.running.runtime import Runtime
from bayeslab.engine.text import printable

MAX_CHARACTERS = 20_000


def from_variable(version: Version, task: str) -> WrittenAnswer:
    """The value of the question's variable. Only this step runs student code."""
    name, text = version.suite.tasks[task].names[0], ""
    if name not in version.unwritten:
        runner = version.runner(hidden=False)
        runner.begin_check(slow=False)
        with suppress(Stopped):
            text = _as_text(wire.decode(runner.ask(name, Runtime.value, Target(name)).value))
    return WrittenAnswer(id=task, text=text[: MAX_CHARACTERS + 1])


def completed(answer: WrittenAnswer, reading: Reading, kit: Kit) -> tuple[WrittenAnswer, str]:
    """With what was typed under the question too, and a note if anything is wrong with it."""
    task = kit.tasks[answer.id]
    in_string, string_problem = _in_string(reading, task.names[0], answer.text)
    in_text, text_problem = _in_text_cells(reading, answer.id)
    text = "\n\n".join(dict.fromkeys(filter(None, [in_string, in_text])))
    problem = string_problem or ("" if text else text_problem)
    if len(text) > MAX_CHARACTERS:
        problem = f"was cut after {MAX_CHARACTERS:,} characters"
    whole = WrittenAnswer(
        id=answer.id,
        title=task.title,
        text=printable(text[:MAX_CHARACTERS]),
        max_score=task.points,
        unreadable=bool(problem) and not text,
    )
    return whole, problem and f"The answer to {answer.id} {problem}."


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    return "" if value is None or isinstance(value, wire.Opaque) else str(value).strip()


def _in_string(reading: Reading, name: str, value: str) -> tuple[str, str]:
    """The variable's text, and what is wrong with it, if anything."""
    if value:
        is_garbled = re.search("[\a\b\f\v\r]", value)
        return value, "seems to have lost a backslash: see the code" if is_garbled else ""
    for module in reading.modules.values():
        if (typed := written.typed_value(module.cells, name)) not in ("", "None", "..."):
            return typed, "is not a string that Python can read, so it is shown as it was typed"
    return "", ""


def _in_text_cells(reading: Reading, task: str) -> tuple[str, str]:
    untouched, problem = reading.starter.cells, ""
    for module in reading.modules.values():
        text = written.text_under_question(module.cells, task, untouched)
        if text:
            return text, ""
        if text is None and written.has_own_text(module.cells, untouched):
            problem = f"may be in a text cell of {module.path}, but the question's heading is gone"
    return "", problem

"""Collecting the answers that a person will mark."""

import re
from functools import partial

from bayeslab.engine.checking.checker import CodeUnderTest
from bayeslab.engine.reading import written
from bayeslab.engine.result import Result, WrittenAnswer
from bayeslab.engine.running import wire
from bayeslab.engine.running.history import History
from bayeslab.engine.running.protocol import Stopped
from bayeslab.engine.running.runtime import Runtime
from bayeslab.engine.text import printable

MAX_CHARACTERS = 20_000


def collect_answers(code: CodeUnderTest, tasks: list[str], result: Result) -> None:
    for task in tasks:
        settings = code.checker.kit.tasks[task]
        in_string, string_problem = _from_variable(code, settings.names[0])
        in_text, text_problem = _from_text_cells(code, task)
        text = "\n\n".join(dict.fromkeys(filter(None, [in_string, in_text])))
        problem = string_problem or ("" if text else text_problem)
        if len(text) > MAX_CHARACTERS:
            problem = f"was cut after {MAX_CHARACTERS:,} characters"
        if problem:
            result.notes.append(f"The answer to {task} {problem}.")
            result.flags.append(result.notes[-1])
        answer = WrittenAnswer(
            id=task,
            title=settings.title,
            text=printable(text[:MAX_CHARACTERS]),
            max_score=settings.points,
            unreadable=bool(problem) and not text,
        )
        result.answers.append(answer)


def _from_variable(code: CodeUnderTest, name: str) -> tuple[str, str]:
    """The variable's text, and what is wrong with it, if anything."""
    is_set = name not in code.unwritten()
    if is_set and (text := code.run_or_recall(name, str, partial(_text, code, name))):
        is_garbled = re.search("[\a\b\f\v\r]", text)
        return text, "seems to have lost a backslash: see the code" if is_garbled else ""
    for module in code.reading.code.modules.values():
        if (typed := written.typed_value(module.cells, name)) not in ("", "None", "..."):
            return typed, "is not a string that Python can read, so it is shown as it was typed"
    return "", ""


def _text(code: CodeUnderTest, name: str, history: History) -> str:
    session = code.session(hidden=False)
    session.begin_check(history, slow=False)
    try:
        value = wire.decode(session.ask(name, Runtime.value, name).value)
    except Stopped:
        return ""
    if isinstance(value, list | tuple) and all(isinstance(line, str) for line in value):
        value = "\n".join(value)
    return "" if value is None or isinstance(value, wire.Opaque) else str(value).strip()


def _from_text_cells(code: CodeUnderTest, task: str) -> tuple[str, str]:
    untouched, problem = code.checker.starter().cells, ""
    for module in code.reading.code.modules.values():
        text = written.text_under_question(module.cells, task, untouched)
        if text:
            return text, ""
        if text is None and written.has_own_text(module.cells, untouched):
            problem = f"may be in a text cell of {module.path}, but the question's heading is gone"
    return "", problem

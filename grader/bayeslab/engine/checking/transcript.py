"""The calls that led to a result, as a student could type them."""

from collections import deque
from typing import NamedTuple

from bayeslab.engine.checking.difference import show
from bayeslab.engine.running import wire
from bayeslab.engine.running.protocol import Call

CALLS_SHOWN = 8


class _Entry(NamedTuple):
    call: Call | str  # or a line of a docstring's example
    objects_before: int


class Transcript:
    def __init__(self) -> None:
        self._entries: deque[_Entry] = deque(maxlen=CALLS_SHOWN)

    def add(self, call: Call | str, objects_before: int = 0) -> None:
        self._entries.append(_Entry(call, objects_before))

    def clear(self) -> None:
        self._entries.clear()

    def input_size(self) -> int:
        """Of the whole arguments, since a long list is cut short where it is shown."""
        calls = (entry.call for entry in self._entries)
        return sum(len(c if isinstance(c, str) else wire.encode([c.args, c.kwargs])) for c in calls)

    def __len__(self) -> int:
        return len(self._entries)

    def __str__(self) -> str:
        variables: dict[int, str] = {}  # for the objects: model, model2 and so on
        return "\n".join(_line(entry, variables) for entry in self._entries)


def _line(entry: _Entry, variables: dict[int, str]) -> str:
    call = entry.call
    if isinstance(call, str):
        return call
    named = (f"{key}={show(value)}" for key, value in call.kwargs.items())
    text = f"{call.target.name}({', '.join([*map(show, call.args), *named])})"
    if call.target.owner is not None:
        return f"{variables.get(call.target.owner, 'model')}.{text}"
    if call.keep_result:
        variables[entry.objects_before] = f"model{len(variables) + 1 if variables else ''}"
        return f"{variables[entry.objects_before]} = {text}"
    return text

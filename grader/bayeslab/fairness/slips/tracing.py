"""Runs in the student's process during a search: which lines run, and how many.

Counting lines, not seconds, cuts an endless loop short at the same point on any machine.
"""

import sys
from collections.abc import Callable
from numbers import Number
from types import FrameType
from typing import Any

from bayeslab.engine.running.protocol import Reply
from bayeslab.engine.running.runtime import Runtime

REPORT = "<trace>"
_KINDS: dict[Any, str] = {bool: "bool", Number: "number", str: "str", dict: "dict", set: "set"}
_KINDS[list | tuple] = "list"


class TooManyLines(BaseException):
    pass


def traced(
    runtime: Runtime, request: tuple[Callable[..., Reply], object, int, bool], max_bytes: int
) -> Reply:
    """Serve a request, and report how many lines it ran, or `in_detail` which and on what."""
    function, argument, limit, in_detail = request
    lines: set[tuple[str, int]] = set()
    kinds: dict[str, str] = {}
    count, attributes = 0, []

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        nonlocal count
        if in_detail:
            lines.add((frame.f_code.co_filename, frame.f_lineno))
            kinds.update(_kinds_of_variables(frame) if event == "return" and count < 5000 else {})
        if (count := count + 1) > limit:
            raise TooManyLines
        return on_line

    def on_call(frame: FrameType, event: str, _: object) -> Any:
        return on_line if frame.f_code.co_filename in runtime.sources else None

    sys.settrace(on_call)
    try:
        return function(runtime, argument, max_bytes)
    except AttributeError as error:
        attributes = dir(error.obj) if in_detail else []  # one of them may be what was meant
        raise
    finally:
        sys.settrace(None)
        runtime.trusted_function(REPORT)(count, sorted(lines), kinds, attributes)


def _kinds_of_variables(frame: FrameType) -> dict[str, str]:
    """Such as {"fit labels": "list", " self.alpha": "number"}."""
    found = {f"{frame.f_code.co_name} {name}": value for name, value in frame.f_locals.items()}
    members = getattr(frame.f_locals.get("self"), "__dict__", {})
    found |= {f" self.{name}": value for name, value in members.items()}
    return {name: _kind(value) for name, value in found.items() if value is not None}


def _kind(value: object) -> str:
    usual = (kind for types, kind in _KINDS.items() if isinstance(value, types))
    return next(usual, "array" if hasattr(value, "shape") else type(value).__name__)

"""Runs in the student's process during a search: which lines run, and how many.

Counting lines, not seconds, cuts an endless loop short at the same point on any machine.
"""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from bayeslab.engine.running.protocol import Reply
from bayeslab.engine.running.runtime import Runtime

REPORT = "<trace>"


class TooManyLines(BaseException):
    pass


def traced(
    runtime: Runtime, request: tuple[Callable[..., Reply], object, int], max_bytes: int
) -> Reply:
    """Serve a request, and report its lines to the trusted side."""
    function, argument, limit = request
    lines: set[tuple[str, int]] = set()
    count, attributes = 0, []

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        nonlocal count
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        if (count := count + 1) > limit:
            raise TooManyLines
        return on_line

    def on_call(frame: FrameType, event: str, _: object) -> Any:
        return on_line if frame.f_code.co_filename in runtime.sources else None

    sys.settrace(on_call)
    try:
        return function(runtime, argument, max_bytes)
    except AttributeError as error:
        attributes = dir(error.obj)  # one of them may be what was meant
        raise
    finally:
        sys.settrace(None)
        runtime.trusted_function(REPORT)(count, sorted(lines), attributes)

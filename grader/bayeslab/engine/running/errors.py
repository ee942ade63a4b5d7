"""Where in a student's own text something happened."""

import linecache
import sys
import traceback
from collections.abc import Container
from contextlib import suppress

from bayeslab.engine.running.protocol import Raised


def describe(error: BaseException, origins: Container[str]) -> Raised:
    """`origins` are the names of the student's files and cells."""
    places = [(f.f_code.co_filename, line) for f, line in traceback.walk_tb(error.__traceback__)]
    traceback.clear_frames(error.__traceback__)  # they may hold all the memory
    raised = Raised(encodable(type(error).__name__), "")
    with suppress(Exception):
        raised.text = encodable(str(error)[:500])
    if own := [place for place in places if place[0] in origins]:
        raised.origin, raised.line = own[-1]
        raised.source = encodable(linecache.getline(*own[-1]).strip()[:200])
    for cause in (error.__context__, error):
        if isinstance(cause, OSError) and type(cause.errno) is int:
            raised.errno = cause.errno % 1000
    return raised


def student_place(origins: Container[str]) -> str:
    """The student's line that led to this call. Empty while a library is being imported."""
    for frame, line in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_filename in origins:
            return f"{frame.f_code.co_filename}, line {line}"
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            break
    return ""


def encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()

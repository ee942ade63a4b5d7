"""Finding the student's own lines in a stack or a traceback."""

import linecache
import os
import sys
import traceback
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FrameType

from bayeslab.engine.running.protocol import Raised

_NOT_THEIRS = ("<frozen ", os.path.dirname(os.__file__), f"{Path(__file__).parents[2]}{os.sep}")


def is_own(frame: FrameType) -> bool:
    return _is_own_file(frame.f_code.co_filename)


def stack(frame: FrameType | None) -> Iterator[FrameType]:
    """A frame and its callers."""
    while frame:
        yield frame
        frame = frame.f_back


def stoppable[T](work: Callable[[], T]) -> T:
    """Marks a place in the stack. Only what it calls is stopped, never our own tidying up."""
    return work()


def stoppable_frames(top: FrameType | None) -> list[FrameType]:
    """The stack down to `stoppable`, or nothing if that is not running."""
    frames = list(stack(top))
    codes = [frame.f_code for frame in frames]
    return frames[: codes.index(stoppable.__code__)] if stoppable.__code__ in codes else []


@cache
def _is_own_file(name: str) -> bool:
    return not (name.startswith(_NOT_THEIRS) or "site-packages" in name or "dist-packages" in name)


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

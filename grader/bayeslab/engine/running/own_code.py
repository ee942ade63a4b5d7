"""Telling a student's frames from those of Python, a library or the grader."""

import os
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import FrameType
from typing import TypeVar

T = TypeVar("T")

_NOT_THEIRS = ("<frozen ", os.path.dirname(os.__file__), f"{Path(__file__).parents[2]}{os.sep}")


def is_own(frame: FrameType) -> bool:
    return _is_own_file(frame.f_code.co_filename)


def stack(frame: FrameType | None) -> Iterator[FrameType]:
    """A frame and its callers."""
    while frame:
        yield frame
        frame = frame.f_back


def stoppable(work: Callable[[], T]) -> T:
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

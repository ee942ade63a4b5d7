"""Telling a student's frames from those of Python, a library or the grader."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import FrameType

_NOT_THEIRS = ("<frozen ", os.path.dirname(os.__file__), f"{Path(__file__).parents[2]}{os.sep}")


def is_own(frame: FrameType) -> bool:
    return _is_own_file(frame.f_code.co_filename)


def stack(frame: FrameType | None, bottom: FrameType | None = None) -> Iterator[FrameType]:
    """A frame and its callers, down to `bottom` but without it."""
    while frame and frame is not bottom:
        yield frame
        frame = frame.f_back


@cache
def _is_own_file(name: str) -> bool:
    return not (name.startswith(_NOT_THEIRS) or "site-packages" in name or "dist-packages" in name)

"""Looking on while a student's function runs."""

import reprlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from bayeslab.engine.running import wire
from bayeslab.engine.running.errors import encodable
from bayeslab.engine.running.protocol import Reply


@contextmanager
def watching_arguments(arguments: list[object], reply: Reply) -> Iterator[None]:
    before = wire.encode(arguments)
    yield
    after = wire.encode(arguments)
    if after != before and wire.decode(after) != wire.decode(before):  # key order may change
        reply.changed = encodable(reprlib.repr(arguments)[1:-1])


@contextmanager
def watching_code(reply: Reply) -> Iterator[None]:
    """Notes the packages whose code runs, and the library classes whose objects are trained."""
    used: set[str] = set()

    def trace(frame: FrameType, event: str, argument: object) -> None:
        package, in_library, _ = str(frame.f_globals.get("__name__")).partition(".")
        used.add(package)
        if in_library and "fit" in frame.f_code.co_name:
            used.update(cls.__name__ for cls in type(frame.f_locals.get("self")).__mro__)

    # Tracing is quicker than profiling, but a debugger may have taken it.
    install: Callable[[Any], None] = sys.setprofile if sys.gettrace() else sys.settrace
    previous = sys.getprofile() if sys.gettrace() else None, threading.gettrace()
    threading.settrace(trace)
    install(trace)
    try:
        yield
    finally:
        install(previous[0])
        threading.settrace(previous[1])
    reply.used = sorted(used)

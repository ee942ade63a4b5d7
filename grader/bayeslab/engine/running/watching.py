"""Looking on while a student's function runs."""

import reprlib
import sys
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from numbers import Number
from types import FrameType
from typing import Any

from bayeslab.engine.running import wire
from bayeslab.engine.running.frames import encodable
from bayeslab.engine.running.protocol import LinesRun, Reply

_VALUE_TYPES: dict[Any, str] = {
    bool: "bool",
    Number: "number",
    str: "str",
    dict: "dict",
    set: "set",
}
_VALUE_TYPES[list | tuple] = "list"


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


class TooManyLines(BaseException):
    pass


@contextmanager
def watching_lines(
    origins: Container[str], limit: int, run: LinesRun, *, in_detail: bool
) -> Iterator[None]:
    """Counts the student's lines, and `in_detail` notes which ran and on what.

    A limit in lines, unlike one in seconds, cuts an endless loop at the same point on any machine.
    """

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        if in_detail:
            run.lines.add((frame.f_code.co_filename, frame.f_lineno or 0))
            if event == "return" and run.count < 5000:
                run.value_types |= _types_of_variables(frame)
        run.count += 1
        if run.count > limit:
            raise TooManyLines
        return on_line

    sys.settrace(lambda frame, *_: on_line if frame.f_code.co_filename in origins else None)
    try:
        yield
    except AttributeError as error:
        if in_detail:  # one of them may be what was meant
            run.attributes = [name for name in dir(error.obj) if str(name).isidentifier()]
        raise
    finally:
        sys.settrace(None)


def _types_of_variables(frame: FrameType) -> dict[str, str]:
    """Such as {"fit labels": "list", " self.alpha": "number"}."""
    found = {f"{frame.f_code.co_name} {name}": value for name, value in frame.f_locals.items()}
    members = getattr(frame.f_locals.get("self"), "__dict__", {})
    found |= {f" self.{name}": value for name, value in members.items()}
    return {
        encodable(name): _value_type(value) for name, value in found.items() if value is not None
    }


def _value_type(value: object) -> str:
    usual = (kind for types, kind in _VALUE_TYPES.items() if isinstance(value, types))
    return next(usual, "array" if hasattr(value, "shape") else type(value).__name__)

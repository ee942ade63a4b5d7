"""Looking on while a student's function runs."""

import io
import reprlib
import sys
import threading
from collections import Counter
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from numbers import Number
from types import FrameType
from typing import Any

from bayeslab.engine.running import wire
from bayeslab.engine.running.frames import encodable
from bayeslab.engine.running.protocol import LinesRun, Reply, Tracing

LINES_BEFORE_A_HANG = 20_000  # of one function, in one call of a check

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
def watching_console(typed: str, reply: Reply, max_bytes: int) -> Iterator[None]:
    """As in `python hw.py < typed > printed`, so a prompt counts as printed, and its answer not."""
    stdin, stdout = io.StringIO(typed), io.StringIO()
    before, sys.stdin, sys.stdout = (sys.stdin, sys.stdout), stdin, stdout
    try:
        yield
    finally:
        sys.stdin, sys.stdout = before
        sys.stdout.write(printed := stdout.getvalue())
    reply.console = wire.encode([encodable(printed), stdin.read()], max_bytes)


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
def watching_lines(origins: Container[str], tracing: Tracing, run: LinesRun) -> Iterator[None]:
    """Counts the lines that each of the student's functions runs.

    A limit in lines, unlike one in seconds, cuts an endless loop at the same point on any machine.
    """
    counts: Counter[str] = Counter()
    run.long_functions |= tracing.long_functions
    # An edit may make a function run somewhat longer than it did.
    limit = LINES_BEFORE_A_HANG // 2 if tracing.is_known_to_end else LINES_BEFORE_A_HANG

    def on_call(frame: FrameType, *_: object) -> Any:
        code = frame.f_code
        is_watched = code.co_filename in origins and code.co_qualname not in run.long_functions
        return on_line if is_watched else None

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        counts[function := frame.f_code.co_qualname] += 1
        if tracing.in_detail:
            run.lines.add((frame.f_code.co_filename, frame.f_lineno or 0))
            if event == "return" and counts[function] < 5000:
                run.value_types |= _types_of_variables(frame)
        if counts[function] > limit:
            if not tracing.is_known_to_end:
                raise TooManyLines
            run.long_functions.add(function)
            frame.f_trace_lines = False
        return on_line

    sys.settrace(on_call)
    try:
        yield
    except AttributeError as error:
        if tracing.in_detail:  # one of them may be what was meant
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

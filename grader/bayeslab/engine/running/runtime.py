"""Runs beside the student's code: loads it, and calls its functions on request."""

import inspect
import io
import marshal
import pickle
import re
import threading
import types
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from bayeslab.engine.running import randomness, wire
from bayeslab.engine.running.frames import describe, encodable
from bayeslab.engine.running.loader import SubmissionLoader
from bayeslab.engine.running.protocol import (
    Call,
    LinesRun,
    Message,
    Namespace,
    Program,
    RandomGenerator,
    Reply,
    Send,
    Target,
    Tracing,
    TrustedFunction,
)
from bayeslab.engine.running.proxies import StandIns, trusted_function, trusted_iterator
from bayeslab.engine.running.watching import (
    watching_arguments,
    watching_code,
    watching_console,
    watching_lines,
)

# What `lazy from helpers import f` binds until `f` is used. Colab's Python has no such thing.
_LAZY_IMPORT = getattr(types, "LazyImportType", None)


def load(runtime: "Runtime", *arguments: Any) -> None:
    """As a request, this reaches `Local.load` where there is one. `Runtime.load` would not."""
    runtime.load(*arguments)


class Tail(io.TextIOWrapper):
    """A stream that keeps the last few writes, so that printing costs little."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO(), encoding="utf-8")
        self.pieces: deque[str] = deque(maxlen=24)
        self.write = self.pieces.append  # type: ignore[assignment, method-assign]

    def take(self) -> str:
        text = "".join(str(piece)[-300:] for piece in list(self.pieces))
        self.pieces.clear()
        return encodable(text[-300:])


class Runtime:
    def __init__(self, send: Send, folder: Path) -> None:
        """`folder` is an empty one, for a copy of the student's files."""
        self.folder = folder
        self.output = Tail()
        self.loader: SubmissionLoader | None = None
        self.homes: dict[str, Namespace] = {}  # where each graded name is defined
        self.sources: dict[str, str] = {}
        self._objects: list[Any] = []  # those that the check may use, by their numbers
        self._numbers: dict[int, int] = {}  # by each one's `id`
        self._generators: dict[int, object] = {}
        self._examples: Namespace = {}
        self._send = send
        self._one_at_a_time = threading.RLock()

    def serve(self, request: bytes) -> Reply:
        """A request is a function such as `Runtime.call`, and its further arguments."""
        try:
            function, *arguments = pickle.loads(request)
            reply = self.perform(function, arguments) or Reply()
        except BaseException as error:  # SystemExit and KeyboardInterrupt too
            reply = Reply(raised=describe(error, self.sources))
        reply.printed = self.output.take()
        return reply

    def perform(self, function: Callable[..., Reply | None], arguments: list[Any]) -> Reply | None:
        """On a student's machine, a time limit and a debugger go round this."""
        return function(self, *arguments)

    def send(self, message: Message) -> bytes:
        with self._one_at_a_time:  # student code may have threads
            return self._send(message)

    def load(self, program: Program, skip: set[str], stand_ins: StandIns) -> None:
        if self.loader:
            self.loader.unload()
        self.sources = program.sources
        self.begin_check()  # so that top-level statements draw alike everywhere too
        self.loader = loader = SubmissionLoader(program, self.folder, self.send, skip, stand_ins)
        loader.load()
        self.homes = {name: vars(loader.modules[path]) for name, path in program.homes.items()}
        for module in loader.modules.values():  # a stand-in is there even if their own is not
            self.homes = dict.fromkeys((each.name for each in stand_ins), vars(module)) | self.homes

    def begin_check(self) -> None:
        self._objects, self._numbers, self._generators, self._examples = [], {}, {}, {}
        randomness.restart(uses_numpy=any("numpy" in text for text in self.sources.values()))

    def traced(
        self, request: tuple[Callable[..., Reply], object, Tracing], max_bytes: int
    ) -> Reply:
        """Serve another request within a limit of lines, and tell which lines it ran."""
        function, argument, tracing = request
        lines_run = LinesRun()
        try:
            with watching_lines(self.sources, tracing, lines_run):
                reply = function(self, argument, max_bytes)
        except BaseException as error:
            reply = Reply(raised=describe(error, self.sources))
        reply.lines_run = lines_run
        return reply

    def value(self, target: Target, max_bytes: int) -> Reply:
        value = self._find(target)
        kind = "method" if inspect.isroutine(value) else type(value).__name__
        return Reply(wire.encode(value, max_bytes, self._keep), type_name=kind)

    def call(self, call: Call, max_bytes: int) -> Reply:
        function = self._find(call.target)
        args = [self._argument(value) for value in call.args]
        kwargs = {key: self._argument(value) for key, value in call.kwargs.items()}
        reply = Reply()
        with ExitStack() as stack:
            if call.typed is not None:
                stack.enter_context(watching_console(call.typed, reply, max_bytes))
            if call.watch_arguments:
                stack.enter_context(watching_arguments([*args, *kwargs.values()], reply))
            if call.watch_code:
                stack.enter_context(watching_code(reply))
            result = function(*args, **kwargs)
        reply.type_name = type(result).__name__
        if call.keep_result or id(result) in self._numbers:  # as when `fit` returns self
            result = self._keep(result)
        reply.value = wire.encode(result, max_bytes, self._keep)
        return reply

    def example(self, request: tuple[bytes, str | None], max_bytes: int) -> Reply:
        """Run a line of a docstring's example. It sees the graded names, and earlier lines'."""
        (code, typed), reply = request, Reply()
        for name, home in self.homes.items():
            if name in home:
                self._examples.setdefault(name, home[name])
        with nullcontext() if typed is None else watching_console(typed, reply, max_bytes):
            value = eval(marshal.loads(code), self._examples)
        reply.value = wire.encode(value, max_bytes, _as_an_example_shows)
        return reply

    def _keep(self, value: object) -> wire.Opaque:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._objects)
            self._objects.append(value)
        return replace(wire.described(value), number=self._numbers[id(value)])

    def _find(self, target: Target) -> Any:
        if target.owner is not None:
            owner = self._objects[target.owner]
            return getattr(owner, target.name) if target.name else owner
        home = self.homes[target.name]
        if self.loader:
            self.loader.enter(target.name)
        if target.name not in home:
            raise NameError(f"name {target.name!r} is not defined")
        found = home[target.name]
        return found.resolve() if type(found) is _LAZY_IMPORT else found

    def _argument(self, value: Any) -> Any:
        match value:
            case TrustedFunction(name, is_iterator):
                return (trusted_iterator if is_iterator else trusted_function)(self.send, name)
            case RandomGenerator(number, generator):
                return self._generators.setdefault(number, generator)
            case Target():
                return self._find(value)
        return value


def _as_an_example_shows(value: object) -> str:
    """`<hw.Model object at 0x7f3a>` is "<Model object>", in whichever file and process it is."""
    return re.sub(r"<[\w.<>]*?(\w+ object)[^>]* at 0x\w+>", r"<\1>", encodable(repr(value)))

"""Runs beside the student's code: loads it, and calls its functions on request."""

import io
import marshal
import pickle
import threading
import types
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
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
    Reply,
    Send,
    Target,
    TrustedFunction,
)
from bayeslab.engine.running.proxies import StandIn, trusted_function
from bayeslab.engine.running.watching import watching_arguments, watching_code, watching_lines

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
    def __init__(self, send: Send, folder: Path, *, repeats_draws: bool = False) -> None:
        """`folder` is an empty one, for a copy of the student's files."""
        self._repeats_draws = repeats_draws  # only in a process that is ours to change for good
        if repeats_draws:
            randomness.replace_entropy()
        self.folder = folder
        self.output = Tail()
        self.loader: SubmissionLoader | None = None
        self.homes: dict[str, Namespace] = {}  # where each graded name is defined
        self.sources: dict[str, str] = {}
        self.objects: list[Any] = []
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

    def load(self, program: Program, skip: set[str], stand_ins: tuple[StandIn, ...]) -> None:
        if self.loader:
            self.loader.unload()
        self.sources = program.sources
        self.loader = loader = SubmissionLoader(program, self.folder, self.send, skip, stand_ins)
        loader.load()
        self.homes = {name: vars(loader.modules[path]) for name, path in program.homes.items()}

    def begin_check(self) -> None:
        self.objects.clear()
        self._examples = {}
        if self._repeats_draws:
            randomness.restart()

    def traced(
        self, request: tuple[Callable[..., Reply], object, int, bool], max_bytes: int
    ) -> Reply:
        """Serve another request within a limit of lines, and tell which lines it ran."""
        function, argument, limit, in_detail = request
        lines_run = LinesRun()
        try:
            with watching_lines(self.sources, limit, lines_run, in_detail=in_detail):
                reply = function(self, argument, max_bytes)
        except BaseException as error:
            reply = Reply(raised=describe(error, self.sources))
        reply.lines_run = lines_run
        return reply

    def value(self, name: str, max_bytes: int) -> Reply:
        return Reply(wire.encode(self._find(Target(name)), max_bytes))

    def call(self, call: Call, max_bytes: int) -> Reply:
        function = self._find(call.target)
        args = [self._argument(value) for value in call.args]
        kwargs = {key: self._argument(value) for key, value in call.kwargs.items()}
        reply = Reply()
        with ExitStack() as stack:
            if call.watch_arguments:
                stack.enter_context(watching_arguments([*args, *kwargs.values()], reply))
            if call.watch_code:
                stack.enter_context(watching_code(reply))
            result = function(*args, **kwargs)
        if call.keep_result:
            self.objects.append(result)
        else:
            reply.value, reply.type_name = wire.encode(result, max_bytes), type(result).__name__
        return reply

    def example(self, code: bytes, max_bytes: int) -> Reply:
        """Run a line of a docstring's example. It sees the graded names, and earlier lines'."""
        for name, home in self.homes.items():
            if name in home:
                self._examples.setdefault(name, home[name])
        return Reply(wire.encode(eval(marshal.loads(code), self._examples), max_bytes))

    def _find(self, target: Target) -> Any:
        if target.owner is not None:
            owner = self.objects[target.owner]
            return getattr(owner, target.name) if target.name else owner
        home = self.homes[target.name]
        if self.loader:
            self.loader.enter(target.name)
        if target.name not in home:
            raise NameError(f"name {target.name!r} is not defined")
        found = home[target.name]
        return found.resolve() if type(found) is _LAZY_IMPORT else found

    def _argument(self, value: Any) -> Any:
        if isinstance(value, TrustedFunction):
            return trusted_function(self.send, value.name)
        return self._find(value) if isinstance(value, Target) else value

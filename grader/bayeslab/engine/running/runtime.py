"""Runs beside the student's code: loads it, and calls its functions on request."""

import io
import marshal
import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Protocol

from bayeslab.engine.running import wire
from bayeslab.engine.running.errors import describe, encodable
from bayeslab.engine.running.loader import Namespace, SubmissionLoader
from bayeslab.engine.running.protocol import (
    Call,
    Callback,
    Message,
    Program,
    Reply,
    Send,
    Target,
    TrustedFunction,
)
from bayeslab.engine.running.watching import watching_arguments, watching_code


class Patch(Protocol):
    """A change to the student's names that is made while their files load."""

    def after_statement(self, runtime: "Runtime", namespace: Namespace) -> None: ...

    def after_loading(self, runtime: "Runtime", namespace: Namespace) -> None: ...


def load(runtime: "Runtime", *arguments: Any) -> None:
    """A request for `load` that a subclass of Runtime can override."""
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
        self.objects: list[Any] = []
        self._examples: Namespace = {}
        self.on_each_check: Callable[[], None] = lambda: None
        self._patch: Patch | None = None
        self._is_used = False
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

    def load(self, program: Program, skip: set[str], patch: Patch | None) -> None:
        if self.loader:
            self.loader.unload()
        self.sources = program.sources
        self.loader = loader = SubmissionLoader(program, self.folder, self.send, skip)
        if patch:
            loader.after_statement = lambda namespace: patch.after_statement(self, namespace)
        self._patch = patch
        loader.load()
        self._find_homes(loader)
        self._is_used = False

    def begin_check(self) -> None:
        """Where that is cheap, a check sees nothing that an earlier one left in a global."""
        self.objects.clear()
        self._examples = {}
        if self.loader and self.loader.program.is_cheap and self._is_used:
            self.loader.reload()
            self._find_homes(self.loader)
        self._is_used = True
        self.on_each_check()

    def _find_homes(self, loader: SubmissionLoader) -> None:
        self.homes = {
            name: vars(loader.modules[path]) for name, path in loader.program.homes.items()
        }
        for module in loader.modules.values():
            if self._patch:
                self._patch.after_loading(self, vars(module))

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

    def trusted_function(self, name: str) -> Callable[..., Any]:
        """A function that passes its arguments to the trusted side, and returns the result."""

        def call_back(*args: Any, **kwargs: Any) -> Any:
            listed = [list(arg) if isinstance(arg, Iterator) else arg for arg in args]
            value, error = pickle.loads(self.send(Callback(name, wire.encode([listed, kwargs]))))
            if error:
                raise ValueError(error)
            return value

        return call_back

    def _find(self, target: Target) -> Any:
        if target.owner is not None:
            owner = self.objects[target.owner]
            return getattr(owner, target.name) if target.name else owner
        home = self.homes[target.name]
        if self.loader:
            self.loader.enter(target.name)
        if target.name not in home:
            raise NameError(f"name {target.name!r} is not defined")
        return home[target.name]

    def _argument(self, value: Any) -> Any:
        if isinstance(value, TrustedFunction):
            return self.trusted_function(value.name)
        return self._find(value) if isinstance(value, Target) else value

"""Runs beside the student's code: executes its statements and calls its functions."""

import builtins
import errno
import io
import linecache
import marshal
import os
import pickle
import reprlib
import sys
import threading
import traceback
from collections import ChainMap, deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import reduce
from pathlib import Path
from types import FrameType, FunctionType, ModuleType
from typing import Any

from bayeslab.engine.running import wire
from bayeslab.engine.running.fitting import called_like, form_of, in_form
from bayeslab.engine.running.protocol import Callback, Form, Raised, Remote, Reply, Target, Watch

Namespace = dict[str, Any]


class Tail(io.TextIOWrapper):
    """A stream that keeps the last few writes, so that printing costs little."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO(), encoding="utf-8")
        self.pieces: deque[str] = deque(maxlen=24)
        self.write = self.pieces.append  # type: ignore[assignment, method-assign]

    def take(self) -> str:
        text = "".join(str(piece)[-300:] for piece in list(self.pieces))
        self.pieces.clear()
        return _clean(text[-300:])


class Runtime:
    def __init__(self, call_back: Callable[[Callback], bytes]) -> None:
        self.call_back = call_back
        self.output = Tail()
        self.namespaces: dict[str, Namespace] = {}
        self.homes: dict[str, str] = {}
        self.stand_ins: Namespace = {}
        self.forms: dict[str, Form] = {}
        self.called: dict[tuple[str, str], list[list[str]]] = {}  # by which attributes
        self.last_callable: dict[tuple[str, str], Any] = {}
        self.objects: list[Any] = []
        self.one_callback = threading.Lock()

    def serve(self, request: bytes) -> Reply:
        """A request is the name of one of the methods below, and its arguments."""
        try:
            method, *arguments = pickle.loads(request)
            reply: Reply = getattr(self, method)(*arguments) or Reply()
        except BaseException as error:  # SystemExit and KeyboardInterrupt too
            reply = Reply(raised=self._describe(error))
        reply.printed = self.output.take()
        return reply

    def start(
        self,
        homes: dict[str, str],
        siblings: dict[str, dict[str, str]],
        sources: dict[str, str],
        files: dict[str, bytes],
        stand_ins: dict[str, Form],
        called: list[tuple[str, str]],
    ) -> None:
        self.homes, self.forms = homes, stand_ins
        for path, dotted in called:
            name, *attributes = dotted.split(".")
            self.called.setdefault((path, name), []).append(attributes)
        self.stand_ins = {name: self._remote(name) for name in stand_ins}
        for origin, source in sources.items():
            linecache.cache[origin] = (len(source), None, source.split("\n"), origin)
        for name, data in files.items():
            try:
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(data)
            except OSError as error:  # a name that this file system cannot hold is no matter
                if error.errno == errno.ENOSPC:
                    raise
        modules = {path: ModuleType(f"submitted_{i}") for i, path in enumerate(siblings)}
        for path, module in modules.items():
            importer = _importer({name: modules[to] for name, to in siblings[path].items()})
            extras = {"__import__": importer, "display": print}
            self.namespaces[path] = namespace = vars(module)
            namespace.update(__file__=os.path.abspath(path), __builtins__=vars(builtins) | extras)
            sys.modules[module.__name__] = module  # dataclasses look for it there
        with suppress(OSError, StopIteration):
            os.chdir(Path(next(iter(homes.values()))).parent)
        if files:
            sys.path.append(os.getcwd())  # for imports by name, which the plan cannot see

    def run(self, module: str, code: bytes) -> None:
        namespace = self.namespaces[module]
        self._note_callables()
        exec(marshal.loads(code), namespace)
        # At once, so that a later statement that keeps the function keeps the stand-in.
        for name, stand_in in self.stand_ins.items():
            if callable(own := namespace.get(name)) and own is not stand_in:
                namespace[name] = stand_in = called_like(own, self._remote(name))
                self.stand_ins[name] = stand_in
            if isinstance(own, FunctionType):  # under its other names too
                namespace.update({key: stand_in for key, v in namespace.items() if v is own})

    def finish(self, borrowed: list[tuple[str, str]]) -> None:
        # A name that is called gets its function back, if an experiment has left data in it.
        self._note_callables()
        for (module, name), value in self.last_callable.items():
            self.namespaces[module][name] = value
        for module, name in borrowed:
            with suppress(KeyError):
                self.namespaces[module][name] = self.namespaces[self.homes[name]][name]
        for namespace in self.namespaces.values():
            namespace.update(self.stand_ins)

    def forget(self) -> None:
        self.objects.clear()

    def value(self, max_bytes: int, target: Target) -> Reply:
        return Reply(wire.encode(self._find(target), max_bytes))

    def call(
        self, max_bytes: int, target: Target, args: list[Any], kwargs: Namespace, watch: Watch
    ) -> Reply:
        function = self._find(target)
        args = [self._argument(value) for value in args]
        kwargs = {key: self._argument(value) for key, value in kwargs.items()}
        reply = Reply()
        with ExitStack() as stack:
            if watch.arguments:
                stack.enter_context(_watching_arguments([*args, *kwargs.values()], reply))
            if watch.code:
                stack.enter_context(_watching_code(reply))
            result = function(*args, **kwargs)
        # Classes are capitalised, and a factory function may be bound to such a name.
        reply.is_object = target.owner is None and target.name[0].isupper()
        if reply.is_object:
            self.objects.append(result)
        else:
            reply.value, reply.form = wire.encode(result, max_bytes), form_of(result)
        return reply

    def _note_callables(self) -> None:
        for (module, name), uses in self.called.items():
            with suppress(KeyError, AttributeError):
                value = ChainMap(self.namespaces[module], vars(builtins))[name]
                if all(callable(reduce(getattr, attributes, value)) for attributes in uses):
                    self.last_callable[module, name] = value

    def _find(self, target: Target) -> Any:
        if target.owner is not None:
            owner = self.objects[target.owner]
            return getattr(owner, target.name) if target.name else owner
        namespace = self.namespaces[self.homes[target.name]]
        if target.name not in namespace:
            raise NameError(f"name {target.name!r} is not defined")
        return namespace[target.name]

    def _argument(self, value: Any) -> Any:
        if isinstance(value, Remote):
            return self._remote(value.name)
        return self._find(value) if isinstance(value, Target) else value

    def _remote(self, name: str) -> Callable[..., Any]:
        def stand_in(*args: Any, **kwargs: Any) -> Any:
            listed = [list(arg) if isinstance(arg, Iterator) else arg for arg in args]
            with self.one_callback:
                answer = self.call_back(Callback(name, wire.encode([listed, kwargs])))
            value, error = pickle.loads(answer)
            if error:
                raise ValueError(error)
            return in_form(value, self.forms.get(name, ""))

        return stand_in

    def _describe(self, error: BaseException) -> Raised:
        frames = list(traceback.walk_tb(error.__traceback__))
        own = {id(namespace) for namespace in self.namespaces.values()}
        places = [(f.f_code.co_filename, line) for f, line in frames if id(f.f_globals) in own]
        del frames
        traceback.clear_frames(error.__traceback__)  # they may hold all the memory
        raised = Raised(_clean(type(error).__name__), "")
        with suppress(Exception):
            raised.text = _clean(str(error)[:500])
        if places:
            raised.origin, raised.line = places[-1]
            raised.source = _clean(linecache.getline(*places[-1]).strip()[:200])
        return raised


def _clean(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _importer(siblings: dict[str, ModuleType]) -> Callable[..., ModuleType]:
    """An import that finds the student's other files, whose needed statements have run."""
    modules = {"": ModuleType("submission"), **siblings}
    for name in siblings:
        while name:
            parent, _, last = name.rpartition(".")
            package = modules.setdefault(parent, ModuleType(parent))
            vars(package).setdefault(last, modules[name])
            name = parent

    def find(name: str, scope: Any = None, own: Any = None, names: Any = (), level: int = 0) -> Any:
        if name in modules:
            return modules[name if names else name.partition(".")[0]]
        return __import__(name, scope, own, names, level)

    return find


@contextmanager
def _watching_arguments(arguments: list[Any], reply: Reply) -> Iterator[None]:
    before = wire.encode(arguments)
    yield
    after = wire.encode(arguments)
    if after != before and wire.decode(after) != wire.decode(before):  # key order may change
        reply.changed = _clean(reprlib.repr(arguments)[1:-1])


@contextmanager
def _watching_code(reply: Reply) -> Iterator[None]:
    used: set[str] = set()

    def trace(frame: FrameType, event: str, argument: object) -> None:
        package, in_library, _ = str(frame.f_globals.get("__name__")).partition(".")
        used.add(package)
        if in_library and "fit" in frame.f_code.co_name:
            used.update(cls.__name__ for cls in type(frame.f_locals.get("self")).__mro__)

    previous = sys.gettrace(), threading.gettrace()
    threading.settrace(trace)
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(previous[0])
        threading.settrace(previous[1])
    reply.used = sorted(used)

"""Functions in the student's process that pass their calls on to the trusted side.

That is how student code calls a function that a check gave it, and how the solution stands in for
a broken helper or method without ever entering this process.
"""

import inspect
import pickle
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any, NamedTuple

from bayeslab.engine.running import wire
from bayeslab.engine.running.protocol import Callback, Namespace, Send

# A fixed list, since the name passes from one process to another and must carry no hidden input.
_MATRICES = {
    f"{form}_{kind}" for form in ("coo", "csc", "csr", "dok") for kind in ("matrix", "array")
}
RETURN_TYPES = {"Counter", "defaultdict", "lil_array", *_MATRICES}


def trusted_function(send: Send, name: str) -> Callable[..., Any]:
    """A function that passes its arguments to the trusted side, and returns the result."""

    def call_back(*args: Any, **kwargs: Any) -> Any:
        listed = [list(arg) if isinstance(arg, Iterator) else arg for arg in args]
        value, error = pickle.loads(send(Callback(name, wire.encode([listed, kwargs]))))
        if error:
            raise ValueError(error)
        return value

    return call_back


def trusted_iterator(send: Send, name: str) -> Iterator[Any]:
    take_next = trusted_function(send, name)
    while taken := take_next():
        yield taken[0]


class StandIn(NamedTuple):
    """The solution's function, called in place of a student's broken helper."""

    name: str
    positional: int | None  # how many such parameters the docstring's signature has
    keywords: tuple[str, ...]  # its keyword-only parameters
    return_type: str  # one of RETURN_TYPES, or empty for the solution's own


class Twin(NamedTuple):
    """The solution's object, which runs beside each of the student's and gets the same calls.

    Nothing can stand in for half of an object's private state. But the twin has a state of its own,
    and so can answer for a broken method.
    """

    name: str  # of the class
    methods: tuple[str, ...]  # all that the starter has, `__init__` among them
    answers: tuple[str, ...]  # those in which the twin's result takes the place of the student's
    doubled: tuple[str, ...] = ()  # those in which the student's gets each list or text twice over


StandIns = tuple[StandIn | Twin, ...]


class Proxies:
    """Puts a proxy in the place of each function that has a stand-in, while the files load."""

    def __init__(self, stand_ins: StandIns, send: Send) -> None:
        self.send = send
        self.stand_ins = [each for each in stand_ins if isinstance(each, StandIn)]
        self.twins = [each for each in stand_ins if isinstance(each, Twin)]
        self.proxies: dict[str, Callable[..., Any]] = {}
        self.twinned: list[type] = []  # several files may have imported one class

    def after_statement(self, namespace: Namespace) -> None:
        """At once, so that a later `def g(f=helper)` keeps the proxy."""
        for stand_in in self.stand_ins:
            own = namespace.get(stand_in.name)
            if callable(own) and own is not self.proxies.get(stand_in.name):
                proxy = self.proxies[stand_in.name] = _proxy(self.send, stand_in, own)
                aliases = [name for name, value in namespace.items() if value is own]
                names = aliases if isinstance(own, FunctionType) else [stand_in.name]
                namespace.update(dict.fromkeys(names, proxy))

    def after_loading(self, namespace: Namespace) -> None:
        """The student may not have defined a function or a class at all."""
        for stand_in in self.stand_ins:
            namespace[stand_in.name] = self.proxies.get(stand_in.name) or _proxy(
                self.send, stand_in
            )
        for twin in self.twins:
            own = namespace.setdefault(twin.name, type(twin.name, (), {}))
            if isinstance(own, type) and own not in self.twinned:
                self.twinned.append(own)
                with suppress(TypeError):  # a built-in class cannot be changed
                    _give_twin(self.send, twin, own)


def _give_twin(send: Send, twin: Twin, own_class: type) -> None:
    numbers: dict[int, int] = {}  # of each object's twin, by the object's `id`
    busy: list[int] = []  # the objects with a call under way. The twin makes its own inner calls

    def wrap(name: str) -> Callable[..., Any]:
        ask_twin = trusted_function(send, f"{twin.name}.{name}")
        own = inspect.getattr_static(own_class, name, None)

        def method(self: Any, *args: Any, **kwargs: Any) -> Any:
            if name in twin.answers or id(self) not in busy:
                value = ask_twin(numbers.get(id(self)), *args, **kwargs)
                if name == "__init__":
                    numbers[id(self)], value = value, None
                if name in twin.answers:
                    is_twin = isinstance(value, wire.Opaque) and value.number == numbers[id(self)]
                    return self if is_twin else value
                if name in twin.doubled:
                    args = tuple(a * 2 if isinstance(a, list | tuple | str) else a for a in args)
            busy.append(id(self))
            try:
                return own.__get__(self, type(self))(*args, **kwargs)
            finally:
                busy.pop()

        return method

    for name in twin.methods:
        if name in twin.answers or hasattr(own_class, name):
            setattr(own_class, name, wrap(name))


def _proxy(
    send: Send, stand_in: StandIn, own: Callable[..., Any] | None = None
) -> Callable[..., Any]:
    """It is called as the student's `own` function is, whatever that names its parameters."""
    from annotationlib import Format  # here, since Colab's Python lacks it and has no stand-ins

    solution = trusted_function(send, stand_in.name)
    signature = None
    with suppress(TypeError, ValueError):  # a built-in may have none
        # Hints stay text, since `List[str]` without its import would raise.
        signature = own and inspect.signature(own, annotation_format=Format.STRING)

    def proxy(*args: Any, **kwargs: Any) -> Any:
        if own and signature:
            call = signature.bind(*args, **kwargs)
            if _sets_own_option(call, stand_in):
                return own(*args, **kwargs)
            args = call.args[: stand_in.positional]
            kwargs = {
                k: v for k, v in call.kwargs.items() if k not in _own_parameters(call, stand_in)
            }
        return _as_type(solution(*args, **kwargs), stand_in.return_type)

    return proxy


def _own_parameters(
    call: inspect.BoundArguments, stand_in: StandIn
) -> dict[str, inspect.Parameter]:
    """Those that the student added to the docstring's signature."""
    added = list(call.signature.parameters.values())[stand_in.positional or 0 :]
    return {each.name: each for each in added if each.name not in stand_in.keywords}


def _sets_own_option(call: inspect.BoundArguments, stand_in: StandIn) -> bool:
    """The solution cannot know what `counts(x, binary=True)` means to the student's function."""
    options = (p for p in _own_parameters(call, stand_in).values() if p.default is not p.empty)
    return any(call.arguments.get(p.name, p.default) is not p.default for p in options)


def _as_type(value: Any, name: str) -> Any:
    """The caller may count on what only a Counter or a CSR matrix can do."""
    if isinstance(value, dict) and name in ("Counter", "defaultdict"):
        return Counter(value) if name == "Counter" else defaultdict(int, value)
    sparse = sys.modules.get("scipy.sparse")
    if sparse and sparse.issparse(value) and name.endswith(("_matrix", "_array")):
        return getattr(sparse, name)(value)
    return value

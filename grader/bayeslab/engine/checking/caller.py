"""Calling the student's code for one check, and telling what went wrong with the input shown."""

import pickle
import random
import sys
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from types import FunctionType
from typing import Any

from bayeslab.engine.checking.attempt import Failure, Transcript, from_exception
from bayeslab.engine.checking.difference import show
from bayeslab.engine.checking.runner import Runner
from bayeslab.engine.checking.specification import Example, Specification
from bayeslab.engine.running import wire
from bayeslab.engine.running.protocol import (
    Call,
    RandomGenerator,
    Reply,
    Stopped,
    Target,
    TrustedFunction,
)
from bayeslab.engine.running.runtime import Runtime

_MANY_DOCUMENTS = 200


class Uncopied(wire.Opaque):
    """Two results that were not copied may differ in any way, so each equals only itself."""

    __eq__, __hash__ = object.__eq__, object.__hash__


class Remote(Uncopied):
    """A function, class, object or method that stays in the student's process.

    It can be called, indexed and looped over, and has its attributes.
    """

    def __init__(self, caller: "Caller", target: Target, label: str, description: str = "") -> None:
        super().__init__(description or label)
        self._caller, self._target, self._label = caller, target, label

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._caller.call(self._target, self._label, args, kwargs)

    def __getattr__(self, name: str) -> Any:
        owner = self._target.owner
        if owner is None:  # a graded name, as in `student.Model.load(path)`
            return getattr(self._caller.value(self._target.name), name)
        if name in self._caller.specification.methods(self._label):
            return self._method(name)
        if name.startswith("__") or self._target.name:  # libraries look for such names
            raise AttributeError(name)
        return self._caller.attribute(Target(name, owner), f"{self._label}.{name}")

    def __getitem__(self, key: Any) -> Any:
        return self._method("__getitem__")(key)

    def __contains__(self, item: Any) -> bool:
        return bool(self._method("__contains__")(item))

    def __len__(self) -> int:
        try:
            return self._method("__len__")()  # type: ignore[no-any-return]
        except Failure as failure:
            if failure.symptom[:2] == [
                "raised",
                "AttributeError",
            ]:  # `list` asks, and can do without
                raise TypeError(f"{self!r} has no length") from None
            raise

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Any]:
        return iter(self._method("__iter__")().__next__, object())  # until StopIteration

    def __next__(self) -> Any:
        try:
            return self._method("__next__")()
        except Failure as failure:
            if failure.symptom[:2] == ["raised", "StopIteration"]:
                raise StopIteration from None
            raise

    def __repr__(self) -> str:
        return self._label if self._target.owner is None else super().__repr__()

    def _method(self, name: str) -> "Remote":
        return Remote(self._caller, Target(name, self._target.owner), f"{self._label}.{name}")


@dataclass
class Console:
    """The keyboard and the screen of the student's code, while a check is watching."""

    typed: str  # what is left for `input()` to read
    printed: str = ""


class Caller:
    """A call that goes wrong raises a Failure."""

    def __init__(
        self,
        runner: Runner,
        specification: Specification,
        unwritten: dict[str, str],
        forbidden: list[str],
    ) -> None:
        self.specification = specification
        self.transcript = Transcript()  # of the current comparison
        self.used: set[str] | None = None  # while a check is watching: the packages and classes
        self.forbids_changes = False  # to a call's arguments
        self.console: Console | None = None
        self.generators: list[tuple[RandomGenerator, bytes]] = []  # as sent, with their states
        self._generator_numbers = count()
        self._runner = runner
        self._unwritten = unwritten  # graded names, and what to say of each
        self._forbidden = forbidden  # packages
        self._objects: dict[int, Remote] = {}  # so that `model.fit(x) is model`
        self._own_method = ""  # that gave the last result, with no help from a twin
        self._calls = 0
        self._last = Reply()

    def value(self, name: str) -> Any:
        self.require_written(name)
        return self._result(self._ask(name, Runtime.value, Target(name)))

    def attribute(self, target: Target, label: str) -> Any:
        reply = self._ask(label, Runtime.value, target)
        return Remote(self, target, label) if reply.type_name == "method" else self._result(reply)

    def run_example(self, name: str, example: Example, earlier: list[str]) -> Any:
        """`earlier` are the docstring's lines that have set things up."""
        self.transcript.clear()
        for line in [*earlier, example.source]:
            self.transcript.add(line)
        request = example.code, self.console.typed if self.console else None
        return self._result(self._ask(name, Runtime.example, request))

    def call(
        self, target: Target, label: str, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        if target.owner is None:
            self.require_written(target.name)
        call = Call(
            target,
            list(args),
            kwargs,
            keep_result=target.owner is None and target.name in self.specification.classes,
            watch_arguments=self.forbids_changes,
            watch_code=bool(self._forbidden) or self.used is not None,
            typed=self.console.typed if self.console else None,
        )
        self.transcript.add(call)
        sent = call._replace(
            args=[self._argument(value) for value in args],
            kwargs={key: self._argument(value) for key, value in kwargs.items()},
        )
        answers_by_twins = self._runner.answers_by_twins
        reply = self._ask(label, Runtime.call, sent)
        if self.used is not None:
            self.used.update(reply.used)
        if forbidden := sorted(set(reply.used).intersection(self._forbidden)):
            headline = f"{label} uses {forbidden[0]}, which this part does not allow."
            raise self._with_input(Failure("failed", headline, ["uses", forbidden]))
        if reply.changed and self.forbids_changes:
            headline, facts = f"{label} changed its arguments.", {"afterwards": reply.changed[:600]}
            raise self._with_input(Failure("failed", headline, ["changed"], facts))
        known = len(self._objects)
        result = self._result(reply, label if call.keep_result else "")
        if isinstance(result, Remote) and len(self._objects) > known:
            self.transcript.last_made(next(reversed(self._objects)))
        is_own_work = target.owner is not None and self._runner.answers_by_twins == answers_by_twins
        if is_own_work and result is not None and not isinstance(result, Uncopied):
            self._own_method = label
        return result

    def own_answer(self, made_of_it: Any = None) -> set[tuple[str, int]]:
        """The method that gave the last result, if that was its own work, with a hash of it."""
        if not self._own_method:
            return set()
        data = self._last.value if made_of_it is None else wire.encode(made_of_it)
        return {(self._own_method, hash(data))}

    def require_written(self, name: str) -> None:
        if state := self._unwritten.get(name):
            raise Failure("unwritten", f"{name} is {state}.", ["unwritten"], final=True)

    def mismatch(self, expected: Any, got: Any, where: str) -> Failure:
        """`got` is what a probe made of the last result, and `where` is how it differs."""
        returned = wire.decode(self._last.value)
        is_obvious = where == f"expected {show(expected)}, got {show(got)}"
        facts = {
            "returned": show(returned) if returned != got and not self._last.console else "",
            "expected": show(expected),
            "got": show(got),
            "differs": "" if is_obvious else where,
            "printed": self._last.printed[:300],
        }
        return self._with_input(Failure("failed", "", ["gave", got], facts))

    def misshapen(self) -> Failure:
        """For when a check trips over the last result, such as a list where a dictionary is due."""
        returned = wire.decode(self._last.value)
        headline = "The result does not have the type or shape that the task asks for."
        facts = {"got": show(returned), "printed": self._last.printed[:300]}
        return self._with_input(Failure("failed", headline, ["gave", returned], facts))

    def _with_input(self, failure: Failure) -> Failure:
        first = {"raised at": "", "input": str(self.transcript)}
        failure.facts, failure.input_size = first | failure.facts, self.transcript.input_size()
        failure.calls = tuple(range(self._calls - len(self.transcript), self._calls))
        return failure

    def _result(self, reply: Reply, graded_class: str = "") -> Any:
        def adopt(opaque: wire.Opaque) -> wire.Opaque:
            if (number := opaque.number) is None:  # too big to copy: nothing can be done with it
                return Uncopied(opaque.description)
            if number not in self._objects:
                label = graded_class or opaque.description.removesuffix(" object")
                self._objects[number] = Remote(self, Target("", number), label, opaque.description)
            return self._objects[number]

        if self.console and reply.console:
            match wire.decode(reply.console):
                case [str(printed), str(left)]:
                    self.console.printed += printed
                    self.console.typed = left
                case _:
                    raise self._with_input(Failure("failed", "Too much is printed.", ["printed"]))
        return wire.decode(reply.value, adopt)

    def _argument(self, value: Any) -> Any:
        if isinstance(value, Remote):
            return value._target
        functions, name = self._runner.functions, f"<{len(self._runner.functions)}>"
        if isinstance(value, FunctionType):
            functions[name] = value
            return TrustedFunction(name)
        if isinstance(value, Iterator):
            functions[name] = lambda: list(islice(value, 1))
            return TrustedFunction(name, is_iterator=True)
        numpy = sys.modules.get("numpy.random")
        if isinstance(
            value, (random.Random, *([numpy.Generator, numpy.RandomState] if numpy else []))
        ):
            return self._generator(value)
        return ready_to_send(value)

    def _generator(self, generator: object) -> RandomGenerator:
        """The student's copy advances, and the check's own does not. So the check's later inputs
        do not depend on how many draws the student made. If the check draws, a new copy is sent.
        """
        state = pickle.dumps(generator)
        for sent, state_then in self.generators:
            if sent.generator is generator and state_then == state:
                return sent
        self.generators.append((RandomGenerator(next(self._generator_numbers), generator), state))
        return self.generators[-1][0]

    def _ask(self, label: str, request: Callable[..., Reply], argument: object) -> Reply:
        self._calls, self._own_method = self._calls + 1, ""
        try:
            self._last = self._runner.ask(label, request, argument)
        except Stopped as stop:
            died = stop.status == "error"
            failure = Failure(stop.status, str(stop), [stop.status], final=True, died=died)
            raise self._with_input(failure) from None
        if raised := self._last.raised:
            failure = from_exception(label, raised, self._last.printed)
            if raised.kind.endswith("MemoryError"):
                self._runner.close()
                limit = self._runner.budget.limits.memory_mb
                failure.headline = f"{label} needed more memory than the limit of {limit} MB."
                failure.final = True
            raise failure if failure.status == "unwritten" else self._with_input(failure)
        return self._last


class _PickledCorpus:
    """Unpickles as a plain list of documents."""

    def __init__(self, documents: list[list[str]]) -> None:
        self.documents = [list(document) for document in documents]
        self.data = pickle.dumps(self.documents)

    def __reduce__(self) -> tuple[Any, ...]:
        return pickle.loads, (self.data,)


_recent: deque[_PickledCorpus] = deque(maxlen=8)


def ready_to_send(argument: Any) -> Any:
    """A corpus is pickled once for the class. That takes 45 ms, and to know it again 1 ms."""
    if type(argument) is not list or len(argument) < _MANY_DOCUMENTS:
        return argument
    if set(map(type, argument)) != {list}:
        return argument
    for corpus in _recent:
        if corpus.documents == argument:
            return corpus
    if not all(set(map(type, document)) <= {str} for document in argument):
        return argument  # [[1]] equals [[1.0]], so numbers cannot be looked up like this
    _recent.append(_PickledCorpus(argument))
    return _recent[-1]

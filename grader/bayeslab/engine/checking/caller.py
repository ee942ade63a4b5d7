"""Calling the student's code for one check, and telling what went wrong with the input shown."""

import pickle
from collections import deque
from collections.abc import Callable
from types import FunctionType
from typing import Any

from bayeslab.engine.checking.attempt import Failure, Transcript, from_exception
from bayeslab.engine.checking.difference import show
from bayeslab.engine.checking.runner import Runner
from bayeslab.engine.checking.specification import Example, Specification
from bayeslab.engine.running import wire
from bayeslab.engine.running.protocol import Call, Reply, Stopped, Target, TrustedFunction
from bayeslab.engine.running.runtime import Runtime

_MANY_DOCUMENTS = 200


class Remote:
    """A function, class, object or method of the student's."""

    def __init__(self, caller: "Caller", target: Target, label: str) -> None:
        self._caller, self._target, self._label = caller, target, label

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._caller.call(self._target, self._label, args, kwargs)

    def __getattr__(self, method: str) -> "Remote":
        target = Target(method, self._target.owner)
        return Remote(self._caller, target, f"{self._label}.{method}")

    def __repr__(self) -> str:
        return self._label if self._target.owner is None else f"<{self._label}>"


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
        self._runner = runner
        self._unwritten = unwritten  # graded names, and what to say of each
        self._forbidden = forbidden  # packages
        self._objects = 0  # how many this check has made
        self._calls = 0
        self._last = Reply()

    def value(self, name: str) -> Any:
        self.require_written(name)
        return wire.decode(self._ask(name, Runtime.value, name).value)

    def run_example(self, name: str, example: Example, earlier: list[str]) -> Any:
        """`earlier` are the docstring's lines that have set things up."""
        self.transcript.clear()
        for line in [*earlier, example.source]:
            self.transcript.add(line)
        return wire.decode(self._ask(name, Runtime.example, example.code).value)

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
        )
        self.transcript.add(call, self._objects)
        sent = call._replace(
            args=[self._argument(value) for value in args],
            kwargs={key: self._argument(value) for key, value in kwargs.items()},
        )
        reply = self._ask(label, Runtime.call, sent)
        if self.used is not None:
            self.used.update(reply.used)
        if forbidden := sorted(set(reply.used).intersection(self._forbidden)):
            headline = f"{label} uses {forbidden[0]}, which this part does not allow."
            raise self._with_input(Failure("failed", headline, ["uses", forbidden]))
        if reply.changed and self.forbids_changes:
            headline, facts = f"{label} changed its arguments.", {"afterwards": reply.changed[:600]}
            raise self._with_input(Failure("failed", headline, ["changed"], facts))
        if call.keep_result:
            self._objects += 1
            return Remote(self, Target("", self._objects - 1), label)
        return wire.decode(reply.value)

    def require_written(self, name: str) -> None:
        if state := self._unwritten.get(name):
            raise Failure("unwritten", f"{name} is {state}.", ["unwritten"], final=True)

    def mismatch(self, expected: Any, got: Any, where: str) -> Failure:
        """`got` is what a probe made of the last result, and `where` is how it differs."""
        returned = wire.decode(self._last.value)
        is_obvious = where == f"expected {show(expected)}, got {show(got)}"
        facts = {
            "returned": show(returned) if returned != got else "",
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

    def _argument(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            self._runner.functions[f"<{value.__name__}>"] = value
            return TrustedFunction(f"<{value.__name__}>")
        return value._target if isinstance(value, Remote) else ready_to_send(value)

    def _ask(self, label: str, request: Callable[..., Reply], argument: object) -> Reply:
        self._calls += 1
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

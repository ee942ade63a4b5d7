"""The `student` fixture: a check's only way to reach the submission.

A probe is a graded function's name, or a function `probe(student, *args)` that makes some
calls and returns what is to be compared.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from bayeslab.engine.checking.arguments import ready_to_send
from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.difference import TOLERANCE, difference, show
from bayeslab.engine.checking.failure import Failure, from_exception
from bayeslab.engine.checking.specification import Example, Specification
from bayeslab.engine.checking.transcript import Transcript
from bayeslab.engine.errors import GraderError
from bayeslab.engine.running import wire
from bayeslab.engine.running.protocol import Call, Reply, Stopped, Target, TrustedFunction
from bayeslab.engine.running.runtime import Runtime
from bayeslab.engine.running.session import Session, handler_for

Probe = str | Callable[..., Any]
_AS_THE_SOLUTION: Any = object()


@dataclass
class Setting:
    """All that one run of a check depends on."""

    session: Session
    specification: Specification
    expected: list[Any] | None  # the solution's values, in order. None while they are recorded
    unwritten: dict[str, str] = field(default_factory=dict)  # graded names, and what to say
    forbidden: list[str] = field(default_factory=list)  # packages
    tolerance_is_absolute: bool = False
    stop_at_first_failure: bool = False
    shared: dict[str, Any] = field(default_factory=dict)


class Remote:
    """A function, class, object or method of the student's."""

    def __init__(self, student: "Student", target: Target, label: str) -> None:
        self._student, self._target, self._label = student, target, label

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._student._call(self, args, kwargs)

    def __getattr__(self, method: str) -> "Remote":
        target = Target(method, self._target.owner)
        return Remote(self._student, target, f"{self._label}.{method}")

    def __repr__(self) -> str:
        return self._label if self._target.owner is None else f"<{self._label}>"


class Student:
    """`student.NAME(...)` calls the student's code, and returns plain data or a remote object."""

    def __init__(self, setting: Setting) -> None:
        self.shared = setting.shared  # lasts for the file, for work that several checks need
        self.attempt = Attempt()
        self.recorded: list[Any] = []
        self._setting = setting
        self._expected = iter(setting.expected or [])
        self._transcript = Transcript()  # of the current comparison
        self._objects = 0  # how many this check has made
        self._calls = 0
        self._last = Reply()
        self._used: set[str] | None = None
        self._unchanged = False

    def __getattr__(self, name: str) -> Remote:
        if name.startswith("_"):
            raise AttributeError(name)
        return Remote(self, Target(name), name)

    def value(self, name: str) -> Any:
        """The value of one of the student's variables."""
        self._require_written(name)
        return wire.decode(self._ask(name, Runtime.value, name).value)

    def reference(self, probe: Probe, *args: Any, **kwargs: Any) -> Any:
        """What the solution gives. Never make this call depend on what the student returned."""
        if self._setting.expected is None:
            self.recorded.append(wire.decode(wire.encode(self._probe(probe, args, kwargs))))
            return self.recorded[-1]
        try:
            return next(self._expected)
        except StopIteration:
            raise GraderError("a check asks for more values than it did of the solution") from None

    def agrees(
        self,
        probe: Probe,
        *args: Any,
        expected: Any = _AS_THE_SOLUTION,
        tolerance: float = TOLERANCE,
        absolute: float | None = None,
        **kwargs: Any,
    ) -> Any:
        """Compare with the solution, or with `expected`, and return what the student's code gave.

        The check goes on after a mismatch (with None, if the code raised), so that the smallest
        failing input can be shown and the whole pattern of results can name the mistake.
        """
        self._transcript.clear()
        if absolute is None:
            absolute = tolerance if self._setting.tolerance_is_absolute else 0.0
        if expected is _AS_THE_SOLUTION:
            expected = self.reference(probe, *args, **kwargs)
            if self._setting.expected is None:
                self.attempt.succeed()
                return expected
        try:
            got = self._probe(probe, args, kwargs)
        except Failure as failure:
            self._fail(failure)
            return None
        if where := difference(expected, got, tolerance, absolute):
            self._fail(self._mismatch(expected, got, where))
        else:
            self.attempt.succeed()
        return got

    def examples(self, name: str) -> None:
        """Run the examples in the docstring of a function, a class or a "Class.method"."""
        self._require_written(name.partition(".")[0])
        earlier: list[str] = []  # the lines that set things up
        for example in self._setting.specification.examples(name):
            if example.has_value:
                self.agrees(Student._run_example, name, example, earlier)
            else:
                self._run_example(name, example, earlier)
                earlier += filter(None, [example.source])

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """Within this block, a call that changes its arguments fails the check."""
        self._unchanged = True
        try:
            yield
        finally:
            self._unchanged = False

    @contextmanager
    def watching(self) -> Iterator[set[str]]:
        """Collects the packages whose code runs, and the classes whose objects are fitted."""
        self._used = set()
        try:
            yield self._used
        finally:
            self._used = None

    def note(self, text: str) -> None:
        """Show something beside the verdict, such as an accuracy."""
        self.attempt.notes.append(text)

    def flag(self, text: str) -> None:
        """Ask the instructor to look at this submission."""
        self.attempt.flags.append(text)

    def rank(self, name: str, value: float) -> None:
        """Enter a value on the leaderboard."""
        self.attempt.leaderboard[name] = value

    def misshapen(self, error: Exception) -> Exception:
        """A check that ran well on the solution has tripped over what the student returned."""
        if self._setting.expected is None:
            return error
        returned = wire.decode(self._last.value)
        headline = "The result does not have the type or shape that the task asks for."
        facts = {"got": show(returned), "printed": self._last.printed[:300]}
        return self._with_input(Failure("failed", headline, ["gave", returned], facts))

    def _fail(self, failure: Failure) -> None:
        if failure.final or self._setting.stop_at_first_failure:
            raise failure
        self.attempt.fail(failure)

    def _mismatch(self, expected: Any, got: Any, where: str) -> Failure:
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

    def _with_input(self, failure: Failure) -> Failure:
        first = {"raised at": "", "input": str(self._transcript)}
        failure.facts, failure.input_size = first | failure.facts, self._transcript.input_size()
        failure.calls = tuple(range(self._calls - len(self._transcript), self._calls))
        return failure

    def _probe(self, probe: Probe, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        try:
            if isinstance(probe, str):
                return Remote(self, Target(probe), probe)(*args, **kwargs)
            return probe(self, *args, **kwargs)
        except (Failure, GraderError):
            raise
        except Exception as error:
            raise self.misshapen(error) from None

    def _run_example(self, name: str, example: Example, earlier: list[str]) -> Any:
        self._transcript.clear()
        for line in [*earlier, example.source]:
            self._transcript.add(line)
        return wire.decode(self._ask(name, Runtime.example, example.code).value)

    def _call(self, callee: Remote, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        setting, target, label = self._setting, callee._target, callee._label
        if target.owner is None:
            self._require_written(target.name)
        call = Call(
            target,
            list(args),
            kwargs,
            keep_result=target.owner is None and target.name in setting.specification.classes,
            watch_arguments=self._unchanged,
            watch_code=bool(setting.forbidden) or self._used is not None,
        )
        self._transcript.add(call, self._objects)
        sent = call._replace(
            args=[self._argument(value) for value in args],
            kwargs={key: self._argument(value) for key, value in kwargs.items()},
        )
        reply = self._ask(label, Runtime.call, sent)
        if self._used is not None:
            self._used.update(reply.used)
        if forbidden := sorted(set(reply.used).intersection(setting.forbidden)):
            headline = f"{label} uses {forbidden[0]}, which this part does not allow."
            raise self._with_input(Failure("failed", headline, ["uses", forbidden]))
        if reply.changed and self._unchanged:
            headline, facts = f"{label} changed its arguments.", {"afterwards": reply.changed[:600]}
            raise self._with_input(Failure("failed", headline, ["changed"], facts))
        if call.keep_result:
            self._objects += 1
            return Remote(self, Target("", self._objects - 1), label)
        return wire.decode(reply.value)

    def _argument(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            self._setting.session.handlers[f"<{value.__name__}>"] = handler_for(value)
            return TrustedFunction(f"<{value.__name__}>")
        return value._target if isinstance(value, Remote) else ready_to_send(value)

    def _require_written(self, name: str) -> None:
        if state := self._setting.unwritten.get(name):
            raise Failure("unwritten", f"{name} is {state}.", ["unwritten"], final=True)

    def _ask(self, label: str, request: Callable[..., Reply], argument: object) -> Reply:
        session = self._setting.session
        self._calls += 1
        try:
            self._last = session.ask(label, request, argument)
        except Stopped as stop:
            died = stop.status == "error"
            failure = Failure(stop.status, str(stop), [stop.status], final=True, died=died)
            raise self._with_input(failure) from None
        if raised := self._last.raised:
            failure = from_exception(label, raised, self._last.printed)
            if raised.kind.endswith("MemoryError"):
                session.close()
                limit = session.account.limits.memory_mb
                failure.headline = f"{label} needed more memory than the limit of {limit} MB."
                failure.final = True
            raise failure if failure.status == "unwritten" else self._with_input(failure)
        return self._last

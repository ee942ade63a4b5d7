"""The `student` fixture: a check's one door to the submission.

A probe is a graded function's name, or a function `probe(student, *args)` that makes some
calls and returns what is to be compared.
"""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from types import FunctionType
from typing import Any

from bayeslab.engine.checking.difference import TOLERANCE, difference, show
from bayeslab.engine.checking.failure import Failure, from_exception
from bayeslab.engine.errors import GraderError
from bayeslab.engine.running import wire
from bayeslab.engine.running.program import Program, answer
from bayeslab.engine.running.protocol import Remote, Reply, Stopped, Target, Watch

CALLS_SHOWN = 8
Probe = str | Callable[..., Any]
_REFERENCE: Any = object()


@dataclass
class Attempt:
    """What came of running one check once."""

    failures: list[Failure] = field(default_factory=list)
    behaviour: list[bytes] = field(default_factory=list)  # packed: a wrong result can be large
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    leaderboard: dict[str, float] = field(default_factory=dict)
    stand_ins: list[str] = field(default_factory=list)

    def fail(self, failure: Failure) -> None:
        self.behaviour.append(wire.encode(failure.symptom))
        self.failures.append(replace(failure, symptom=[]))

    def succeed(self) -> None:
        self.behaviour.append(wire.encode(None))

    def symptoms(self) -> list[Any]:
        """For each comparison, None or what went wrong."""
        return [wire.decode(symptom) for symptom in self.behaviour]


class Callee:
    """A function, class, object or method of the student's."""

    def __init__(self, student: "Student", target: Target, label: str) -> None:
        self._student, self._target, self._label = student, target, label

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._student._call(self, args, kwargs)

    def __getattr__(self, method: str) -> "Callee":
        target = Target(method, self._target.owner)
        return Callee(self._student, target, f"{self._label}.{method}")

    def __repr__(self) -> str:
        return self._label if self._target.owner is None else f"<{self._label}>"


class Student:
    """`student.NAME(...)` calls the student's code, and returns plain data or a remote object."""

    def __init__(
        self,
        program: Program,
        answers: list[Any] | None,
        forbids: list[str],
        shared: dict[str, Any],
    ) -> None:
        """Without `answers` the program is the reference, whose answers are being recorded."""
        self.shared = shared  # lasts for the task, for work that several checks need
        self.attempt = Attempt()
        self.recorded: list[Any] = []
        self._program = program
        self._answers = None if answers is None else iter(answers)
        self._forbids = forbids
        self._calls: deque[tuple[Callee, Any, Any, int]] = deque(maxlen=CALLS_SHOWN)
        self._objects = 0  # how many this check has made
        self._last = Reply()
        self._used: set[str] | None = None
        self._unchanged = False

    def __getattr__(self, name: str) -> Callee:
        if name.startswith("_"):
            raise AttributeError(name)
        return Callee(self, Target(name), name)

    def value(self, name: str) -> Any:
        """The value of one of the student's variables."""
        return wire.decode(self._ask(name, Target(name), partial(self._program.value, name)).value)

    def reference(self, probe: Probe, *args: Any, **kwargs: Any) -> Any:
        """What the solution gives. Never make this call depend on what the student returned."""
        if self._answers is None:
            self.recorded.append(wire.decode(wire.encode(self._probe(probe, args, kwargs))))
            return self.recorded[-1]
        if (recorded := next(self._answers, _REFERENCE)) is _REFERENCE:
            raise GraderError("a check asks for more answers than it did of the solution")
        return recorded

    def agrees(
        self,
        probe: Probe,
        *args: Any,
        expected: Any = _REFERENCE,
        tolerance: float = TOLERANCE,
        absolute: float = 0.0,
        **kwargs: Any,
    ) -> Any:
        """Compare with the solution, or with `expected`, and return what the student's code gave.

        The check goes on after a mismatch (with None, if the code raised), so that the smallest
        failing input can be shown and the whole pattern of results can name the mistake.
        """
        self._calls.clear()
        if expected is _REFERENCE:
            expected = self.reference(probe, *args, **kwargs)
            if self._answers is None:
                self.attempt.succeed()
                return expected
        try:
            got = self._probe(probe, args, kwargs)
        except Failure as failure:
            if failure.final:
                raise
            self.attempt.fail(failure)
            return None
        if not (where := difference(expected, got, tolerance, absolute)):
            self.attempt.succeed()
            return got
        returned = wire.decode(self._last.value)
        shown = {"expected": show(expected), "got": show(got)}
        facts = {
            "input": self._transcript(),
            "returned": show(returned) if returned != got else "",
            **shown,
            "differs": where if where != "expected {expected}, got {got}".format(**shown) else "",
            "printed": self._last.printed[:300],
        }
        self.attempt.fail(Failure("failed", "", ["gave", got], facts))
        return got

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

    def _probe(self, probe: Probe, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        try:
            if isinstance(probe, str):
                return getattr(self, probe)(*args, **kwargs)
            return probe(self, *args, **kwargs)
        except (Failure, GraderError):
            raise
        except Exception as error:
            raise self.misshapen(error) from None

    def misshapen(self, error: Exception) -> Exception:
        """A check that ran well on the solution has tripped over what the student returned."""
        if self._answers is None:
            return error
        returned = wire.decode(self._last.value)
        facts = {
            "input": self._transcript(),
            "got": show(returned),
            "printed": self._last.printed[:300],
        }
        headline = "The result does not have the type or shape that the task asks for."
        return Failure("failed", headline, ["gave", returned], facts)

    def _call(self, callee: Callee, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self._calls.append((callee, args, kwargs, self._objects))
        watch = Watch(self._unchanged, bool(self._forbids) or self._used is not None)
        sent = [*map(self._argument, args)], {k: self._argument(v) for k, v in kwargs.items()}
        call = partial(self._program.call, callee._label, callee._target, *sent, watch)
        reply = self._ask(callee._label, callee._target, call)
        if self._used is not None:
            self._used.update(reply.used)
        if forbidden := sorted(set(reply.used).intersection(self._forbids)):
            headline = f"{callee._label} uses {forbidden[0]}, which this part does not allow."
            raise Failure("failed", headline, ["uses", forbidden], {"input": self._transcript()})
        if reply.changed and self._unchanged:
            facts = {"input": self._transcript(), "afterwards": reply.changed[:600]}
            raise Failure("failed", f"{callee._label} changed its arguments.", ["changed"], facts)
        if reply.is_object:
            self._objects += 1
            return Callee(self, Target("", self._objects - 1), callee._label)
        return wire.decode(reply.value)

    def _argument(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            self._program.callbacks[f"<{value.__name__}>"] = partial(answer, value)
            return Remote(f"<{value.__name__}>")
        return value._target if isinstance(value, Callee) else value

    def _ask(self, label: str, target: Target, request: Callable[[], Reply]) -> Reply:
        home = self._program.plan.homes.get(target.name)
        if target.owner is None and (home is None or home.stub):
            state = "not written yet" if home else "not defined in the submission"
            raise Failure("unwritten", f"{label} is {state}.", ["unwritten"], final=True)
        try:
            self._last = request()
        except Stopped as stop:
            facts = {"input": self._transcript()}
            status, died = stop.status, stop.status == "error"
            raise Failure(status, str(stop), [status], facts, final=True, died=died) from None
        if raised := self._last.raised:
            failure = from_exception(label, raised, self._transcript(), self._last.printed)
            if raised.kind.endswith("MemoryError"):
                self._program.close()
                limit = self._program.limits.memory_mb
                failure.headline = f"{label} needed more memory than the limit of {limit} MB."
                failure.final = True
            raise failure
        return self._last

    def _transcript(self) -> str:
        """The calls of the current comparison, as a student could type them."""
        lines, variables = [], dict[int, str]()
        for callee, args, kwargs, objects in self._calls:
            named = (f"{key}={show(value)}" for key, value in kwargs.items())
            arguments = ", ".join([*map(show, args), *named])
            method, owner = callee._target
            if owner is not None:
                lines.append(f"{variables.get(owner, 'model')}.{method}({arguments})")
            elif method[0].isupper():
                variables[objects] = f"model{len(variables) + 1 if variables else ''}"
                lines.append(f"{variables[objects]} = {method}({arguments})")
            else:
                lines.append(f"{method}({arguments})")
        return "\n".join(lines)

"""The `student` fixture: a check's only way to reach the submission.

A probe is a graded function's name, or a function `probe(student, *args)` that makes some
calls and returns what is to be compared.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from bayeslab.engine.checking.attempt import Attempt, Failure
from bayeslab.engine.checking.caller import Caller, Console, Remote
from bayeslab.engine.checking.difference import TOLERANCE, difference
from bayeslab.engine.checking.specification import Example
from bayeslab.engine.errors import GraderError
from bayeslab.engine.running import wire
from bayeslab.engine.running.protocol import Target

Probe = str | Callable[..., Any]
_AS_THE_SOLUTION: Any = object()


class StudentFixture:
    """`student.NAME(...)` calls the student's code, and returns plain data or a remote object."""

    def __init__(
        self,
        caller: Caller,
        expected: list[Any] | None,
        shared: dict[str, Any],
        *,
        stops_at_first_failure: bool,
    ) -> None:
        """`expected` are the solution's values, in order. With None, this is the solution."""
        self.shared = shared  # lasts for the file, for work that several checks need
        self.attempt = Attempt()
        self._caller = caller
        self._is_solution = expected is None
        self._expected = iter(expected or [])
        self._stops_at_first_failure = stops_at_first_failure

    def __getattr__(self, name: str) -> Remote:
        if name.startswith("_"):
            raise AttributeError(name)
        return Remote(self._caller, Target(name), name)

    def value(self, name: str) -> Any:
        """The value of one of the student's variables."""
        return self._caller.value(name)

    def reference(self, probe: Probe, *args: Any, **kwargs: Any) -> Any:
        """What the solution gives. Never make this call depend on what the student returned."""
        if self._is_solution:
            # Beside a student's code this call is not made, so it must advance no generator.
            generators, self._caller.generators = self._caller.generators, []
            try:
                return self._record(probe, args, kwargs)
            finally:
                self._caller.generators = generators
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
        absolute: float = 0.0,
        **kwargs: Any,
    ) -> Any:
        """Compare with the solution, or with `expected`, and return what the student's code gave.

        The check goes on after a mismatch (with None, if the code raised), so that the smallest
        failing input can be shown and the whole pattern of results can name the mistake.
        """
        self._caller.transcript.clear()
        if expected is not _AS_THE_SOLUTION:
            expected = _plain(expected)
        elif self._is_solution:
            self.attempt.succeed()
            return self._record(probe, args, kwargs)
        else:
            expected = self.reference(probe)
        try:
            got = self._probe(probe, args, kwargs)
        except Failure as failure:
            self._fail(failure)
            return None
        if where := difference(expected, got, tolerance, absolute):
            self._fail(self._caller.mismatch(expected, got, where))
        else:
            self.attempt.succeed()
            self.attempt.right_answers |= self._caller.own_answer(got)
        return got

    def examples(self, name: str, *, absolute: float = 0.0) -> None:
        """Run the examples in the docstring of a function, a class or a "Class.method".

        Where the solution prints nothing, a student's own prints do not count.
        """
        self._caller.require_written(name.partition(".")[0])
        earlier: list[str] = []  # the lines that set things up
        for example in self._caller.specification.examples(name):
            if not example.shows_something:
                self._caller.run_example(name, example, earlier)
                earlier += filter(None, [example.source])
                continue
            self._compare_example(name, example, earlier, absolute)

    @contextmanager
    def console(self, typed: Iterable[str] = ()) -> Iterator[Console]:
        """Within this block `input()` reads the `typed` lines, and what is printed is kept."""
        outer, self._caller.console = (
            self._caller.console,
            Console("".join(f"{t}\n" for t in typed)),
        )
        try:
            yield self._caller.console
        finally:
            self._caller.console = outer

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        """Within this block, a call that changes its arguments fails the check."""
        self._caller.forbids_changes = True
        try:
            yield
        finally:
            self._caller.forbids_changes = False

    @contextmanager
    def watching(self) -> Iterator[set[str]]:
        """Collects the packages whose code runs, and the classes whose objects are fitted."""
        self._caller.used = set()
        try:
            yield self._caller.used
        finally:
            self._caller.used = None

    def note(self, text: str) -> None:
        """Show something beside the verdict, such as an accuracy."""
        self.attempt.notes.append(text)

    def flag(self, text: str) -> None:
        """Ask the instructor to look at this submission."""
        self.attempt.flags.append(text)

    def rank(self, name: str, value: float) -> None:
        """Enter a value on the leaderboard."""
        if math.isfinite(value):  # JSON has no way to hold the others
            self.attempt.leaderboard[name] = value

    def misshapen(self, error: Exception) -> Exception:
        """A check that ran well on the solution has tripped over what the student returned."""
        if self._is_solution:
            return error
        return self._caller.misshapen()

    def _fail(self, failure: Failure) -> None:
        if failure.final or self._stops_at_first_failure:
            raise failure
        self.attempt.fail(failure)

    def _probe(self, probe: Probe, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        try:
            if isinstance(probe, str):
                return Remote(self._caller, Target(probe), probe)(*args, **kwargs)
            return probe(self, *args, **kwargs)
        except (Failure, GraderError):
            raise
        except Exception as error:
            raise self.misshapen(error) from None

    def _record(self, probe: Probe, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self.attempt.recorded.append(_plain(self._probe(probe, args, kwargs)))
        return self.attempt.recorded[-1]

    def _compare_example(
        self, name: str, example: Example, earlier: list[str], absolute: float
    ) -> None:
        def run(_: object) -> dict[str, Any]:
            with self.console() as console:
                value = self._caller.run_example(name, example, earlier)
            return {"printed": re.sub(r"(?m)[ \t]+$", "", console.printed), "value": value}

        expected, probe = self.reference(run), run
        if not expected["printed"] or expected["value"] is None:
            part = "printed" if expected["printed"] else "value"
            expected, probe = expected[part], lambda _: run(_)[part]
        if self._is_solution:
            self.attempt.succeed()
        else:
            self.agrees(probe, expected=expected, absolute=absolute)


def _plain(expected: Any) -> Any:
    """A copy to compare with. Any two objects of one class would look alike, so none is taken."""
    objects: list[wire.Opaque] = []
    copy = wire.decode(wire.encode(expected), objects.append)
    if objects:
        advice = "Compare what its methods or attributes give, in a probe, or a smaller result."
        headline = f"The check compares {objects[0]!r}, which cannot be copied whole. {advice}"
        raise Failure("failed", headline, ["not plain"], final=True)
    return copy

"""Running checks on a version of some code, with the solution's values at hand."""

import traceback
from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property, partial
from types import GenericAlias
from typing import Any, NamedTuple, TypeVar

import pytest

from bayeslab.engine.checking.answer_key import AnswerKey
from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.caller import Setting
from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.checking.failure import Failure
from bayeslab.engine.checking.specification import Specification
from bayeslab.engine.checking.student import Student
from bayeslab.engine.errors import GraderError
from bayeslab.engine.hashing import digest
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.code import Code, read_code
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.readings import Reading
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.running.history import Account, History
from bayeslab.engine.running.protocol import Runner
from bayeslab.engine.running.session import Session

T = TypeVar("T")


class Expected(NamedTuple):
    """What the solution does in one check."""

    values: list[Any]
    data_read: list[str]  # the names of corpora


class Memory:
    """What student code did in earlier runs. This one keeps nothing: a class run has a subclass."""

    def open(self, code: Code) -> None:
        """Turn to what is known of this submission."""

    def recall(
        self,
        code: "CodeUnderTest",
        question: object,
        kind: Any,
        work: Callable[[], T],
        still_holds: Callable[[T], bool] = lambda value: True,
    ) -> T:
        """The result of `work`, a `kind`. It must depend only on the code and the question."""
        return work()


class Checker:
    """A kit's checks, and all that they need. One serves any number of submissions."""

    def __init__(
        self, kit: Kit, checks: list[CheckFunction], launch: Callable[[], Runner], key: AnswerKey
    ) -> None:
        self.kit = kit
        self.checks = checks
        self.launch = launch
        self.key = key
        self.starter = cache(partial(Starter.of, kit))
        self.specification = cache(partial(Specification.of, kit))
        self._references: dict[str, CodeUnderTest] = {}

    def checks_of(self, task: str, *, hidden: bool | None = None) -> list[CheckFunction]:
        """The public ones first."""
        return [c for c in self.checks if c.task == task and hidden in (None, c.hidden)]

    def expected(self, check: CheckFunction) -> Expected:
        entry = check.id if self.key.is_complete else check.fingerprint
        return Expected(*self.key.get(entry, partial(self._record, check)))

    def reference(self, part: str) -> "CodeUnderTest":
        """The solution, in processes of its own like any submission."""
        if part not in self._references:
            self._references[part] = self.own_code(part, self.kit.solution(part).encode())
        return self._references[part]

    def own_code(self, part: str, source: bytes) -> "CodeUnderTest":
        """The solution or a variant of it, with no limit on its time as a whole."""
        names = sorted(self.specification(part).graded)
        starter = Starter(names, self.kit.settings.packages, files=self.starter().files)
        code = read_code(Submission(part, {f"{part}.py": source}), starter)
        code.files = {}
        account = Account(self.launch, self.kit.settings.limits)
        return CodeUnderTest(self, account, Reading(code, is_whole=True))

    def finish_submission(self) -> None:
        """The reference has held this student's data, as a stand-in, so it ends with them."""
        self.key.save()
        for reference in self._references.values():
            reference.close()

    def _record(self, check: CheckFunction) -> list[Any]:
        """A check that the solution does not pass can be held against nobody."""
        history = History()
        try:
            student = self.reference(check.part).run(check, None, history)
        except GraderError:
            raise
        except Exception as error:
            trace = "".join(traceback.format_exception(error)[-3:])
            raise GraderError(f"check {check.id} is broken:\n{trace}") from None
        if failures := student.attempt.failures:
            raise GraderError(f"the solution fails check {check.id}:\n{failures[0].message}")
        return [student.recorded, sorted({read.name for read in history.data_reads})]


class CodeUnderTest:
    """One version of a submission. Its public and hidden checks run in separate processes."""

    stop_at_first_failure = False

    def __init__(
        self, checker: Checker, account: Account, reading: Reading, memory: Memory | None = None
    ) -> None:
        self.checker = checker
        self.account = account
        self.reading = reading
        self.memory = memory or Memory()
        self.history = History()
        self.attempts: dict[str, Attempt] = {}  # by the check's id
        self._sessions: dict[bool, Session] = {}
        self._shared: dict[tuple[str, bool], dict[str, Any]] = defaultdict(dict)

    @cached_property
    def fingerprint(self) -> str:
        """Tells this version from the others of the same files."""
        reading = self.reading
        paths = list(reading.code.modules)
        statements = [
            (paths.index(s.path), s.position, s.role, s.is_own, s in reading.needed)
            for s in reading.statements
        ]
        homes = {name: paths.index(path) for name, path in reading.program.homes.items()}
        return digest(*reading.code.sources.values(), statements, homes, reading.unwritten)

    def attempt(self, check: CheckFunction) -> Attempt:
        if check.id not in self.attempts:
            work = partial(self._attempt, check)
            self.attempts[check.id] = self.run_or_recall(check.fingerprint, Attempt, work)
        return self.attempts[check.id]

    def run_or_recall(self, question: str, kind: type[T], work: Callable[[History], T]) -> T:
        """`work` runs the code, and writes what else that does into the history that it gets."""
        # Of all that went before, only the hangs matter: they shorten the time limits.
        hung, returned = self.history.hung, self.history.returned
        hangs = History(
            stopped=dict(self.account.history.stopped),
            hung=dict(sorted(hung.items())),
            returned={name: returned[name] for name in sorted(hung) if name in returned},
        )
        pair = GenericAlias(tuple, (kind, History))
        key = question, repr(hangs)
        value, history = self.memory.recall(self, key, pair, lambda: (work(hangs), hangs))
        self.history.add(history)
        self.account.history.add(history)
        return value

    def _attempt(self, check: CheckFunction, history: History) -> Attempt:
        expected = self.checker.expected(check).values
        attempt = self.run(check, expected, history).attempt
        if any(failure.died for failure in attempt.failures):  # the machine may be to blame
            attempt = self.run(check, expected, history).attempt
        return attempt

    def first_failed(self, checks: list[CheckFunction]) -> CheckFunction | None:
        return next((check for check in checks if self.attempt(check).failures), None)

    def session(self, *, hidden: bool) -> Session:
        if hidden not in self._sessions:
            self._sessions[hidden] = self.new_session(hidden=hidden)
        return self._sessions[hidden]

    def new_session(self, *, hidden: bool) -> Session:
        return Session(self.reading.program, self.account)

    def unwritten(self) -> dict[str, str]:
        """The graded names that there is no code for, each with the words for that."""
        return self.reading.unwritten

    def forbidden(self, part: str) -> list[str]:
        return self.checker.kit.parts[part].forbids

    def replace(self, reading: Reading) -> None:
        """Go on with another version in the same processes, which is quicker than new ones."""
        self.reading, self.attempts, self.history = reading, {}, History()
        self._shared.clear()
        for session in self._sessions.values():
            session.replace(reading.program)

    def run(self, check: CheckFunction, expected: list[Any] | None, history: History) -> Student:
        """Without `expected`, this code is the solution, and its values are recorded."""
        kit, session = self.checker.kit, self.session(hidden=check.hidden)
        setting = Setting(
            session=session,
            specification=self.checker.specification(check.part),
            expected=expected,
            unwritten=self.unwritten(),
            forbidden=self.forbidden(check.part),
            tolerance_is_absolute=kit.settings.tolerance_is_absolute,
            stop_at_first_failure=self.stop_at_first_failure,
            shared=self._shared[check.task, check.hidden],
        )
        student = Student(setting)
        session.begin_check(history, slow=check.slow)
        try:
            check.run(student)
        except Failure as failure:
            student.attempt.fail(failure)
        except (AssertionError, pytest.fail.Exception, pytest.skip.Exception) as error:
            reason = str(error).partition("\nassert ")[0][:1500]
            student.attempt.fail(Failure("failed", reason, ["assertion", reason.split()[:5]]))
        except GraderError:
            raise
        except Exception as error:
            if not isinstance(cause := student.misshapen(error), Failure):
                raise
            student.attempt.fail(cause)
        return student

    def close(self) -> None:
        for session in self._sessions.values():
            session.close()
        self._shared.clear()

"""One version of some code, as it was handed in or repaired, and its attempts at the checks."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.caller import Caller
from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.fixture import StudentFixture
from bayeslab.engine.checking.runner import Budget, Host, Log, Runner, Trial
from bayeslab.engine.checking.suite import Suite
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.reader import read_submission
from bayeslab.engine.reading.reading import Reading
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.running import wire
from bayeslab.engine.running.local import ThisProcess
from bayeslab.engine.running.proxies import StandIns

_SMALL_BYTES = 2000  # of a check's input


@dataclass(eq=False)
class Version:
    suite: Suite
    reading: Reading  # with the edits that mended slips
    host: Host
    budget: Budget
    log: Log = field(default_factory=Log)
    stand_ins: StandIns = ()
    solution: "Version | None" = None  # answers for the stand-ins
    trial: Trial | None = None  # if it is there only to try edits quickly

    def __post_init__(self) -> None:
        self.attempts: dict[str, Attempt] = {}  # by the check's id
        self._runners: dict[bool, Runner] = {}  # hidden input gets a process of its own
        # These two go by a check file, which is a task and whether it is the hidden one.
        self._shared: dict[tuple[str, bool], dict[str, Any]] = defaultdict(dict)
        self._tried_afresh: set[tuple[str, bool]] = set()
        self._keeps_state = False

    @classmethod
    def of_kit_code(cls, suite: Suite, source: bytes, host: Host) -> "Version":
        """The solution or a variant of it, with no limit on its time as a whole."""
        names, packages = suite.kit.names_in(suite.part), suite.kit.settings.packages
        submission = Submission(suite.part, {f"{suite.part}.py": source})
        reading = read_submission(submission, Starter(names, packages, files=suite.starter.files))
        if isinstance(host, ThisProcess):
            host = ThisProcess()  # without the student's kernel and debugger
        whole = replace(reading, files={}, extent="whole")
        return cls(suite, whole, host, Budget(suite.kit.settings.limits))

    def with_reading(self, reading: Reading) -> "Version":
        return replace(self, reading=reading, log=self.log.for_another_version())

    def attempt(self, check: Check) -> Attempt:
        """Each check is attempted once, and later calls get the same Attempt."""
        if check.id not in self.attempts:
            attempt = self.run(check)
            if any(failure.died for failure in attempt.failures):  # the machine may be to blame
                attempt = self.run(check)
            elif self._may_have_met_leftovers(check, attempt):
                attempt = self._try_afresh(check, attempt)
            self.attempts[check.id] = attempt
        return self.attempts[check.id]

    @property
    def failed_checks(self) -> set[str]:
        """The ids of the checks that it has failed so far."""
        return {check_id for check_id, attempt in self.attempts.items() if attempt.failures}

    def first_failed(self, checks: list[Check]) -> Check | None:
        return next((check for check in checks if self.attempt(check).failures), None)

    def failed_first(self, task: str) -> list[Check]:
        """The task's checks, in the order that is quickest to reject a repair which is none."""

        def rank(check: Check) -> tuple[bool, ...]:
            failures = self.attempt(check).failures
            is_written = all(failure.status != "unwritten" for failure in failures[:1])
            is_large = any(failure.input_size > _SMALL_BYTES for failure in failures[:1])
            return check.slow, not failures, is_written, is_large

        return sorted(self.suite.checks_of(task), key=rank)

    def run(self, check: Check, *, is_solution: bool = False) -> Attempt:
        """The solution is compared with nothing: what it gives is recorded in its Attempt."""
        runner = self.runner(hidden=check.hidden)
        if self._keeps_state:
            runner.close()
        runner.begin_check(slow=check.slow)
        # Looking for forbidden packages takes Python's one tracer, which a trial needs.
        forbidden = [] if self.trial else self.suite.kit.parts[check.part].forbids
        caller = Caller(runner, self.suite.specification, self.unwritten, forbidden)
        student = StudentFixture(
            caller,
            expected=None if is_solution else wire.decode(check.expected),
            shared=self._shared[check.task, check.hidden],
            stops_at_first_failure=self.trial is not None,
        )
        attempt = check.run(student)
        if not attempt.failures:  # a check may also `assert`, without `agrees`
            attempt.right_answers |= caller.own_answer()
        if runner.answers_by_twins:  # an accuracy would be the solution's
            attempt.notes, attempt.leaderboard = [], {}
        attempt.stand_ins = sorted(runner.stand_ins_called)
        return attempt

    def runner(self, *, hidden: bool) -> Runner:
        if hidden not in self._runners:
            solution = self.solution.runner(hidden=hidden) if self.solution else None
            self._runners[hidden] = Runner(
                self.reading.program,
                self.host,
                self.budget,
                self.log,
                self.stand_ins,
                solution,
                self.trial,
            )
        return self._runners[hidden]

    @property
    def unwritten(self) -> dict[str, str]:
        """The graded names that there is no code for, each with the words for that."""
        replaced = {stand_in.name for stand_in in self.stand_ins}
        return {name: why for name, why in self.reading.unwritten.items() if name not in replaced}

    def switch_to(self, reading: Reading, log: Log) -> None:
        """In a trial: go on with the next edit in the same processes."""
        self.reading, self.log, self.attempts = reading, log, {}
        self._shared.clear()
        for runner in self._runners.values():
            runner.switch_to(reading.program, log)

    def close(self) -> None:
        for runner in self._runners.values():
            runner.close()
        self._shared.clear()

    def _may_have_met_leftovers(self, check: Check, attempt: Attempt) -> bool:
        """With `def create_vocab(examples, vocab={})`, one check's words spoil every later check.

        To find such code, the first check of each file that fails after others have run is tried
        again in a new process. That is not worth a training run or the student's experiments.
        """
        is_used = self.runner(hidden=check.hidden).checks_served > 1
        is_wrong = any(failure.status != "unwritten" for failure in attempt.failures)
        if not (is_used and is_wrong) or (check.task, check.hidden) in self._tried_afresh:
            return False
        in_kernel = isinstance(self.host, ThisProcess) and self.host.kernel  # there is no new one
        return not (self.trial or in_kernel or check.slow or self.reading.runs_experiments)

    def _try_afresh(self, check: Check, first: Attempt) -> Attempt:
        """If it now goes another way, the code keeps state, and each check gets a new process."""
        self._tried_afresh.add((check.task, check.hidden))
        self.runner(hidden=check.hidden).close()
        if isinstance(self.host, ThisProcess):
            self.host.console.fall_silent()  # the student has seen its prints and breakpoints
        second = self.run(check)
        self._keeps_state = not second.goes_like(first.symptoms())
        return second if self._keeps_state else first

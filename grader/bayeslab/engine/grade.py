"""Marking one submission: every task's checks, stand-ins for failed helpers, and the result."""

from contextlib import suppress
from typing import Any

from bayeslab.engine.checking.examiner import Examiner
from bayeslab.engine.checking.failure import Failure
from bayeslab.engine.checking.student import Attempt, Student
from bayeslab.engine.checking.suite import CheckFunction
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.reading.plan import MAX_NOTES, Plan
from bayeslab.engine.result import Check, Mistake, Result, Task, WrittenAnswer
from bayeslab.engine.running.program import History, Program, StandIn
from bayeslab.engine.running.protocol import Form
from bayeslab.engine.text import printable

MAX_ANSWER_CHARACTERS = 20_000
MAX_CODE_CHARACTERS = 200_000
_HIDDEN_VERDICTS = {
    "failed": "This hidden check is not met.",
    "error": "Your code raised an exception or broke a limit on a hidden input.",
    "timeout": "Your code did not finish in time on a hidden input.",
    "unwritten": "The code for this is not written yet.",
}

StandIns = tuple[tuple[str, Form], ...]  # the helpers that are replaced, and what each returns


def mark(examiner: Examiner, name: str, plan: Plan, tasks: list[str] | None = None) -> Result:
    """Mark some tasks, by default all of them."""
    marking = _Marking(examiner, name, plan)
    try:
        for task in examiner.kit.tasks if tasks is None else tasks:
            marking.add(task)
    finally:
        for program in marking.programs.values():
            program.close()
        examiner.close()  # a stand-in has held this student's data
    return marking.finish()


class _Marking:
    def __init__(self, examiner: Examiner, name: str, plan: Plan) -> None:
        self.examiner = examiner
        self.kit = examiner.kit
        self.plan = plan
        self.history = History()
        self.programs: dict[tuple[bool, StandIns], Program] = {}
        self.failed: set[str] = set()
        self.explains: dict[str, str] = {}  # task -> a mistake that is known to cost it points
        self.result = Result(submission=name, score=0, max_score=0)

    def add(self, task_id: str) -> None:
        settings = self.kit.tasks[task_id]
        if settings.rubric:
            self._collect_answer(task_id)
            return
        broken = self._broken_helpers(task_id)
        task = Task(
            id=task_id,
            part=self.kit.part_of(task_id),
            title=settings.title,
            score=0,
            max_score=0,
            checks=[],
            waits_for=broken if self.examiner.key.released else [],
        )
        # Only functions can be replaced, and never the ones that this task is about.
        names = [name for helper in broken for name in self.kit.tasks[helper].names]
        stand_ins = tuple(n for n in names if n[0].islower() and n not in settings.names)
        for hidden in (False, True):
            self._add_checks(task, hidden, () if task.waits_for else stand_ins)
        task.score = sum(check.score for check in task.checks)
        task.max_score = sum(check.max_score for check in task.checks)
        if any(check.status != "passed" for check in task.checks):
            self.failed.add(task_id)
        self.result.tasks.append(task)

    def _broken_helpers(self, task_id: str) -> list[str]:
        """The part's earlier tasks that failed, if the solution or this student builds on them."""
        tasks = self.kit.parts[self.kit.part_of(task_id)].tasks
        declared, names = tasks[task_id].builds_on, tasks[task_id].names
        used = self.plan.functions_behind(names) - set(names) if self.failed else set()
        called = [task for task in tasks if used.intersection(tasks[task].names)]
        return [task for task in dict.fromkeys(declared + called) if task in self.failed]

    def _add_checks(self, task: Task, hidden: bool, stand_ins: tuple[str, ...]) -> None:
        functions = self.examiner.checks[task.id, hidden]
        ways = self._ways(stand_ins)
        shared: dict[StandIns, dict[str, Any]] = {way: {} for way in ways}
        first: list[Attempt] = []
        checks: list[Check] = []
        for function in functions:
            attempts = (self._attempt(function, way, shared[way]) for way in ways)
            try:
                first.append(best := next(attempts))
                if best.failures:
                    best = next((other for other in attempts if not other.failures), best)
            except GraderError as error:
                self.result.fault = self.result.fault or str(error)
                best = Attempt([Failure("error", "The grader broke in this check.", [])])
            checks.append(self._verdict(function, best))
        wrong = [check for check in checks if check.is_wrong]
        if wrong and not task.waits_for and not self.result.fault:
            # Hidden inputs are a last resort, so that students see the same name at home.
            earlier = [check for check in task.checks if check.status != "passed"]
            mistake = earlier[0].mistake if earlier else self._recognise(task.id, hidden, first)
            for check in wrong:
                check.mistake = mistake
        task.checks += checks

    def _ways(self, helpers: tuple[str, ...]) -> list[StandIns]:
        """How to run a check, until it passes: so one run is enough if the task's code is right.

        The kind of value that a student's helper returns may be relied on, or may be its bug.
        """
        history = self.history
        fitted = tuple((name, history.returned.get(name, "")) for name in helpers)
        plain: StandIns = tuple((name, "") for name in helpers)
        hanging = (history.hung - history.returned.keys()).intersection(helpers)
        return list(dict.fromkeys([fitted, plain] if hanging else [fitted, plain, ()]))

    def _recognise(self, task: str, hidden: bool, attempts: list[Attempt]) -> str | None:
        match: tuple[Mistake, list[str]] | None = None
        # A catalogue that no longer fits the solution costs a hint. `verify` reports it.
        with suppress(GraderError, UsageError):
            if task not in self.explains:
                match = self.examiner.recognise(task, hidden, attempts)
        if match:
            self.result.mistakes.append(match[0])
            self.explains |= dict.fromkeys(match[1], match[0].id)
        return self.explains.get(task)

    def _attempt(
        self, function: CheckFunction, stand_ins: StandIns, shared: dict[str, Any]
    ) -> Attempt:
        program = self._program(function.task, function.hidden, stand_ins)
        return self.examiner.attempt(function, program, shared)

    def _program(self, task: str, hidden: bool, stand_ins: StandIns) -> Program:
        """A process that has held hidden input never meets a public check, nor runs beside one."""
        key = hidden, stand_ins
        for other, program in self.programs.items():
            if other != key:
                program.pause()
        if key not in self.programs:
            functions = {
                name: StandIn(self.examiner.stand_in(task, name, hidden), form)
                for name, form in stand_ins
            }
            launch, limits = self.examiner.launch, self.kit.settings.limits
            self.programs[key] = Program(self.plan, launch, limits, self.history, functions)
        return self.programs[key]

    def _verdict(self, function: CheckFunction, attempt: Attempt) -> Check:
        failure = min(attempt.failures, key=lambda failure: failure.size, default=None)
        check = Check(
            id=function.id,
            title=function.title,
            hidden=function.hidden,
            status=failure.status if failure else "passed",
            score=0 if failure else function.points,
            max_score=function.points,
            stand_ins=attempt.stand_ins,
        )
        text = "\n".join([*([failure.message] if failure else []), *map(printable, attempt.notes)])
        if function.hidden:
            check.detail = text
            if failure:
                hint = "" if failure.status == "unwritten" else function.hint
                check.message = f"{_HIDDEN_VERDICTS[failure.status]} {hint}".strip()
        else:
            check.message = text
            if failure:
                check.file, check.line = self._place(function.task, failure)
        self.result.flags += map(printable, attempt.flags)
        self.result.leaderboard |= attempt.leaderboard
        return check

    def _place(self, task: str, failure: Failure) -> tuple[str | None, int | None]:
        if failure.place and failure.place[0] in self.plan.siblings:
            return failure.place
        home = self.plan.homes.get(self.kit.tasks[task].names[0])
        return (home.module, home.line) if home else (None, None)

    def _collect_answer(self, task: str) -> None:
        settings = self.kit.tasks[task]
        program = self._program(task, False, ())
        program.begin(slow=False)
        text = ""
        with suppress(Failure):
            text = str(Student(program, [], [], {}).value(settings.names[0]) or "").strip()
        text = printable(text[:MAX_ANSWER_CHARACTERS])
        answer = WrittenAnswer(id=task, title=settings.title, text=text, max_score=settings.points)
        self.result.answers.append(answer)

    def finish(self) -> Result:
        result = self.result
        result.max_score = sum(task.max_score for task in result.tasks)
        result.score = None if result.fault else sum(task.score for task in result.tasks)
        skipped = [
            printable(f"{self.plan.steps[number].where} was skipped: {reason}")
            for number, reason in sorted(self.history.skipped.items())[:MAX_NOTES]
        ]
        result.notes = [*map(printable, self.plan.notes), *skipped]
        result.flags[:0] = [*map(printable, self.plan.flags), *(skipped if self.failed else [])]
        room = MAX_CODE_CHARACTERS
        for origin, source in self.plan.sources.items():
            if room > 0:
                result.code[origin] = printable(source[:room]) + "\n[cut]" * (len(source) > room)
            room -= len(source)
        replaced = {name for t in result.tasks for check in t.checks for name in check.stand_ins}
        if replaced:
            result.notes.append(
                f"The reference stood in for your {', '.join(sorted(replaced))} in the tasks "
                "that build on it, so that one bug costs points only once."
            )
        return result

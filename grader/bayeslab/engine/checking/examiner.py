"""Running one check on one program, with the solution's answers at hand."""

import ast
import hashlib
import traceback
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import cached_property, partial
from typing import Any

import msgspec
import pytest

from bayeslab.engine.checking.answer_key import AnswerKey
from bayeslab.engine.checking.difference import difference
from bayeslab.engine.checking.failure import Failure
from bayeslab.engine.checking.student import Attempt, Student
from bayeslab.engine.checking.suite import CheckFunction
from bayeslab.engine.errors import GraderError
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.plan import make_plan
from bayeslab.engine.result import Mistake
from bayeslab.engine.running import wire
from bayeslab.engine.running.fitting import fitted_to
from bayeslab.engine.running.program import Answerer, History, Program, answer
from bayeslab.engine.running.protocol import Runner, Target
from bayeslab.fairness.catalogue import Edit, apply, read_catalogue

MAX_REMEMBERED_BYTES = 40 * 2**20


class Examiner:
    def __init__(self, kit: Kit, checks: list[CheckFunction], launch: Callable[[], Runner]) -> None:
        self.kit = kit
        self.launch = launch
        self.key = AnswerKey(kit)
        self.references: dict[str, Program] = {}
        self.stood_in: dict[tuple[str, bytes], bytes] = {}
        self.stood_in_bytes = 0
        self.checks: dict[tuple[str, bool], list[CheckFunction]] = defaultdict(list)
        for check in checks:
            self.checks[check.task, check.hidden].append(check)

    def attempt(self, check: CheckFunction, program: Program, shared: dict[str, Any]) -> Attempt:
        answers = self.answers(check)
        attempt = self._run(check, program, answers, shared).attempt
        if any(failure.died for failure in attempt.failures):
            attempt = self._run(check, program, answers, shared).attempt
        return attempt

    def answers(self, check: CheckFunction) -> list[Any]:
        answers: list[Any] = self.key.get(check.id, partial(self._record, check))
        return answers

    def reference(self, task: str) -> Program:
        """The solution, in a process of its own like any submission."""
        part = self.kit.part_of(task)
        if part not in self.references:
            self.references[part] = self._program(part, "solution", Edit())
        return self.references[part]

    def stand_in(self, task: str, name: str, hidden: bool) -> Answerer:
        """The reference's function. A class asks it the same things, so answers are kept.

        Not a hidden check's, though: a public one could time what is kept, and so read a message.
        """

        def call(*args: Any, **kwargs: Any) -> Any:
            if parameters := self._parameters.get(name):
                args, kwargs = fitted_to(parameters, args, kwargs)
            reply = self.reference(task).call(name, Target(name), args, kwargs)
            if reply.raised:
                raise ValueError(
                    f"the reference's {name} refuses these arguments ({reply.raised.kind})"
                )
            return wire.decode(reply.value)

        def remembered(arguments: bytes) -> bytes:
            key = name, hashlib.sha256(arguments).digest()
            if key not in self.stood_in:
                if self.stood_in_bytes > MAX_REMEMBERED_BYTES:
                    self.stood_in, self.stood_in_bytes = {}, 0
                self.stood_in[key] = answer(call, arguments)
                self.stood_in_bytes += len(self.stood_in[key]) + 300
            return self.stood_in[key]

        return partial(answer, call) if hidden else remembered

    def recognise(
        self, task: str, hidden: bool, attempts: list[Attempt]
    ) -> tuple[Mistake, list[str]] | None:
        """The one known mistake that behaves just so on every input, and the tasks it costs."""
        matches = {
            mistake["id"]: (Mistake(**mistake), tasks)
            for mistake, tasks, known in self.signatures(task, hidden)
            if not any(difference(k, a.symptoms()) for k, a in zip(known, attempts, strict=True))
        }
        return matches.popitem()[1] if len(matches) == 1 else None

    def signatures(self, task: str, hidden: bool) -> list[Any]:
        entry = f"{task} {'hidden' if hidden else 'public'} mistakes"
        signatures: list[Any] = self.key.get(entry, partial(self._try_mistakes, task, hidden))
        return signatures

    def close(self) -> None:
        self.key.save()
        while self.references:
            self.references.popitem()[1].close()

    @cached_property
    def _parameters(self) -> dict[str, ast.arguments]:
        nodes = (
            node for part in self.kit.parts for node in ast.parse(self.kit.solution(part)).body
        )
        return {node.name: node.args for node in nodes if isinstance(node, ast.FunctionDef)}

    def _program(self, part: str, name: str, edit: Edit) -> Program:
        settings = self.kit.settings
        plan = make_plan(apply(self.kit, part, name, edit), self.kit.names, settings.packages)
        plan.files = {}
        return Program(plan, self.launch, settings.limits, History())

    def _record(self, check: CheckFunction) -> list[Any]:
        """A check that the solution does not pass can be held against nobody."""
        try:
            student = self._run(check, self.reference(check.task), None, {})
        except Exception as error:
            trace = "".join(traceback.format_exception(error)[-3:])
            raise GraderError(f"check {check.id} is broken:\n{trace}") from None
        if failures := student.attempt.failures:
            raise GraderError(f"the solution fails check {check.id}:\n{failures[0].message}")
        return student.recorded

    def _try_mistakes(self, task: str, hidden: bool) -> list[Any]:
        part, signatures = self.kit.part_of(task), []
        for wrong in read_catalogue(self.kit, part).wrong:
            for edit in [wrong, *wrong.also] if wrong.tasks[0] == task else []:
                shared: dict[str, Any] = {}
                with closing(self._program(part, wrong.id, edit)) as program:
                    attempts = [self.attempt(c, program, shared) for c in self.checks[task, hidden]]
                if any(attempt.failures for attempt in attempts):
                    behaviour = [attempt.symptoms() for attempt in attempts]
                    signatures.append([msgspec.to_builtins(wrong.mistake), wrong.tasks, behaviour])
        return signatures

    def _run(
        self, check: CheckFunction, program: Program, answers: Any, shared: dict[str, Any]
    ) -> Student:
        forbids = self.kit.parts[self.kit.part_of(check.task)].forbids
        student = Student(program, answers, forbids, shared)
        attempt = student.attempt
        program.begin(slow=check.slow)
        if program.stand_ins:
            self.reference(check.task).begin(slow=True)
        try:
            try:
                check.run(student)
            except (Failure, GraderError, AssertionError):
                raise
            except Exception as error:
                raise student.misshapen(error) from None
        except Failure as failure:
            attempt.fail(failure)
        except (AssertionError, pytest.fail.Exception, pytest.skip.Exception) as error:
            reason = str(error).partition("\nassert ")[0][:1500]
            attempt.fail(Failure("failed", reason, ["assertion", reason.split()[:5]]))
        attempt.stand_ins = sorted(program.called_back & program.stand_ins.keys())
        return student

"""What `verify` must grade to prove a part, and what it must then find."""

import ast
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from bayeslab.authoring.bundle import matching
from bayeslab.authoring.python_names import parse
from bayeslab.authoring.reach import Statement, reached, statements
from bayeslab.corpora import OWN_CORPUS
from bayeslab.engine.checking.fingerprints import of_environment
from bayeslab.engine.errors import UsageError
from bayeslab.engine.hashing import digest
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.fairness.catalogue import Edit, Right, Wrong, apply


class Trial(NamedTuple):
    """One grading of the solution, a starter or a variant."""

    kind: Literal["solution", "starter", "wrong", "right"]
    submission: Submission
    tasks: list[str]
    problems_in: Callable[[Result], Iterator[str]]
    key: str  # a hash of all that can change the outcome
    tasks_after_crashes: list[str] = []  # to grade instead, if no check gets a value back


class TaskChecks(NamedTuple):
    key: str  # a hash of the task's settings and checks, and the solution's code that they reach
    names: set[str]  # all that the checks mention
    are_weakened: bool  # by `off` or by an own corpus, so that a mistake may get through


class Planner:
    """Makes the trials of a kit that has one part on."""

    def __init__(self, kit: Kit) -> None:
        self.kit = kit
        (self.part,) = kit.parts
        self._solution = statements(parse(kit.root, f"solution/{self.part}.py"))
        self._environment = of_environment(kit), list(kit.off_tasks), Path(__file__).read_bytes()
        files = matching(kit.checks, ["**/*.py"])
        self._check_files = {name: data for name, data in files.items() if "/test_" in name}
        self._probes = self._statements_of([name for name in files if "/test_" not in name])
        self._checks = {task: self._checks_of(task) for task in kit.tasks}

    def solution(self) -> list[Trial]:
        """One for each task, since a check that the solution fails stops the whole grading."""
        submission = apply(self.kit, self.part, f"{self.part}.py", Edit())
        return [
            Trial("solution", submission, [task], _not_full_marks, checks.key)
            for task, checks in self._checks.items()
        ]

    def starter(self, name: str, text: str) -> Trial:
        key = digest(text, [checks.key for checks in self._checks.values()])
        submission = Submission(name, {name: text.encode()})
        return Trial("starter", submission, list(self._checks), _not_zero, key)

    def right(self, right: Right) -> Trial:
        submission = apply(self.kit, self.part, right.id, right)
        program = _program(submission)
        tasks = self._tasks_reaching_the_edit(program) or list(self._checks)
        key = digest([self._key(task, program) for task in tasks])
        return Trial("right", submission, tasks, _not_full_marks, key)

    def wrong(self, name: str, edit: Edit, wrong: Wrong, catalogue: list[Wrong]) -> Trial:
        """`edit` is the mistake `wrong` itself, or one of its `also` forms."""
        submission = apply(self.kit, self.part, name, edit)
        program, first = _program(submission), wrong.tasks[0]
        reaching = self._tasks_reaching_the_edit(program)

        def first_and(others: list[str]) -> list[str]:
            """With their helpers, for which the grader must know whether to stand in."""
            tasks = self.kit.with_helpers({first, *others})
            return [task for task in tasks if task == first or task in reaching]

        # An `also` form is there only to be named.
        undeclared = [task for task in reaching if task not in wrong.tasks and edit is wrong]
        # The grader charges a named mistake in one task only. The first mistake of a task shows
        # that for the others, unless they edit more than the task's code or do nothing but crash.
        rivals = [other for other in catalogue if other.tasks[0] == first]
        is_followed = wrong is rivals[0] or self._edits_other_code(program, first)
        most = first_and(undeclared)
        tasks = most if is_followed else first_and([])
        unworded = [replace(rival, title="", lesson="", reread="") for rival in rivals]
        key = digest(name, unworded, tasks, [self._key(task, program) for task in most])
        problems_in = partial(_wrongly_charged, wrong, self._checks[first].are_weakened)
        return Trial("wrong", submission, tasks, problems_in, key, tasks_after_crashes=most)

    def _tasks_reaching_the_edit(self, program: list[Statement]) -> list[str]:
        return [
            task
            for task, checks in self._checks.items()
            if reached(program, checks.names) != reached(self._solution, checks.names)
        ]

    def _edits_other_code(self, program: list[Statement], task: str) -> bool:
        others = {name for statement in self._solution for name in statement.defines}
        others -= set(self.kit.tasks[task].names)
        edited = (statement for statement in program if statement not in self._solution)
        return any(not statement.defines or statement.defines & others for statement in edited)

    def _key(self, task: str, program: list[Statement]) -> str:
        checks = self._checks[task]
        return digest(checks.key, [statement.text for statement in reached(program, checks.names)])

    def _checks_of(self, task: str) -> TaskChecks:
        kit, files = self.kit, self._check_files
        own = [f"{side}/{self.part}/test_{task}.py" for side in ("public", "hidden")]
        text = b"".join(files.get(name, b"") for name in own)
        # One check file can import from another.
        used = [n for n in files if n in own or f"{Path(n).stem} import".encode() in text]
        names = set().union(*(statement.mentions for statement in self._statements_of(used)))
        names = names.union(*(statement.mentions for statement in reached(self._probes, names)))
        names.update(kit.tasks[task].names)
        settings = replace(kit.tasks[task], title="", rubric=kit.tasks[task].rubric and "written")
        off = [name for name in kit.settings.off if name.startswith(f"{task}.")]
        code = [statement.text for statement in reached(self._solution, names)]
        key = digest(*self._environment, task, settings, off, code, *(files[name] for name in used))
        reads_own_corpus = b"corpora" in text and (kit.root / "datasets" / OWN_CORPUS).exists()
        return TaskChecks(key, names, are_weakened=bool(off) or reads_own_corpus)

    def _statements_of(self, check_files: list[str]) -> list[Statement]:
        found = []
        for name in check_files:
            # If the part uses a file that does not parse, grading the solution will say so.
            with suppress(UsageError):
                found += statements(parse(self.kit.checks, name))
        return found


def _program(submission: Submission) -> list[Statement]:
    (source,) = submission.files.values()
    try:
        return statements(ast.parse(source))
    except SyntaxError:  # which may be the very mistake
        return [Statement(repr(source), set(), set())]


def _not_full_marks(result: Result) -> Iterator[str]:
    for task in result.tasks:
        if check := next((check for check in task.checks if check.status != "passed"), None):
            yield f"fails {check.id}:\n{check.detail or check.message}"
    yield from (f"{answer.id} has no answer" for answer in result.answers if not answer.text)


def _not_zero(result: Result) -> Iterator[str]:
    return (f"earns points in {task.id}" for task in result.tasks if task.score)


def _wrongly_charged(wrong: Wrong, may_get_through: bool, result: Result) -> Iterator[str]:
    first = next(task for task in result.tasks if task.id == wrong.tasks[0])
    named = [mistake.id for mistake in result.mistakes]
    if all(check.status == "passed" for check in first.checks):
        if may_get_through:
            return
        yield f"loses no points in {first.id}"
    elif named and named != [wrong.id]:
        yield f"is named {', '.join(named)}"
    elif not named and not may_get_through:
        yield "is named nothing: another mistake behaves the same"
    for task in result.tasks:
        if task.score < task.max_score and task.id not in wrong.tasks:
            yield f"also loses points in {task.id}"

"""What `verify` must grade to prove a part, and what it must then find.

Each trial has a key, made of all that can change its outcome. Trials with one key are one trial,
within a run and from one run to the next.
"""

import ast
import hashlib
import os
import sys
import sysconfig
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from bayeslab.authoring.bundle import Files, matching
from bayeslab.authoring.python_names import parse
from bayeslab.authoring.reach import Statement, reached, statements
from bayeslab.corpora import OWN_CORPUS
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import PACKAGE, Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.engine.settings import Course
from bayeslab.fairness.catalogue import Edit, Wrong, apply

Kind = Literal["solution", "starter", "wrong", "right"]


class Trial(NamedTuple):
    key: str
    submission: Submission
    tasks: list[str]
    objections: Callable[[Result], Iterator[str]]
    after_crashes: list[str] = []  # the tasks to grade instead, if no check got a value back


class TaskFacts(NamedTuple):
    digest: str  # of its settings, its checks, and the solution's code that they reach
    names: set[str]  # all that its checks mention
    is_blunted: bool  # by `off` or by an own corpus, so that a mistake may now get through


class Planner(NamedTuple):
    """Makes the trials of a kit that has one part on."""

    kit: Kit
    part: str
    solution: list[Statement]
    facts: dict[str, TaskFacts]

    @classmethod
    def of(cls, kit: Kit) -> "Planner":
        (part,) = kit.parts
        solution = statements(parse(kit.root, f"solution/{part}.py"))
        shared = matching(kit.checks, ["**/*"])
        own = {name: shared.pop(name) for name in list(shared) if "/test_" in name}
        helpers = [s for name in shared if name.endswith(".py") for s in _in_checks(kit, name)]
        common = digest(surroundings(kit), shared)
        facts = {task: _facts(kit, task, common, own, helpers, solution) for task in kit.tasks}
        return cls(kit, part, solution, facts)

    def right(self, name: str, edit: Edit) -> list[Trial]:
        """One for each task. Where the edit is out of reach, that is the solution's own trial."""
        submission, program = self._edited(name, edit)
        return [
            Trial(digest("full", self._seen(task, program)), submission, [task], _not_full)
            for task in self.kit.tasks
        ]

    def starter(self, name: str, text: str) -> list[Trial]:
        key = digest("zero", text, [facts.digest for facts in self.facts.values()])
        return [Trial(key, Submission(name, {name: text.encode()}), list(self.facts), _not_zero)]

    def wrong(self, name: str, edit: Edit, wrong: Wrong, catalogue: list[Wrong]) -> list[Trial]:
        """It must be caught and named in its first task, and cost nothing where not declared."""
        submission, program = self._edited(name, edit)
        first = wrong.tasks[0]
        rivals = [other for other in catalogue if other.tasks[0] == first]
        changed = [t for t in self.facts if self._seen(t, program) != self._seen(t, self.solution)]
        # A second form of a mistake is there only to be recognised.
        spared = {task for task in changed if task not in wrong.tasks and edit is wrong}
        alone, whole = (
            [task for task in self.kit.with_helpers(tasks) if task in (first, *changed)]
            for tasks in ({first}, {first, *spared})
        )
        # The grader charges a recognised mistake only in its own task. A task's first variant
        # shows that for all, unless one edits other code too, or does nothing but crash.
        tasks = whole if wrong is rivals[0] or self._strays(program, first) else alone
        seen = [self._seen(task, program) for task in whole]
        key = digest("named", wrong.id, list(map(_behaviour, rivals)), seen)
        objections = partial(_mischarged, wrong, self.facts[first].is_blunted)
        return [Trial(key, submission, tasks, objections, after_crashes=whole)]

    def _strays(self, program: list[Statement], task: str) -> bool:
        """Whether an edit may change something of the solution's that is not this task's."""
        others = {name for statement in self.solution for name in statement.defines}
        others -= set(self.kit.tasks[task].names)
        edited = (statement for statement in program if statement not in self.solution)
        return any(not statement.defines or statement.defines & others for statement in edited)

    def _edited(self, name: str, edit: Edit) -> tuple[Submission, list[Statement]]:
        submission = apply(self.kit, self.part, name, edit)
        try:
            return submission, statements(ast.parse(b"".join(submission.files.values())))
        except SyntaxError:  # which may be the very mistake
            return submission, [Statement(repr(submission.files), set(), set())]

    def _seen(self, task: str, program: list[Statement]) -> str:
        """The task, and all of a program that it can meet."""
        found = reached(program, self.facts[task].names)
        return digest(self.facts[task].digest, [statement.text for statement in found])


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:32]


def surroundings(kit: Kit) -> str:
    """What bears on every task: the grader, its libraries, the data and the general settings."""
    grader = (path for path in PACKAGE.rglob("*.py") if PACKAGE / "kit" not in path.parents)
    data = filter(Path.is_file, (kit.root / "datasets").rglob("*"))
    files = [hashlib.sha256(path.read_bytes()).digest() for path in sorted([*grader, *data])]
    libraries = sys.version, os.path.getmtime(sysconfig.get_path("purelib"))  # moves on an upgrade
    general = replace(kit.settings, title="", course=Course(), late=None, off=[], part={})
    parts = [replace(part, title="", tasks={}) for part in kit.parts.values()]
    return digest(files, libraries, general, parts, list(kit.off_tasks))


def _in_checks(kit: Kit, name: str) -> list[Statement]:
    try:
        return statements(parse(kit.checks, name))
    except UsageError:  # if the part uses this file, grading the solution will say what is wrong
        return []


def _facts(
    kit: Kit,
    task: str,
    common: str,
    check_files: Files,
    helpers: list[Statement],
    solution: list[Statement],
) -> TaskFacts:
    settings, part = kit.tasks[task], kit.part_of(task)
    own = [f"{side}/{part}/test_{task}.py" for side in ("public", "hidden")]
    text = b"".join(check_files.get(name, b"") for name in own)
    # One check file can import from another.
    imported = [name for name in check_files if f"{Path(name).stem} import".encode() in text]
    used = {name: check_files[name] for name in own + imported if name in check_files}
    names = {name for file in used for s in _in_checks(kit, file) for name in s.mentions}
    names = names.union(settings.names, *(s.mentions for s in reached(helpers, names)))
    off = [name for name in kit.settings.off if name.startswith(f"{task}.")]
    code = [statement.text for statement in reached(solution, names)]
    graded = replace(settings, title="", rubric="written" if settings.rubric else "")
    reads_own = b"corpora" in text and (kit.root / "datasets" / OWN_CORPUS).exists()
    key = digest(common, task, graded, off, used, code)
    return TaskFacts(key, names, bool(off) or reads_own)


def _behaviour(wrong: Wrong) -> Wrong:
    return replace(wrong, title="", lesson="", reread="")


def _not_full(result: Result) -> Iterator[str]:
    failed = [check for task in result.tasks for check in task.checks if check.status != "passed"]
    yield from (f"fails {check.id}:\n{check.detail or check.message}" for check in failed[:1])
    yield from (f"{answer.id} has no answer" for answer in result.answers if not answer.text)


def _not_zero(result: Result) -> Iterator[str]:
    return (f"earns points in {task.id}" for task in result.tasks if task.score)


def _mischarged(wrong: Wrong, is_blunted: bool, result: Result) -> Iterator[str]:
    first = next(task for task in result.tasks if task.id == wrong.tasks[0])
    named = [mistake.id for mistake in result.mistakes]
    if all(check.status == "passed" for check in first.checks):
        if is_blunted:
            return
        yield f"loses no points in {first.id}"
    elif named != [wrong.id] and not (is_blunted and not named):
        yield f"is named {', '.join(named) or 'nothing: another mistake behaves the same'}"
    for task in result.tasks:
        if task.score < task.max_score and task.id not in wrong.tasks:
            yield f"also loses points in {task.id}"

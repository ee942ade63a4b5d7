"""What grading found in one submission.

Marking fills in the verdicts, slips and answers. `scoring.py` then adds points and wording.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Status = Literal["passed", "failed", "error", "timeout", "unwritten"]


class Verdict(Struct, kw_only=True):
    """How one check ended."""

    id: str = ""
    title: str = ""
    hidden: bool
    status: Status
    score: int = 0
    max_score: int = 0
    message: str = ""
    mistake: str | None = None
    file: str | None = None  # where to look, for a public failure
    line: int | None = None
    stand_ins: list[str] = []  # helpers that the solution replaced in this check
    detail: str = ""  # instructor only: a hidden check's input, expected and got

    @property
    def is_wrong(self) -> bool:
        """Whether there is code for it, and that code fails."""
        return self.status not in ("passed", "unwritten")


class Task(Struct, kw_only=True):
    id: str
    part: str
    title: str = ""
    score: int = 0
    max_score: int = 0
    checks: list[Verdict]
    waits_for: list[str] = []  # failed tasks that it builds on, where nothing can stand in
    suspects: list[str] = []  # methods or helpers: it passes with the solution's in their place
    has_one_bug: bool = False  # a proved slip or a named mistake is all that is wrong with it
    restored: int = 0  # points in `score` beyond the checks', under `one_bug_costs_at_most`

    @property
    def is_passed(self) -> bool:
        return all(verdict.status == "passed" for verdict in self.checks)


class Mistake(Struct):
    """A recognised mistake, in words that a student may read."""

    id: str
    title: str
    lesson: str
    reread: str


class Slip(Struct, kw_only=True, omit_defaults=True):
    """One line whose small edit makes a failed task pass. Later tasks are graded with the edit."""

    file: str  # a key of Result.code, such as "hw.py" or "hw.ipynb, cell 4"
    line: int
    tasks: list[str]  # the one that pays for it, then those that it would have cost too
    kind: str = ""  # instructor only: what sort of edit, such as "a wrong operator"
    edit: str = ""  # instructor only: the old and new lines, marked with - and +


class WrittenAnswer(Struct, kw_only=True):
    """A written answer. It counts in neither the score nor its maximum until it is marked."""

    id: str
    title: str = ""
    text: str
    max_score: int = 0
    score: float | None = None
    unreadable: bool = False  # something was typed, but no text could be made of it


class Result(Struct, kw_only=True):
    format: int = 1
    submission: str = ""  # its name. In a class, that is the student's
    score: int | float | None = 0  # None after a fault: that is never a student's zero
    max_score: int = 0
    raw_score: int | float | None = None  # the grader's own, where a person has changed it
    comments: list[str] = []  # the instructor's, for the student
    notes: list[str] = []
    tasks: list[Task] = []
    mistakes: list[Mistake] = []
    slips: list[Slip] = []
    answers: list[WrittenAnswer] = []
    leaderboard: dict[str, float] = {}
    fault: str | None = None  # how the grader broke, if it did
    flags: list[str] = []  # instructor only: why a person should look at this one. See notes.py
    code: dict[str, str] = {}  # instructor only: the cells that were read, by origin

    @classmethod
    def not_graded(cls, submission: str, max_score: int, fault: str) -> "Result":
        return cls(submission=submission, score=None, max_score=max_score, fault=fault)

    @property
    def failed_tasks(self) -> list[str]:
        return [task.id for task in self.tasks if not task.is_passed]

    @property
    def failed_checks(self) -> set[str]:
        return {v.id for task in self.tasks for v in task.checks if v.status != "passed"}

    def for_student(self) -> "Result":
        """Leave out all that could tell of hidden inputs or was meant for the instructor."""
        tasks = [
            replace(task, checks=[replace(check, detail="") for check in task.checks])
            for task in self.tasks
        ]
        fault = self.fault and "The grader broke. This is not your fault and is not a zero."
        slips = [replace(slip, kind="", edit="") for slip in self.slips]
        return replace(self, tasks=tasks, slips=slips, flags=[], code={}, fault=fault)

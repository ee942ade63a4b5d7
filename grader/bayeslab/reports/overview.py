"""What a class's results add up to."""

import csv
import io
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from bayeslab.engine.feedback.advice import awaiting_marks
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Mistake, Result, WrittenAnswer

BINS = 10


@dataclass
class Standing:
    """One student's row."""

    key: str
    id: str
    submitted: str
    late: bool
    student: str = ""
    score: float | None = None
    raw_score: float | None = None
    max_score: int = 0
    awaiting: int = 0  # points of written answers that are not marked yet
    fault: bool = False
    tasks: dict[str, float] = field(default_factory=dict)  # each one's share of its points
    comments: list[str] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # why a person should look
    details: str = ""  # the full report, packed


class Overview:
    def __init__(self, kit: Kit) -> None:
        self.kit = kit
        self.rows: list[Standing] = []
        self.passed: Counter[str] = Counter()
        self.made: Counter[str] = Counter()
        self.mistakes: dict[str, Mistake] = {}
        self.answers: dict[str, list[tuple[str, WrittenAnswer]]] = defaultdict(list)
        self.lists: dict[str, list[str]] = {}  # whatever else the instructor must know
        self.gradebook = ""

    def add(self, row: Standing, result: Result, details: str) -> None:
        row.student, row.details, row.comments = result.submission, details, result.comments
        row.score, row.raw_score, row.max_score = result.score, result.raw_score, result.max_score
        row.fault, row.reasons = bool(result.fault), _reasons(result)
        row.tasks = {task.id: task.score / (task.max_score or 1) for task in result.tasks}
        row.mistakes = [mistake.title for mistake in result.mistakes]
        if awaiting_marks(result):
            row.awaiting = sum(a.max_score for a in result.answers if a.score is None)
        self.rows.append(row)
        if not result.fault:
            self.passed.update(task.id for task in result.tasks if task.score == task.max_score)
        self.made.update(mistake.id for mistake in result.mistakes)
        self.mistakes |= {mistake.id: mistake for mistake in result.mistakes}
        for answer in result.answers:
            self.answers[answer.id].append((result.submission, answer))

    @property
    def percentages(self) -> list[float]:
        return [100 * r.score / (r.max_score or 1) for r in self.rows if r.score is not None]

    @property
    def median(self) -> float:
        return statistics.median(self.percentages or [0])

    @property
    def histogram(self) -> list[int]:
        counts = Counter(
            min(int(percentage * BINS / 100), BINS - 1) for percentage in self.percentages
        )
        return [counts[i] for i in range(BINS)]

    def as_csv(self) -> bytes:
        table = io.StringIO()
        writer = csv.writer(table)
        headings = "file student score max_score raw_score awaiting_marks id submitted late"
        writer.writerow([*headings.split(), "comment", "needs_a_look"])
        for row in self.rows:
            raw = row.score if row.raw_score is None and not row.fault else row.raw_score
            numbers = (row.score, row.max_score, raw, row.awaiting)
            texts = [
                row.id,
                row.submitted,
                "late" * row.late,
                *map(" ".join, (row.comments, row.reasons)),
            ]
            writer.writerow(
                [
                    *map(_as_text, (row.key, row.student)),
                    *("" if number is None else f"{number:g}" for number in numbers),
                    *map(_as_text, texts),
                ]
            )
        return table.getvalue().encode("utf-8-sig")  # or Excel garbles names

    def as_text(self) -> str:
        lines = [
            f"Median {self.median:.0f}%. {sum(bool(r.reasons) for r in self.rows)} need a look."
        ]
        if awaiting := sum(bool(row.awaiting) for row in self.rows):
            lines.append(
                f"{awaiting} await marks for written answers, which count in no score yet."
            )
        lines += [f"Gradebook: {self.gradebook}"] if self.gradebook else []
        lists = {
            "The grader broke on": [row.student for row in self.rows if row.fault]
        } | self.lists
        for heading, items in lists.items():
            if items:
                more = f"; and {len(items) - 20} more, listed in index.html" * (len(items) > 20)
                lines.append(f"{heading}: {'; '.join(items[:20])}{more}")
        return "\n".join(lines)


def _as_text(cell: str) -> str:
    """A spreadsheet would take these for formulas."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _reasons(result: Result) -> list[str]:
    if result.fault:
        return [f"The grader broke: {result.fault.strip().splitlines()[-1]}"]
    reasons = list(result.flags)
    checks = [check for task in result.tasks for check in task.checks]
    if slow := [t.id for t in result.tasks if any(c.status == "timeout" for c in t.checks)]:
        reasons.append(f"Ran out of time in {', '.join(slow)}.")
    for task in result.tasks:
        passed = {check.hidden for check in task.checks if check.status == "passed"}
        failed = {check.hidden for check in task.checks if check.status != "passed"}
        if passed == {False} and failed == {True}:
            reasons.append(f"{task.id} passes every public check and no hidden one.")
    if not reasons and not any(check.score for check in checks):
        untouched = all(check.status == "unwritten" for check in checks)
        reasons.append("The starter is untouched." if untouched else "No points at all.")
    return reasons

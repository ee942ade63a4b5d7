"""What a class's results add up to."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Mistake, Result
from bayeslab.reports.final_grade import FinalGrade
from bayeslab.reports.pairs import Pair
from bayeslab.tables import as_csv

BINS = 10
_MAX_LISTED = 20


@dataclass
class Overview:
    kit: Kit
    rows: list[FinalGrade]  # without their code and their verdicts' messages, to save memory
    pairs: list[Pair]
    lists: dict[str, list[str]] = field(default_factory=dict)  # what else the instructor must know
    gradebook: str = ""  # a sentence on what was entered

    @cached_property
    def names(self) -> dict[str, str]:
        return {row.key: row.name for row in self.rows}

    @cached_property
    def percentages(self) -> list[float]:
        results = (row.result for row in self.rows)
        return [100 * r.score / (r.max_score or 1) for r in results if r.score is not None]

    @property
    def median(self) -> float:
        return statistics.median(self.percentages or [0])

    @property
    def histogram(self) -> list[int]:
        counts = Counter(min(int(share * BINS / 100), BINS - 1) for share in self.percentages)
        return [counts[i] for i in range(BINS)]

    @property
    def full_marks(self) -> dict[str, float]:
        """By task, the percentage of those graded who passed all of it."""
        graded = [row.result for row in self.rows if not row.result.fault]
        passed = Counter(t.id for result in graded for t in result.tasks if t.score == t.max_score)
        tasks = (name for name, task in self.kit.tasks.items() if not task.rubric)
        return {name: 100 * passed[name] / (len(graded) or 1) for name in tasks}

    @property
    def mistakes(self) -> list[tuple[Mistake, int]]:
        made = [mistake for row in self.rows for mistake in row.result.mistakes]
        by_id = {mistake.id: mistake for mistake in made}
        return [(by_id[name], n) for name, n in Counter(m.id for m in made).most_common()]

    @property
    def awaiting(self) -> dict[str, int]:
        """By written question, the number of answers that are not marked yet."""
        counts = Counter(question for row in self.rows for question in row.awaiting)
        return {name: counts[name] for name, task in self.kit.tasks.items() if task.rubric}

    @property
    def flagged(self) -> list[FinalGrade]:
        return [row for row in self.rows if row.problems or row.concerns]

    def as_csv(self) -> bytes:
        names = {row.key: row.result.submission for row in self.rows}
        similar: dict[str, list[str]] = defaultdict(list)
        for pair in self.pairs:
            similar[pair.one.key].append(names.get(pair.other.key, pair.other.label))
            similar[pair.other.key].append(names[pair.one.key])
        table = [self._csv_row(row, similar[row.key]) for row in self.rows]
        headings = [heading for heading, _ in self._csv_row(FinalGrade.of(Result()), [])]
        return as_csv([headings, *([value for _, value in cells] for cells in table)])

    def _csv_row(self, row: FinalGrade, similar: list[str]) -> list[tuple[str, str | float | None]]:
        """The columns of grades.csv, each with one student's value."""
        result = row.result
        is_unchanged = result.raw_score is None and not result.fault
        scores = row.task_scores | {answer.id: answer.score for answer in result.answers}
        return [
            ("file", row.key),
            ("student", result.submission),
            ("score", result.score),
            ("max_score", result.max_score),
            ("raw_score", result.score if is_unchanged else result.raw_score),
            ("awaiting_marks", sum(a.max_score for a in result.answers if a.id in row.awaiting)),
            ("id", row.ids[0] if row.ids else ""),
            ("submitted", row.submitted),
            ("late", "late" if row.late else ""),
            ("comment", " ".join(result.comments)),
            ("needs_a_look", " ".join(row.problems + row.concerns)),
            ("name", row.name),
            ("similar_to", "; ".join(similar)),
            *((task, scores.get(task)) for task in self.kit.tasks),
        ]

    def as_text(self) -> str:
        median = f"Median {self.median:.0f}%. " if self.percentages else ""
        lines = [f"{median}{len(self.flagged)} need a look."]
        if awaiting := sum(bool(row.awaiting) for row in self.rows):
            lines.append(
                f"{awaiting} await marks for written answers, and have no final grade yet."
            )
        if self.pairs:
            lines.append(f"Pairs that share something rare: {len(self.pairs)}.")
        if self.gradebook:
            lines.append(f"Gradebook: {self.gradebook}")
        for heading, items in self.lists.items():
            if items:
                rest = len(items) - _MAX_LISTED
                more = f"; and {rest} more, listed in index.html" if rest > 0 else ""
                lines.append(f"{heading}: {'; '.join(items[:_MAX_LISTED])}{more}")
        return "\n".join(lines)

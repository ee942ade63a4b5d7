"""What a class's results add up to."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Mistake
from bayeslab.reports.final_grade import FinalGrade
from bayeslab.reports.pairs import Pair
from bayeslab.tables import as_csv

BINS = 10
_MAX_LISTED = 20
_HEADINGS = (
    "file student score max_score raw_score awaiting_marks id submitted late comment "
    "needs_a_look name similar_to"
)


@dataclass
class Overview:
    kit: Kit
    rows: list[FinalGrade]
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
        return as_csv([[*_HEADINGS.split(), *self.kit.tasks], *table])

    def _csv_row(self, row: FinalGrade, similar: list[str]) -> list[str | float | None]:
        result = row.result
        is_unchanged = result.raw_score is None and not result.fault
        scores = row.task_scores | {answer.id: answer.score for answer in result.answers}
        return [
            row.key,
            result.submission,
            result.score,
            result.max_score,
            result.score if is_unchanged else result.raw_score,
            sum(answer.max_score for answer in result.answers if answer.id in row.awaiting),
            row.ids[0] if row.ids else "",
            row.submitted,
            "late" if row.late else "",
            " ".join(result.comments),
            " ".join(row.problems + row.concerns),
            row.name,
            "; ".join(similar),
            *(scores.get(task) for task in self.kit.tasks),
        ]

    def as_text(self) -> str:
        lines = [f"Median {self.median:.0f}%. {len(self.flagged)} need a look."]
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

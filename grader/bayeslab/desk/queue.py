"""What still needs a person, in one marker's share of the class."""

from typing import NamedTuple

from bayeslab.desk.visit import Visit
from bayeslab.reports.final_grade import FinalGrade
from bayeslab.reports.pairs import Pair


class MarkingProgress(NamedTuple):
    """Of one written question."""

    answered: list[str]  # the keys of those who wrote something, or were marked all the same
    awaiting: list[str]


class Queue(NamedTuple):
    unsettled: list[FinalGrade]  # decisions about these clash, or no longer fit
    questions: dict[str, MarkingProgress]
    flagged: list[FinalGrade]
    pairs: list[Pair]

    @property
    def size(self) -> int:
        answers = sum(len(progress.awaiting) for progress in self.questions.values())
        return len(self.unsettled) + answers + len(self.flagged) + len(self.pairs)

    def first(self, visit: Visit) -> str | None:
        """The address of the next thing to do."""
        addresses = [
            *(visit.student(row.key) for row in (*self.unsettled[:1], *self.flagged[:1])),
            *(visit.pair(pair.id) for pair in self.pairs[:1]),
            *(visit.question(name) for name, todo in self.questions.items() if todo.awaiting),
        ]
        return next(iter(addresses), None)


def queue_of(visit: Visit) -> Queue:
    graded, workspace = visit.graded, visit.workspace
    rows = [graded.final_grade(key) for key in visit.my_students()]
    mine = {row.key for row in rows}
    authors = [row for row in rows if graded.author(row.key) == row.key]  # partners follow these
    return Queue(
        unsettled=[row for row in rows if row.problems],
        questions={name: _progress(name, authors) for name in graded.rubrics},
        flagged=[row for row in rows if row.concerns],
        pairs=[p for p in workspace.pairs() if p.one.key in mine and not workspace.is_seen(p)],
    )


def _progress(question: str, rows: list[FinalGrade]) -> MarkingProgress:
    progress = MarkingProgress([], [])
    for row in rows:
        for answer in row.result.answers:
            if answer.id == question and (answer.text or answer.unreadable or answer.score):
                progress.answered.append(row.key)
                if question in row.awaiting:
                    progress.awaiting.append(row.key)
    return progress

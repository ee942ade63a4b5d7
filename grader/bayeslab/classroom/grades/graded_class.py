"""A graded class in memory: its students, their raw results, and what people have decided."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.classroom.decisions import marker_files, partners
from bayeslab.classroom.decisions.decision import Decision, in_force, rulings
from bayeslab.classroom.decisions.overrides import Bases, read_overrides
from bayeslab.classroom.decisions.rubric import Rubric, rubrics
from bayeslab.classroom.folder import (
    OVERRIDE_BASES,
    REGRADES,
    GradedFolder,
    GradeHistory,
    LastRun,
    StoredResult,
)
from bayeslab.classroom.grades import arithmetic
from bayeslab.classroom.grades.behaviour import Behaviour, Concern, behaviours, concerns
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Result, Task, WrittenAnswer
from bayeslab.reports.final_grade import FinalGrade


class ResultSummary(NamedTuple):
    """A raw result without its code and its verdicts' texts, so that thousands fit in memory."""

    result: Result
    concerns: list[Concern]
    behaviours: list[Behaviour]


class GradedClass:
    """Students are named by their keys."""

    def __init__(self, folder: GradedFolder, kit: Kit, run: LastRun) -> None:
        self.folder, self.kit, self.run = folder, kit, run
        by_name = sorted(run.students, key=lambda student: (student.name.casefold(), student.key))
        self.students = {student.key: student for student in by_name}
        self.regrades = folder.recall(REGRADES, dict[str, GradeHistory]) or {}
        self._bases = folder.recall(OVERRIDE_BASES, Bases) or {}
        self.overrides = read_overrides(folder.path, run.students, kit, self._bases)
        self.history: list[Decision] = []  # all that the desk has recorded, in force or not
        self.decisions: dict[str, list[Decision]] = {}  # those in force, by student
        self.rubrics: dict[str, Rubric] = {}  # by written question
        self._summaries: dict[str, ResultSummary] = {}
        self._final_grades: dict[str, tuple[list[Decision], FinalGrade]] = {}
        self.read_marker_files()

    def read_marker_files(self) -> None:
        self.history = marker_files.read(self.folder.decisions)
        self._sort_decisions()

    def _sort_decisions(self) -> None:
        key_now = {old: s.key for s in self.run.students for old in s.former_keys}
        key_now |= {key: key for key in self.students}
        decisions: dict[str, list[Decision]] = defaultdict(list)
        for decision in in_force([*self.overrides, *self.history]):
            if decision.kind == "partner":
                decision = replace(decision, text=key_now.get(decision.text, decision.text))
            decisions[key_now.get(decision.student, decision.student)].append(decision)
        self.decisions = dict(decisions)
        rubrics_now = rubrics(self.kit, self.decisions.get("", []))  # an item is about no student
        if rubrics_now != self.rubrics:
            self.rubrics = rubrics_now
            self._final_grades.clear()

    def note_each_basis(self) -> None:
        """Note, for each new score in the overrides, how its student stood when it was typed.

        A 9 that replaced a 7 is then known to be a raise, and lets a regrade to 10 through.
        """
        known = self._bases
        bases = {row.id: known[row.id] for row in self.overrides if row.id in known}
        for number, row in enumerate(self.overrides):
            is_noted = row.basis and row.basis.is_noted
            if row.kind != "score" or is_noted or not self._can_note(row):
                continue
            # A total includes the marks that were there before it, unless it says what it is of.
            earlier = (d for d in self.decisions_for(row.student) if d.id in known or not d.is_row)
            covers = row.basis.covers if row.basis else self.marked_questions(earlier)
            basis = arithmetic.basis_now(
                self.final_grade(row.student), row.question, self.kit, covers
            )
            self.overrides[number] = replace(row, basis=basis)
            bases[row.id] = basis
        if bases != known:
            self._bases = bases
            self.folder.remember(OVERRIDE_BASES, bases)
            self._sort_decisions()

    def _can_note(self, row: Decision) -> bool:
        """Whether the student has a result to compare the row's score with.

        One from before the instructor changed a task's points will not do.
        """
        if row.points is None or self.students[row.student].source == "absent":
            return False
        key = self.author(row.student)
        result = self.summary(key).result
        if result.fault:
            return key in self.run.faults
        points = {name: task.points for name, task in self.kit.tasks.items() if not task.rubric}
        return {task.id: task.max_score for task in result.tasks} == points

    def marked_questions(self, decisions: Iterable[Decision]) -> tuple[str, ...]:
        marked = {decision.question for decision in decisions if decision.kind == "score"}
        return tuple(question for question in self.rubrics if question in marked)

    def author(self, key: str) -> str:
        """The student whose work this one's grade is for: a partner, or themselves."""
        return partners.chain(key, self.decisions, self.students)[-1]

    def decisions_for(self, key: str) -> list[Decision]:
        chain = partners.chain(key, self.decisions, self.students)
        return partners.shared_decisions(chain, self.decisions)

    def has_grade(self, key: str) -> bool:
        """Someone who handed in nothing has no grade, not a zero, until a person gives one."""
        student = self.students[key]
        if student.source == "gradebook":
            scored = any(decision.kind == "score" for decision in self.decisions.get(key, []))
            return scored or self.author(key) != key
        return student.has_work

    def final_grades(self) -> list[FinalGrade]:
        return [self.final_grade(key) for key in self.students if self.has_grade(key)]

    def final_grade(self, key: str) -> FinalGrade:
        """Without code and messages. It is worked out again only if its decisions have changed."""
        decisions = self.decisions_for(key)
        if key not in self._final_grades or self._final_grades[key][0] != decisions:
            result = self.summary(self.author(key)).result
            self._final_grades[key] = decisions, self._apply(key, result, decisions)
        return self._final_grades[key][1]

    def final_grade_in_full(self, key: str) -> FinalGrade:
        """For the pages on one student. It reads their result from the disk."""
        return self._apply(
            key, self.stored_result(self.author(key)).result, self.decisions_for(key)
        )

    def _apply(self, key: str, raw: Result, decisions: list[Decision]) -> FinalGrade:
        student, author = self.students[key], self.students[self.author(key)]
        final = arithmetic.apply(author.hand_in, raw, decisions, self.kit, self.rubrics)
        final.key, final.name, final.ids = key, student.name, student.ids
        final.result.submission = student.hand_in.student
        if key in self.regrades:
            final.moves = self.regrades[key].moves
        decided = rulings(decisions)
        if author is not student:  # the concerns about this work are listed under its author
            final.result.notes.append(f"This is the work that {author.name} handed in for both.")
        elif not decided.one("score"):  # a person who set the total has seen the work
            scored = {d.question for d in (*decided.of_kind("score"), *decided.of_kind("adjust"))}
            found = [c.text for c in self.summary(key).concerns if scored.isdisjoint(c.tasks)]
            final.concerns = [*found, *student.hand_in.flags, *final.concerns]
        seen = {decision.text for decision in decided.of_kind("seen")}
        final.concerns = [text for text in final.concerns if text not in seen]
        return final

    def stored_result(self, key: str) -> StoredResult:
        if not self.students[key].has_work:
            return StoredResult([], _nothing_handed_in(self.kit))
        stored = self.run.faults.get(key) or self.folder.load(key)
        if not stored:
            stored = StoredResult(
                [], Result.not_graded(key, 0, "this submission is not graded yet")
            )
        if stored.result.fault:  # no task's score can be trusted, and no answer taken for blank
            answers = [replace(answer, unreadable=True) for answer in _blank_answers(self.kit)]
            result = replace(stored.result, tasks=[], answers=answers, max_score=self.kit.max_score)
            return replace(stored, result=result)
        return stored

    def summary(self, key: str) -> ResultSummary:
        if key not in self._summaries:
            stored = self.stored_result(key)
            result = stored.result
            summary = ResultSummary(_without_texts(result), concerns(result), behaviours(result))
            self._summaries[key] = summary
        return self._summaries[key]

    def forget(self, keys: Iterable[str]) -> None:
        """These students have new results."""
        for key in keys:
            self._summaries.pop(key, None)
        self._final_grades.clear()


def _without_texts(result: Result) -> Result:
    tasks = [
        replace(task, checks=[replace(v, title="", message="", detail="") for v in task.checks])
        for task in result.tasks
    ]
    return replace(result, tasks=tasks, code={})


def _nothing_handed_in(kit: Kit) -> Result:
    result = Result(submission="", score=0, max_score=kit.max_score, answers=_blank_answers(kit))
    for name, task in kit.tasks.items():
        if not task.rubric:
            part, title, points = kit.part_of(name), task.title, task.points
            unearned = Task(id=name, part=part, title=title, score=0, max_score=points, checks=[])
            result.tasks.append(unearned)
    return result


def _blank_answers(kit: Kit) -> list[WrittenAnswer]:
    return [
        WrittenAnswer(id=name, title=task.title, text="", max_score=task.points)
        for name, task in kit.tasks.items()
        if task.rubric
    ]

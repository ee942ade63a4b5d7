"""The instructor's own table of scores, marks and comments. It is read, and never written."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from dateutil import parser as dates
from msgspec.structs import replace

from bayeslab.classroom.decisions.decision import Basis, Decision, scale
from bayeslab.classroom.decisions.partners import share_grade
from bayeslab.classroom.enrolment.students import Student, StudentIndex, folded
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.text import printable
from bayeslab.tables import Row, Table, number, read_table, simplified

HEADER = "student,question,score,comment\n"
_FILE_NAME = re.compile(r"(?i)overrides(\.csv)?\.(csv|tsv|txt|xls[xm]?|ods|numbers)")
_HEADINGS = {
    "student": ["student"],
    "question": ["question", "task"],
    "score": ["score"],
    "comment": ["comment", "comments"],
    "adjust": ["adjust", "adjustment"],
    "due": ["due", "extension"],
    "partner": ["partner"],
}
_OUT_OF = re.compile(r"(/| out of | of )")  # a spreadsheet takes 8/15 for a date

Bases = dict[str, Basis]  # by the id of each row's score, how things stood when it was first read


def override_files(folder: Path) -> list[Path]:
    """A spreadsheet may save overrides.csv as overrides.xlsx, or as overrides.csv.xlsx."""
    return sorted(path for path in folder.glob("*") if _FILE_NAME.fullmatch(path.name))


def read_overrides(folder: Path, students: list[Student], kit: Kit, bases: Bases) -> list[Decision]:
    """A row that cannot be applied stops the run, since it is somebody's grade."""
    decisions: dict[str, Decision] = {}
    scores: dict[tuple[str, str], Decision] = {}
    for path in override_files(folder):
        if not (table := _read_table(path)):
            continue
        reader = _RowReader(StudentIndex(students), kit, bases, table.decimal_mark)
        for where, cells in _rows(table):
            for decision in reader.decisions(cells, where):
                decision = replace(decision, by=path.name)
                if decision.kind == "score":
                    first = scores.setdefault((decision.student, decision.question), decision)
                    if first.points != decision.points:
                        raise UsageError(
                            f"{where}: {cells['student']} already has another score for this, "
                            f"in {first.by}"
                        )
                decisions.setdefault(decision.id, decision)
    return list(decisions.values())


def _read_table(path: Path) -> Table | None:
    if path.suffix.lower() in (".ods", ".numbers"):
        raise UsageError(f"{path} cannot be read: save it as .csv or .xlsx, and move this one away")
    if path.read_bytes().strip() in (b"", HEADER.strip().encode()):
        return None
    if not (table := read_table(path, _is_header)):
        raise UsageError(f"{path} needs the headings {HEADER.strip()}")
    return table


def _rows(table: Table) -> Iterator[tuple[str, dict[str, str]]]:
    columns = {name: table.column(*headings) for name, headings in _HEADINGS.items()}
    _refuse_misspelt_headings(table, columns)
    for row in table.rows:
        where = f"{table.path}, line {row.line}"
        cells = {name: row.cell(column) for name, column in columns.items()}
        if any(row.cells[len(table.header.cells) :]):
            raise UsageError(f"{where}: more cells than headings: put quotes around the comment")
        both = f"{cells['score']}{table.separator}{cells['comment']}"
        if re.fullmatch(r"\d+,\d\d?", both):
            raise UsageError(f"{where}: if `{both}` is one score, write it with a decimal point")
        yield where, cells


def _is_header(row: Row, below: list[Row]) -> bool:
    return len(row.cells) > 1 and "student" in map(simplified, row.cells)


def _refuse_misspelt_headings(table: Table, columns: dict[str, int | None]) -> None:
    """A column of the instructor's own is ignored, unless it may be one of ours, misspelt."""
    missing = [name for name, column in columns.items() if column is None]
    lacks_a_usual_one = set(missing) & set(HEADER.strip().split(","))
    for place, heading in enumerate(table.header.cells):
        if not heading or place in columns.values():
            continue
        if lacks_a_usual_one or difflib.get_close_matches(simplified(heading), missing):
            known = ",".join(_HEADINGS)
            raise UsageError(f"{table.path}: `{heading}` is not one of the headings {known}")


@dataclass
class _RowReader:
    index: StudentIndex
    kit: Kit
    bases: Bases
    decimal_mark: str

    def decisions(self, cells: dict[str, str], where: str) -> Iterator[Decision]:
        student, question = self._student(cells["student"], where), self._task(cells, where)
        # An id is made of the row's own words, so that a row which is edited counts as a new one.
        row_id = f"{folded(cells['student'])}, {question}"
        about = Decision(kind="comment", student=student.key, question=question)
        if cells["score"]:
            yield self._score(replace(about, id=row_id), cells["score"], where)
        if text := cells["adjust"]:
            adjustment = read_adjustment(text, question, self.kit, where, self.decimal_mark)
            reason = f"{text} {cells['comment']!r}"  # +2 for one reason and +2 for another make +4
            yield replace(adjustment, id=f"{row_id}: adjust {reason}", student=student.key)
        if text := cells["due"]:
            due = read_deadline(text, where).isoformat()
            yield Decision(id=f"{row_id}: due {due}", kind="due", student=student.key, text=due)
        if text := cells["partner"]:
            partnership = share_grade(student, self._student(text, where), where)
            yield replace(partnership, id=f"{row_id}: partner {folded(text)}")
        if text := printable(cells["comment"].replace("\r", "")):
            yield replace(about, id=f"{row_id}: comment {text!r}", text=text)

    def _student(self, name: str, where: str) -> Student:
        if not (student := self.index.find(name, where)):
            raise UsageError(
                f"{where}: no student in the download is called `{name}`. Use a name or id from "
                "grades.csv or, with --gradebook, from the gradebook"
            )
        return student

    def _task(self, cells: dict[str, str], where: str) -> str:
        known = (task for part in self.kit.settings.part.values() for task in part.tasks)
        off = {task for task in known if task in self.kit.settings.off}
        tasks = {simplified(task): task for task in (*self.kit.tasks, *off)} | {"": "", "total": ""}
        if (task := tasks.get(simplified(cells["question"]))) is None:
            raise UsageError(
                f"{where}: `{cells['question']}` is none of {', '.join(self.kit.tasks)}"
            )
        return task

    def _score(self, about: Decision, text: str, where: str) -> Decision:
        kit, question = self.kit, about.question
        if question and question not in kit.tasks:
            return replace(about, kind="score", id=f"{about.id}: {text}")  # listed as not applied
        points, covers = read_score(text, question, kit, where, self.decimal_mark)
        out_of = "".join(_OUT_OF.split(text, 1)[1:])
        decision = replace(about, kind="score", id=f"{about.id}: {points:g}{out_of}", points=points)
        basis = self.bases.get(decision.id)
        if basis and basis.scale != (now := scale(kit, question, basis.covers)):
            most = now.split()[0]
            # A row is known by its words, so "95 of 110" after "95 of 110" would be no new row.
            word = "out of" if out_of == f" of {most}" else "of"
            anew = f"{points:g} {word} {most}"
            raise UsageError(
                f"{where}: {points:g} was given out of {basis.scale}, and it is now {now}. Write "
                f"the score anew, as in `{anew}`, or use another --out if this is another homework"
            )
        if basis and basis.is_noted:
            return replace(decision, basis=basis)
        return (
            decision
            if covers is None
            else replace(decision, basis=Basis(covers=covers, is_noted=False))
        )


def read_score(
    text: str, question: str, kit: Kit, where: str, decimal_mark: str = "."
) -> tuple[float, tuple[str, ...] | None]:
    """The points. For a total such as "90 of 106", also the written questions that are in it."""
    earned, *out_of = _OUT_OF.split(text, 1)
    written = tuple(name for name, task in kit.tasks.items() if task.rubric)
    whole = sum(task.points for task in kit.tasks.values())
    # Each maximum that a score can be out of, with the written questions that it takes in.
    scales: dict[float | None, tuple[str, ...]] = {whole: written, kit.max_score: ()}
    if question:
        scales = {kit.tasks[question].points: ()}
    covers = scales.get(number(out_of[1], where)) if out_of else None
    if out_of and covers is None:
        choices = " or ".join(map(str, scales))
        raise UsageError(f"{where}: the score `{text}` is not out of {choices}")
    points = number(earned, where, decimal_mark)
    most = kit.tasks[question].points if question else whole * 5 // 4  # room for extra credit
    if points is None or text[0] == "+" or not 0 <= points <= most:
        hint = ". To add or take off points, use `adjust`" if text[0] in "+-" else ""
        raise UsageError(f"{where}: the score `{text}` is not a number from 0 to {most}{hint}")
    return points, covers


def read_adjustment(
    text: str, question: str, kit: Kit, where: str, decimal_mark: str = "."
) -> Decision:
    """`-20%`, `-9` or `+5`, which a spreadsheet turns into `5`."""
    if question in kit.tasks and kit.tasks[question].rubric:
        raise UsageError(f"{where}: a written question takes a score, not an adjustment")
    percent = text.endswith("%")
    points = number(text.removesuffix("%").replace("\N{EN DASH}", "-"), where, decimal_mark)
    most = 100 if percent else sum(task.points for task in kit.tasks.values())
    if points is None or abs(points) > most:
        raise UsageError(f"{where}: `{text}` is not an adjustment such as -20%, -9 or +5")
    return Decision(kind="adjust", question=question, points=points, percent=percent)


def read_deadline(text: str, where: str) -> datetime:
    """A date alone means the end of that day."""
    unclear = UsageError(f"{where}: `{text}` is not one clear date: write it as 2027-03-05 23:59")
    year_first = bool(re.match(r"\d{4}", text))
    try:
        # Whatever the text leaves open comes out differently in the two readings.
        one = dates.parse(text, default=datetime(2000, 1, 1, 23, 59), dayfirst=False)
        other = dates.parse(text, default=datetime(2001, 3, 3, 0, 0), dayfirst=not year_first)
    except ValueError, OverflowError:
        raise unclear from None
    if one.date() != other.date():
        raise unclear
    return other if one.hour == other.hour else one

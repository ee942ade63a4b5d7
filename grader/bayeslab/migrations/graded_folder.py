"""Bringing a graded folder up to date, before `grade-class` or the desk opens it.

A folder of format 1 has no note of its last run, and no ledger of the reports that we wrote.
Version 2 kept caches there, which nothing reads now.
"""

import shutil
from itertools import chain, count
from pathlib import Path

from bayeslab.classroom.decisions.decision import Basis
from bayeslab.classroom.enrolment.gradebook import Gradebook, read_gradebook
from bayeslab.classroom.enrolment.students import Student
from bayeslab.classroom.folder import (
    GRADEBOOK_ENTRIES,
    LAST_RUN,
    OVERRIDE_BASES,
    REGRADES,
    GradedFolder,
    GradeHistory,
    Homework,
    LastRun,
    read_json,
)
from bayeslab.classroom.lms.hand_in import HandIn
from bayeslab.classroom.publishing.filling import EnteredGrades
from bayeslab.classroom.publishing.publish import GRADEBOOKS, report_names
from bayeslab.classroom.publishing.report_files import ADVICE
from bayeslab.classroom.run import Request, require_same_homework
from bayeslab.engine.errors import UsageError
from bayeslab.engine.feedback.advice import headline
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Result
from bayeslab.own_files import LEDGER
from bayeslab.tables import Table, number, read_table

_BACKUP = "earlier-reports"


def for_the_desk(folder: GradedFolder) -> None:
    if not folder.recall(LAST_RUN, LastRun) and (run := _last_run(folder)):
        folder.save_run(run)
    bases = folder.recall(OVERRIDE_BASES, dict[str, Basis | str]) or {}
    if any(isinstance(basis, str) for basis in bases.values()):  # format 1 noted only the scale
        whole = {
            row: Basis(b, is_noted=False) if isinstance(b, str) else b for row, b in bases.items()
        }
        folder.remember(OVERRIDE_BASES, whole)


def for_grading(kit: Kit, request: Request) -> str:
    """Returns what the instructor must be told, if anything."""
    folder, said = GradedFolder(request.out), ""
    run = folder.recall(LAST_RUN, LastRun) or _last_run(folder)
    if run and folder.graded_keys() and not (folder.path / LEDGER).exists():
        if not request.change_homework:
            require_same_homework(run.homework, Homework.of(kit), folder)
        if backup := _adopt(folder, request.gradebook):
            said = f"The earlier reports, with any edits of yours, are kept in: {backup.name}/"
    for_the_desk(folder)
    shutil.rmtree(folder.staff_only / "runs", ignore_errors=True)
    if (folder.staff_only / "written").is_file():
        (folder.staff_only / "written").unlink()
    return said


def _last_run(folder: GradedFolder) -> LastRun | None:
    """As much of it as the stored results tell. It has no download and no gradebook."""
    students, result = [], None
    for key in folder.graded_keys():
        if record := folder.load(key):
            name = record.result.submission
            hand_in = HandIn(name, record.ids, student=name, key=key)
            present = not (folder.path / "absent" / f"{key}.json").exists() or _result(folder, key)
            students.append(Student.of(hand_in, "download" if present else "absent"))
            if present or not result:  # an absent student's may be of an earlier homework
                result = record.result
    if not result:
        return None
    parts = list(dict.fromkeys(task.part for task in result.tasks))
    tasks = [task.id for task in result.tasks] + [answer.id for answer in result.answers]
    return LastRun(homework=Homework(parts, tasks), students=students)


def _adopt(folder: GradedFolder, export: Path | None) -> Path | None:
    """Start the ledger, once the reports are copied to a folder of their own, which is returned.

    Without a ledger there is no telling whether a page was edited, so all of them are kept.
    An edited grade can be told, and stops the run as it would in any other folder.
    """
    keys = folder.graded_keys()
    grades = _table(folder, "grades.csv", "file")
    if grades:
        if _has_edited_grades(folder, grades):
            raise UsageError(f"{grades.path} would be overwritten: {ADVICE}")
        keys += [row.cell(0).removeprefix("'") for row in grades.rows]
    if export and _has_edited_gradebook(folder, read_gradebook(export)):
        raise UsageError(f"{folder.path / 'gradebook.csv'} would be overwritten: {ADVICE}")
    results = {key: result for key in keys if (result := _result(folder, key))}
    if not folder.recall(REGRADES, dict[str, GradeHistory]):
        graded = {key: result for key, result in results.items() if result.score is not None}
        folder.remember(REGRADES, {key: GradeHistory(headline(r)) for key, r in graded.items()})
    questions = {answer.id for result in results.values() for answer in result.answers}
    reports = [*report_names(keys, questions), *GRADEBOOKS]
    names = {name for name in reports if (folder.path / name).is_file()}
    for pattern in ("absent/*", "instructor-only/pairs/*"):
        names.update(p.relative_to(folder.path).as_posix() for p in folder.path.glob(pattern))
    choices = chain([_BACKUP], (f"{_BACKUP}-{number}" for number in count(2)))
    backup = folder.path / next(name for name in choices if not (folder.path / name).exists())
    for name in names:
        (backup / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(folder.path / name, backup / name)
    folder.own_files.adopt(sorted(names))
    return backup if names else None


def _result(folder: GradedFolder, key: str) -> Result | None:
    return read_json(folder.path / f"results/{key}.json", Result)


def _table(folder: GradedFolder, name: str, heading: str) -> Table | None:
    path = folder.path / name
    return read_table(path, lambda row, below: heading in row.cells) if path.is_file() else None


def _has_edited_grades(folder: GradedFolder, grades: Table) -> bool:
    score, comment = grades.column("score"), grades.column("comment")
    for row in grades.rows:
        if not (result := _result(folder, row.cell(0).removeprefix("'"))):
            continue
        if row.cell(score) != ("" if result.score is None else f"{result.score:g}"):
            return True
        if row.cell(comment).removeprefix("'").split() != " ".join(result.comments).split():
            return True
    return False


def _has_edited_gradebook(folder: GradedFolder, book: Gradebook) -> bool:
    """Whether our column holds a number that is neither in the export nor one that we entered."""
    entered = folder.recall(GRADEBOOK_ENTRIES, EnteredGrades) or {}
    ours = {value for values in entered.values() for value in values}
    for column in book.columns:
        heading = book.table.header.cells[column.place]
        is_ours = any(cell.startswith(f"{column.id or column.title}, ") for cell in entered)
        if is_ours and (filled := _table(folder, "gradebook.csv", heading)):
            exported = {row.cell(column.place) for row in book.table.rows}
            cells = {row.cell(filled.header.cells.index(heading)) for row in filled.rows} - exported
            if {number(cell, str(filled.path)) for cell in cells} - ours - {None}:
                return True
    return False

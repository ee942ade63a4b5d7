"""Taking over a folder from before version 2.0, which has no ledger and no note of its run."""

import shutil
from itertools import chain, count

from bayeslab.classroom.folder import (
    GRADEBOOK_ENTRIES,
    REGRADES,
    GradedFolder,
    Homework,
    LastRun,
    Published,
    read_json,
)
from bayeslab.classroom.gradebook import Gradebook
from bayeslab.classroom.lms.base import Column
from bayeslab.classroom.lms.work import HandIn
from bayeslab.classroom.publishing import GRADEBOOKS, report_names
from bayeslab.classroom.report_files import ADVICE
from bayeslab.classroom.students import Student
from bayeslab.engine.errors import UsageError
from bayeslab.engine.feedback.advice import headline
from bayeslab.engine.result import Result
from bayeslab.tables import Table, number, read_table

_BACKUP = "earlier-reports"


def backups(folder: GradedFolder) -> list[str]:
    return [f"{path.name}/" for path in sorted(folder.path.glob(f"{_BACKUP}*"))]


def last_run(folder: GradedFolder) -> LastRun | None:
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


def adopt(folder: GradedFolder, book: Gradebook | None, column: Column | None) -> None:
    """Start the ledger, once the reports are copied to a folder of their own.

    Without a ledger there is no telling whether a page was edited, so all of them are kept.
    An edited grade can be told, and stops the run as it would in any other folder.
    """
    keys = folder.graded_keys()
    grades = _table(folder, "grades.csv", "file")
    if grades:
        if _has_edited_grades(folder, grades):
            raise UsageError(f"{grades.path} would be overwritten: {ADVICE}")
        keys += [row.cell(0).removeprefix("'") for row in grades.rows]
    if book and column and _has_edited_gradebook(folder, book, column):
        raise UsageError(f"{folder.path / 'gradebook.csv'} would be overwritten: {ADVICE}")
    results = {key: result for key in keys if (result := _result(folder, key))}
    if not folder.recall(REGRADES, dict[str, Published]):
        graded = {key: result for key, result in results.items() if result.score is not None}
        folder.remember(REGRADES, {key: Published(headline(r)) for key, r in graded.items()})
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


def _has_edited_gradebook(folder: GradedFolder, book: Gradebook, column: Column) -> bool:
    """Whether our column holds a number that is neither in the export nor one that we entered."""
    heading = book.table.header.cells[column.place]
    if not (filled := _table(folder, "gradebook.csv", heading)):
        return False
    entered = folder.recall(GRADEBOOK_ENTRIES, dict[str, list[float]]) or {}
    ours = {value for values in entered.values() for value in values}
    exported = {row.cell(column.place) for row in book.table.rows}
    cells = {row.cell(filled.header.cells.index(heading)) for row in filled.rows} - exported
    return bool({number(cell, str(filled.path)) for cell in cells} - ours - {None})

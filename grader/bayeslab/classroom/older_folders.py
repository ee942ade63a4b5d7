"""Taking over a folder from a version that kept no ledger of its files and no note of its run."""

import shutil
from itertools import count

import msgspec

from bayeslab.classroom.download import HandIn
from bayeslab.classroom.folder import (
    GRADEBOOK_ENTRIES,
    REGRADES,
    WRITTEN,
    GradedFolder,
    Homework,
    LastRun,
)
from bayeslab.classroom.gradebook import Column, Gradebook
from bayeslab.classroom.publishing import ADVICE, report_names
from bayeslab.classroom.regrades import Published
from bayeslab.classroom.roster import Student
from bayeslab.engine.errors import UsageError
from bayeslab.engine.feedback.advice import headline
from bayeslab.engine.result import Result
from bayeslab.tables import Table, number, read_table

BACKUP = "earlier-reports"


def last_run(folder: GradedFolder) -> LastRun | None:
    """As much of it as the stored results tell. It has no download and no gradebook."""
    students, result = [], None
    for key in folder.store.stored_keys():
        if record := folder.store.load(key):
            name = record.result.submission
            hand_in = HandIn(name, record.ids, student=name, key=key)
            present = not (folder.path / "absent" / f"{key}.json").exists() or _result(folder, key)
            students.append(Student.of(hand_in, "download" if present else "absent"))
            result = record.result if present or not result else result
    if not result:
        return None
    parts = list(dict.fromkeys(task.part for task in result.tasks))
    tasks = [task.id for task in result.tasks] + [answer.id for answer in result.answers]
    return LastRun(homework=Homework(parts, tasks), students=students)


def adopt(folder: GradedFolder, filling: tuple[Gradebook, Column] | None) -> None:
    """Start the ledger, once the reports are copied to a folder of their own.

    Without a ledger there is no telling whether a page was edited, so all of them are kept.
    An edited grade can be told, and stops the run as it would in any other folder.
    """
    keys = folder.store.stored_keys()
    grades = _table(folder, "grades.csv", "file")
    keys += [row.cell(0).removeprefix("'") for row in grades.rows] if grades else []
    if grades and _has_edited_grades(folder, grades):
        raise UsageError(f"{grades.path} would be overwritten: {ADVICE}")
    if filling and _has_edited_gradebook(folder, *filling):
        raise UsageError(f"{folder.path / 'gradebook.csv'} would be overwritten: {ADVICE}")
    results = {key: result for key in keys if (result := _result(folder, key))}
    if not folder.recall(REGRADES, dict[str, Published]):
        graded = {key: result for key, result in results.items() if result.score is not None}
        folder.remember(REGRADES, {key: Published(headline(r)) for key, r in graded.items()})
    questions = {answer.id for result in results.values() for answer in result.answers}
    names = {name for name in report_names(keys, questions, True) if (folder.path / name).is_file()}
    for pattern in ("absent/*", "instructor-only/pairs/*"):
        names.update(p.relative_to(folder.path).as_posix() for p in folder.path.glob(pattern))
    choices = (folder.path / f"{BACKUP}{f'-{n}' * (n > 1)}" for n in count(1))
    backup = next(path for path in choices if not path.exists())
    for name in names:
        (backup / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(folder.path / name, backup / name)
    folder.remember(WRITTEN, None)
    folder.own_files.adopt(sorted(names))


def _result(folder: GradedFolder, key: str) -> Result | None:
    try:
        return msgspec.json.decode((folder.path / f"results/{key}.json").read_bytes(), type=Result)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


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

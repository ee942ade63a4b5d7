"""Writing a graded class's reports. `grade-class` and the desk's button both end here."""

import dataclasses
from collections.abc import Iterable, Iterator
from itertools import islice

from bayeslab.classroom.filling import Grade, fill_gradebook
from bayeslab.classroom.folder import GRADEBOOK_ENTRIES, REGRADES, WRITTEN
from bayeslab.classroom.gradebook import read_gradebook
from bayeslab.classroom.graded_class import GradedClass
from bayeslab.classroom.loose_ends import loose_ends
from bayeslab.classroom.regrades import published_now
from bayeslab.classroom.report_files import File, digest, report_files, student_files
from bayeslab.classroom.similarity.evidence import noted_pairs, without_partners
from bayeslab.reports.overview import Overview

ADVICE = (
    "it is not as bayeslab wrote it. Enter changes to grades in overrides.csv or with `bayeslab "
    "review`, then move the file away and try again; or use another --out"
)
GRADEBOOKS = ("gradebook.csv", "gradebook.xls")
_CLASS_FILES = ("grades.csv", "index.html", "feedback.zip")
_BATCH = 1000  # files at a time: each batch is held in memory, and rewrites the ledger


def report_names(keys: Iterable[str], questions: Iterable[str], gradebook: bool) -> list[str]:
    return [
        *_CLASS_FILES,
        *(GRADEBOOKS if gradebook else ()),
        *(name for key in keys for name in student_files(key)),
        *(f"questions/{question}.html" for question in questions),
    ]


def require_unedited(graded: GradedClass) -> None:
    """Stop before anything is written, if a person's file or edit is in a report's place."""
    keys = filter(graded.has_grade, graded.students)
    names = report_names(keys, graded.written, bool(graded.run.gradebook))
    graded.folder.own_files.check(dict.fromkeys(names), ADVICE)


def publish(graded: GradedClass) -> Overview:
    moved = _note_regrades(graded)
    pairs = without_partners(noted_pairs(graded), graded)
    overview = Overview(graded.kit, graded.standings(), pairs, loose_ends(graded))
    gradebook = _filled_gradebook(graded, overview)
    own, written = graded.folder.own_files, _write_reports(graded, overview)
    set_aside = dict(_set_aside(graded))
    kept = ("absent/", *(() if gradebook else GRADEBOOKS))
    outdated = [name for name in own.ledger().keys() - written if not name.startswith(kept)]
    own.write(gradebook | set_aside, ADVICE, remove=outdated)
    overview.lists = {"Grade moved": moved} | overview.lists
    return overview


def _write_reports(graded: GradedClass, overview: Overview) -> set[str]:
    """Returns their names. If they are all there and nothing has changed, none is made again."""
    folder, now = graded.folder, digest(graded, overview)
    before, names = folder.recall(WRITTEN, tuple[str, set[str]]) or ("", set())
    if before == now and all((folder.path / name).is_file() for name in names):
        return names
    folder.remember(WRITTEN, None)  # in case this run is stopped half way
    files, names = report_files(graded, overview), set()
    while batch := dict(islice(files, _BATCH)):
        folder.own_files.write(batch, ADVICE)
        names.update(batch)
    folder.remember(WRITTEN, (now, sorted(names)))
    return names


def _note_regrades(graded: GradedClass) -> list[str]:
    moved = []
    for standing in graded.standings():
        keys = (standing.key, *graded.students[standing.key].former_keys)
        before = next((graded.regrades[key] for key in keys if key in graded.regrades), None)
        if now := published_now(standing, before):
            graded.regrades[standing.key], standing.moves = now, now.moves
            if before and now.moves != before.moves:
                moved.append(f"{standing.name} {before.grade} -> {now.grade}")
    graded.folder.remember(REGRADES, graded.regrades)
    return moved


def _filled_gradebook(graded: GradedClass, overview: Overview) -> dict[str, bytes]:
    folder, run = graded.folder, graded.run
    if not run.gradebook:
        earlier = [name for name in GRADEBOOKS if (folder.path / name).exists()]
        overview.lists["From an earlier run; --gradebook renews it"] = earlier
        return {}
    grades = []
    for row in overview.rows:
        student = graded.students[row.key]
        # To the LMS, work that came by e-mail is missing or late, and it may have marked it so.
        late = student.hand_in.late or student.source == "added"
        work = dataclasses.replace(student.hand_in, student=row.name, late=late)
        score = None if row.withheld else row.result.score
        grades.append(Grade(work, score, row.result.max_score, row.withheld))
    book = read_gradebook(folder.notes / run.gradebook)
    column = book.choose(run.column, run.download_title)
    ours = folder.recall(GRADEBOOK_ENTRIES, dict[str, list[float]]) or {}
    filled = fill_gradebook(book, column, grades, ours, run.overwrite)
    folder.remember(GRADEBOOK_ENTRIES, ours)
    entered = "1 grade is" if filled.entered == 1 else f"{filled.entered} grades are"
    overview.gradebook = f"{entered} in the column {column.title}."
    overview.lists |= filled.problems
    return filled.files


def _set_aside(graded: GradedClass) -> Iterator[File]:
    """The last pages of those who are gone, so that nobody hands them back by mistake."""
    ledger = graded.folder.own_files.ledger()
    for student in graded.students.values():
        current = {student.key} if graded.has_grade(student.key) else set()
        for key in {student.key, *student.former_keys} - current:
            for name in student_files(key)[:2]:
                if name in ledger and (path := graded.folder.path / name).is_file():
                    yield f"absent/{path.name}", path.read_bytes()

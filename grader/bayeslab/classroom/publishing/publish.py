"""Handing out a graded class's grades. `grade-class` and the desk's button both end here."""

import dataclasses
from collections.abc import Iterable
from datetime import date

from bayeslab.classroom.enrolment.gradebook import read_gradebook
from bayeslab.classroom.folder import GRADEBOOK_ENTRIES, REGRADES, GradeHistory
from bayeslab.classroom.grades.graded_class import GradedClass
from bayeslab.classroom.publishing.filling import EnteredGrades, GradeToEnter, fill_gradebook
from bayeslab.classroom.publishing.loose_ends import loose_ends
from bayeslab.classroom.publishing.report_files import ADVICE, student_files, write_reports
from bayeslab.classroom.similarity.evidence import noted_pairs, without_partners
from bayeslab.engine.feedback.advice import headline
from bayeslab.reports.final_grade import Move
from bayeslab.reports.overview import Overview

GRADEBOOKS = ("gradebook.csv", "gradebook.xls")


def report_names(keys: Iterable[str], questions: Iterable[str]) -> list[str]:
    return [
        "grades.csv",
        "index.html",
        "feedback.zip",
        *(name for key in keys for name in student_files(key)),
        *(f"questions/{question}.html" for question in questions),
    ]


def require_unedited(graded: GradedClass) -> None:
    """Stop before anything is written, if a person's file or edit is in a report's place."""
    names = report_names(filter(graded.has_grade, graded.students), graded.rubrics)
    if graded.run.gradebook:
        names += GRADEBOOKS
    graded.folder.own_files.check(dict.fromkeys(names), ADVICE)


def publish(graded: GradedClass) -> Overview:
    moved = _note_regrades(graded)
    pairs = without_partners(noted_pairs(graded), graded)
    overview = Overview(graded.kit, graded.final_grades(), pairs, loose_ends(graded))
    gradebook = _filled_gradebook(graded, overview)
    reports = write_reports(graded, overview)
    own = graded.folder.own_files
    kept = ("absent/",) if gradebook else ("absent/", *GRADEBOOKS)
    outdated = [name for name in own.ledger().keys() - reports if not name.startswith(kept)]
    own.write(gradebook | _set_aside(graded), ADVICE, remove=outdated)
    overview.lists = {"Grade moved": moved} | overview.lists
    return overview


def _note_regrades(graded: GradedClass) -> list[str]:
    """Returns a line for each grade that this run has moved."""
    moved = []
    for final in graded.final_grades():
        result = final.result
        keys = (final.key, *graded.students[final.key].former_keys)
        before = next((graded.regrades[key] for key in keys if key in graded.regrades), None)
        if result.score is None:
            now = before
        else:
            scores = [f"{task.score}/{task.max_score}" for task in result.tasks]
            answered = [f"{answer.id}={bool(answer.text)}" for answer in result.answers]
            earned = " ".join([*scores, *answered, final.submitted])
            now = GradeHistory(headline(result), earned, list(before.moves) if before else [])
            if before and now.earned != before.earned and now.grade != before.grade:
                now.moves.append(Move(date.today().isoformat(), before.grade, now.grade))
                moved.append(f"{final.name} {before.grade} -> {now.grade}")
        if now:
            graded.regrades[final.key] = now
            final.moves = now.moves
    graded.folder.remember(REGRADES, graded.regrades)
    return moved


def _filled_gradebook(graded: GradedClass, overview: Overview) -> dict[str, bytes]:
    """The files to upload, by name. What was entered, and what was not, is added to `overview`."""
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
        grades.append(GradeToEnter(work, score, row.result.max_score, row.withheld))
    book = read_gradebook(folder.staff_only / run.gradebook)
    column = book.choose(run.column, run.download_title)
    ours = folder.recall(GRADEBOOK_ENTRIES, EnteredGrades) or {}
    filled = fill_gradebook(book, column, grades, ours, run.overwrite)
    folder.remember(GRADEBOOK_ENTRIES, ours)
    entered = "1 grade is" if filled.entered == 1 else f"{filled.entered} grades are"
    overview.gradebook = f"{entered} in the column {column.title}."
    overview.lists |= filled.problems
    return dict.fromkeys(book.lms.upload_names(book.table), filled.data)


def _set_aside(graded: GradedClass) -> dict[str, bytes]:
    """The last pages of those who are gone, so that nobody hands them back by mistake."""
    ledger, files = graded.folder.own_files.ledger(), {}
    for student in graded.students.values():
        current = {student.key} if graded.has_grade(student.key) else set()
        for key in {student.key, *student.former_keys} - current:
            result, feedback, _ = student_files(key)
            for name in (result, feedback):
                if name in ledger and (path := graded.folder.path / name).is_file():
                    files[f"absent/{path.name}"] = path.read_bytes()
    return files

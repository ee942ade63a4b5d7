"""Grading a class. `grade_class` takes the steps, and each has a folder beside this file."""

import sys
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

lazy from tqdm import tqdm

from bayeslab.classroom.decisions import overrides
from bayeslab.classroom.enrolment.download import read_added, read_download
from bayeslab.classroom.enrolment.gradebook import Gradebook, read_gradebook
from bayeslab.classroom.enrolment.students import add_work, enrol, link_earlier
from bayeslab.classroom.folder import LAST_RUN, GradedFolder, Homework, LastRun, StoredResult
from bayeslab.classroom.grades.graded_class import GradedClass
from bayeslab.classroom.grades.lateness import require_comparable
from bayeslab.classroom.lms.hand_in import HandIn
from bayeslab.classroom.publishing.publish import publish, require_unedited
from bayeslab.classroom.publishing.report_files import ADVICE, result_file
from bayeslab.classroom.similarity.evidence import compare_class, earlier_term
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Result
from bayeslab.engine.storage import write_if_changed
from bayeslab.reports.overview import Overview
from bayeslab.workers.cluster import Cluster
from bayeslab.workers.pool import Workers

_EXPORT = "gradebook-export"  # the name of its copy among the notes, before the suffix
_STEPS = 50  # results/ is brought up to date so many times while a class is graded


@dataclass
class Request:
    export: Path
    out: Path
    gradebook: Path | None = None
    column: str | None = None
    overwrite: bool = False
    compare_with: Sequence[Path] = ()
    change_homework: bool = False


class ClassRun(NamedTuple):
    overview: Overview
    graded_now: int  # the students for whom some part was graded again
    faults: list[str]  # how the grader broke, for each student who is held


def grade_class(kit: Kit, request: Request, pool: Workers | Cluster) -> ClassRun:
    terms = [earlier_term(path) for path in request.compare_with]
    graded = _prepare(kit, request)
    graded.note_each_basis()  # against the results that the instructor has seen
    graded_now = _grade(graded, pool)
    graded.note_each_basis()  # of the students who had no result before
    compare_class(graded, terms)
    overview = publish(graded)
    graded.run.finished = True
    graded.folder.save_run(graded.run)
    faults = sorted(stored.result.fault or "" for stored in graded.run.faults.values())
    return ClassRun(overview, graded_now, faults)


def _prepare(kit: Kit, request: Request) -> GradedClass:
    """All that the instructor gave is read and checked before any grade or report changes."""
    folder = GradedFolder(request.out)
    last = folder.recall(LAST_RUN, LastRun)
    if last and folder.graded_keys() and not request.change_homework:
        require_same_homework(last.homework, Homework.of(kit), folder)
    book = read_gradebook(request.gradebook) if request.gradebook else None
    run = _enrol(kit, request, folder, book or _earlier_export(folder))
    if book:
        column = book.choose(request.column, run.download_title)
        book.points(column)  # stops here if the column does not say what it is out of
        run.gradebook = _EXPORT + book.table.path.suffix.lower()
    graded = GradedClass(folder, kit, run)
    require_unedited(graded)

    for pattern in (".*.partial", "*/.*.partial"):  # left by a run that was killed
        for leftover in folder.path.glob(pattern):
            leftover.unlink(missing_ok=True)
    if not overrides.override_files(folder.path):
        write_if_changed(folder.path / "overrides.csv", overrides.HEADER.encode())
    if request.gradebook:
        write_if_changed(folder.staff_only / run.gradebook, request.gradebook.read_bytes())
    folder.save_run(run)
    return graded


def require_same_homework(before: Homework, now: Homework, folder: GradedFolder) -> None:
    """A kit may move, gain or lose a task, or change its checks, and be the same homework."""
    gone = set(before.tasks) - set(now.tasks)
    if before.parts and set(before.parts) != set(now.parts):
        holds = f"the parts {','.join(before.parts)}, not {','.join(now.parts)}"
    elif before.title and before.title != now.title:
        holds = f"“{before.title}”, not “{now.title}”"
    elif gone and len(gone) >= len(before.tasks) / 2:
        holds = f"a homework with other tasks, such as {min(gone)}"
    elif before.kit and before.kit != now.kit and before.seed != now.seed:
        holds = f"the kit in {before.kit}"  # as when --kit is forgotten, and with it a late policy
    else:
        return
    raise UsageError(
        f"{folder.path} holds the grades of {holds}. Nothing was changed. Give the same --kit and "
        "--parts as before, or another --out; to regrade this class as asked, add --change-homework"
    )


def _earlier_export(folder: GradedFolder) -> Gradebook | None:
    """A run without --gradebook fills none, but still knows the students by their real names."""
    copies = sorted(folder.staff_only.glob(f"{_EXPORT}*"), key=lambda path: path.stat().st_mtime)
    return read_gradebook(copies[-1]) if copies else None


def _enrol(kit: Kit, request: Request, folder: GradedFolder, book: Gradebook | None) -> LastRun:
    known_ids = {person.own_id for person in book.people} if book else set()
    download = read_download(request.export, folder.path, known_ids)
    added = read_added(folder.added)
    students = enrol(download.works, book)
    strangers = add_work(students, added.works) if added.works else []
    require_comparable([student.hand_in for student in students], kit.settings)
    gone, present = [], {student.key for student in students if student.has_work}
    for key in folder.graded_keys():
        if key not in present and (stored := folder.load(key)):
            name = stored.result.submission
            gone.append(HandIn(name, stored.ids, student=name, key=key))
    renamed = link_earlier(students, gone)
    stray = [*download.unassigned, *(f"added/{name}" for name in added.unassigned)]
    absent = [student.name for student in students if student.source == "absent"]
    lists = {
        "The same student under a new name": renamed,
        "Files that belong to no student": stray,
        "Graded from added/": [student.name for student in students if student.source == "added"],
        "Taken for new students; if they are not, rename them in added/": strangers,
        "Graded before, not in this download (kept in absent/)": absent,
    }
    return LastRun(
        homework=Homework.of(kit),
        students=students,
        lists=lists,
        column=request.column,
        download_title=download.title,
        overwrite=request.overwrite,
    )


def _grade(graded: GradedClass, pool: Workers | Cluster) -> int:
    """Each result is stored as it comes, so that a run which is stopped can carry on."""
    works = [student.hand_in for student in graded.run.students if student.has_work]
    threads, graded_now = ThreadPoolExecutor(pool.jobs), 0
    try:
        done = threads.map(partial(_grade_one, graded, pool), works)
        finished = zip(works, _with_progress_bar(done, len(works)), strict=True)
        while batch := list(islice(finished, len(works) // _STEPS + 1)):
            graded_now += sum(is_new for _, is_new in batch)
            graded.forget(work.key for work, _ in batch)
            new = (graded.final_grade_in_full(work.key) for work, is_new in batch if is_new)
            if results := dict(map(result_file, new)):
                graded.folder.own_files.write(results, ADVICE)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)  # Ctrl-C does not wait for a slow student
    return graded_now


def _grade_one(graded: GradedClass, pool: Workers | Cluster, work: HandIn) -> bool:
    """Returns whether some part had to be graded, and was not remembered."""
    folder = graded.folder
    before = folder.part_results(work.key)
    try:
        submission = work.read()
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        fault = f"cannot read the download: {error}"  # which is not the student's doing
        result, now = Result.not_graded(work.student, graded.kit.max_score, fault), before
    else:
        result, now = pool.regrade(submission, before)
    if result.fault:
        graded.run.faults[work.key] = StoredResult(work.ids, result)
        return True
    folder.save_part_results(work.key, now)
    folder.save(work.key, StoredResult(work.ids, result))
    return not now.keys() <= before.keys()


def _with_progress_bar(done: Iterator[bool], total: int) -> Iterator[bool]:
    if not sys.stderr.isatty():
        return done
    return iter(tqdm(done, total=total, unit="submission", leave=False))

"""Grading a class: what has changed is graded, and then the reports are brought up to date."""

import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, Protocol

from bayeslab.classroom import older_folders, overrides, publishing
from bayeslab.classroom.download import read_added, read_download
from bayeslab.classroom.folder import LAST_RUN, GradedFolder, Homework, LastRun, Record
from bayeslab.classroom.gradebook import Gradebook, read_gradebook
from bayeslab.classroom.graded_class import GradedClass
from bayeslab.classroom.lateness import require_comparable
from bayeslab.classroom.lms.work import HandIn, Work
from bayeslab.classroom.report_files import ADVICE, result_file
from bayeslab.classroom.similarity.evidence import compare_class, earlier_term
from bayeslab.classroom.students import add_work, enrol, link_earlier
from bayeslab.engine.errors import UsageError
from bayeslab.engine.hashing import digest
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.engine.storage import write_atomically, write_if_changed
from bayeslab.own_files import LEDGER
from bayeslab.reports.overview import Overview

_EXPORT = "gradebook-export"  # the name of its copy among the notes, before the suffix
_STEPS = 50  # results/ is brought up to date so many times while a class is graded


class Grader(Protocol):
    """Local workers, or a cluster."""

    jobs: int

    def grade(self, submission: Submission) -> Result: ...


@dataclass
class Request:
    export: Path
    out: Path
    gradebook: Path | None = None
    column: str | None = None
    overwrite: bool = False
    compare_with: Sequence[Path] = ()
    change_homework: bool = False


class Outcome(NamedTuple):
    overview: Overview
    graded_now: int
    faults: int


def grade_class(kit: Kit, request: Request, start: Callable[[int], Grader]) -> Outcome:
    """`start` is given the number of submissions to grade, and is not called if there are none."""
    terms = [earlier_term(path) for path in request.compare_with]
    graded, works = _prepare(kit, request)
    graded.note_bases()  # against the results that the instructor has seen
    changed = [work for work in works if _needs_grading(graded, work)]
    if changed:
        _grade(graded, changed, start(len(changed)))
    graded.forget(graded.run.faults)
    graded.note_bases()  # of the students who had no result before
    compare_class(graded, _one_of_each_team(works), terms)
    overview = publishing.publish(graded)
    graded.run.finished = True
    graded.folder.remember(LAST_RUN, graded.run)
    return Outcome(overview, len(changed), len(graded.run.faults))


def _prepare(kit: Kit, request: Request) -> tuple[GradedClass, list[Work]]:
    """All that the instructor gave is read and checked before any grade or report changes."""
    folder = GradedFolder(request.out)
    last = folder.recall(LAST_RUN, LastRun) or older_folders.last_run(folder)
    if last and folder.graded_keys() and not request.change_homework:
        _require_same_homework(last.homework, Homework.of(kit), folder)
    book = read_gradebook(request.gradebook) if request.gradebook else None
    run, works = _enrol(kit, request, folder, book or _earlier_export(folder))
    column = None
    if book:
        column = book.choose(request.column, run.download_title)
        book.points(column)  # stops here if the column does not say what it is out of
        run.gradebook = _EXPORT + book.table.path.suffix.lower()
    graded = GradedClass(folder, kit, run)
    if last and not (folder.path / LEDGER).exists():
        older_folders.adopt(folder, book, column)
        graded = GradedClass(folder, kit, run)  # with the grades that were last handed out
    backups = older_folders.backups(folder)
    run.lists["An earlier version's reports, with any edits of yours, are kept in"] = backups
    publishing.require_unedited(graded)

    folder.own_files.adopt([])  # starts the ledger, so that the folder is not taken for an old one
    for pattern in (".*.partial", "*/.*.partial"):  # left by a run that was killed
        for partial in folder.path.glob(pattern):
            partial.unlink(missing_ok=True)
    if not overrides.override_files(folder.path):
        write_atomically(folder.path / "overrides.csv", overrides.HEADER.encode())
    if request.gradebook:
        write_if_changed(folder.notes / run.gradebook, request.gradebook.read_bytes())
    folder.remember(LAST_RUN, run)
    return graded, works


def _require_same_homework(before: Homework, now: Homework, folder: GradedFolder) -> None:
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
    copies = sorted(folder.notes.glob(f"{_EXPORT}*"), key=lambda path: path.stat().st_mtime)
    return read_gradebook(copies[-1]) if copies else None


def _enrol(
    kit: Kit, request: Request, folder: GradedFolder, book: Gradebook | None
) -> tuple[LastRun, list[Work]]:
    known_ids = {person.own_id for person in book.people} if book else set()
    download = read_download(request.export, folder.path, known_ids)
    added = read_added(folder.added)
    students = enrol(download.works, book)
    works = {work.key: work for work in download.works}
    strangers = add_work(students, works, added.works) if added.works else []
    require_comparable([student.hand_in for student in students], kit.settings)
    gone = []
    for key in folder.graded_keys():
        if key not in works and (record := folder.load(key)):
            name = record.result.submission
            gone.append(HandIn(name, record.ids, student=name, key=key))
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
    run = LastRun(
        homework=Homework.of(kit),
        students=students,
        lists=lists,
        column=request.column,
        download_title=download.title,
        overwrite=request.overwrite,
    )
    return run, list(works.values())


def _read(graded: GradedClass, work: Work) -> Submission | None:
    """None if the download is damaged there. That is the grader's fault, and not the student's."""
    try:
        return work.read()
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        fault = f"cannot read the download: {error}"
        result = Result.not_graded(work.student, graded.kit.max_score, fault)
        graded.run.faults[work.key] = Record("", work.ids, result)
        return None


def _inputs(kit: Kit, submission: Submission) -> str:
    return digest(kit.fingerprint, submission.problems, *chain(*sorted(submission.files.items())))


def _needs_grading(graded: GradedClass, work: Work) -> bool:
    if not (submission := _read(graded, work)):
        return False
    return graded.summary(work.key).inputs != _inputs(graded.kit, submission)


def _grade(graded: GradedClass, works: list[Work], grader: Grader) -> None:
    """Each result is stored as it comes, so that a run which is stopped can carry on."""

    def grade_one(work: Work) -> str:
        if submission := _read(graded, work):
            record = Record(_inputs(graded.kit, submission), work.ids, grader.grade(submission))
            if record.result.fault:
                graded.run.faults[work.key] = record
            else:
                graded.folder.save(work.key, record)
        return work.key

    pool = ThreadPoolExecutor(grader.jobs)
    try:
        finished = _with_progress_bar(pool.map(grade_one, works), len(works))
        while keys := list(islice(finished, len(works) // _STEPS + 1)):
            graded.forget(keys)
            results = dict(result_file(graded.standing_in_full(key)) for key in keys)
            graded.folder.own_files.write(results, ADVICE)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # Ctrl-C does not wait for a slow student


def _with_progress_bar(keys: Iterator[str], total: int) -> Iterator[str]:
    if not sys.stderr.isatty():
        return keys
    from tqdm import tqdm  # late, since it is slow to import

    return iter(tqdm(keys, total=total, unit="submission", leave=False))


def _one_of_each_team(works: list[Work]) -> list[str]:
    """Their keys. The members of a team have the very same entries of the download."""
    first: dict[object, str] = {}
    for work in works:
        first.setdefault(tuple(work.entries) or work.key, work.key)
    return sorted(first.values())

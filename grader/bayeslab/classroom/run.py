"""Grading a class: what has changed is graded, and then every report is written."""

import zipfile
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from tqdm import tqdm

from bayeslab.classroom import older_folders, overrides, publishing, roster
from bayeslab.classroom.download import HandIn, Work, read_added, read_download
from bayeslab.classroom.folder import LAST_RUN, GradedFolder, Homework, LastRun
from bayeslab.classroom.gradebook import Gradebook, read_gradebook
from bayeslab.classroom.graded_class import GradedClass
from bayeslab.classroom.lateness import require_comparable
from bayeslab.classroom.report_files import result_file
from bayeslab.classroom.similarity.evidence import compare_class, earlier_term
from bayeslab.classroom.store import Record, inputs_of
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.engine.storage import write_atomically, write_if_changed
from bayeslab.own_files import LEDGER
from bayeslab.reports.overview import Overview

_UNREADABLE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
_EXPORT = "gradebook-export"
_STEPS = 50  # results/ is brought up to date so many times while a class is graded


class Grader(Protocol):
    """Local workers, or a cluster."""

    jobs: int

    def grade(self, submission: Submission) -> Result: ...


StartGrader = Callable[[int], AbstractContextManager[Grader]]  # given the number of submissions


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


def grade_class(kit: Kit, request: Request, start: StartGrader) -> Outcome:
    """`start` is not called if nothing has changed."""
    terms = [earlier_term(path) for path in request.compare_with]
    graded, works = _prepare(kit, request)
    folder, run = graded.folder, graded.run
    graded.note_bases()  # against the results that the instructor has seen
    changed = [work for work in works.values() if _needs_grading(graded, work)]
    if changed:
        _grade(graded, changed, start)
    graded.forget(run.faults)
    graded.note_bases()  # of the students who had no result before
    teams = {tuple(work.entries) or key: key for key, work in reversed(works.items())}
    compare_class(graded, sorted(teams.values()), terms)  # a team's members hand in the same files
    overview = publishing.publish(graded)
    run.finished = True
    folder.remember(LAST_RUN, run)
    return Outcome(overview, len(changed), len(run.faults))


def _prepare(kit: Kit, request: Request) -> tuple[GradedClass, dict[str, Work]]:
    """All that the instructor gave is read and checked before any grade or report changes."""
    folder = GradedFolder(request.out)
    last = folder.recall(LAST_RUN, LastRun) or older_folders.last_run(folder)
    if last and folder.store.stored_keys() and not request.change_homework:
        _require_same_homework(last.homework, Homework.of(kit), folder)
    book = read_gradebook(request.gradebook) if request.gradebook else None
    run, works = _enrol(kit, request, folder, book or _earlier_export(folder))
    filling = None
    if book:
        filling = book, book.choose(request.column, run.download_title)
        book.points(filling[1])
        run.gradebook = _EXPORT + book.table.path.suffix.lower()
    graded = GradedClass(folder, kit, run)
    graded.read_decisions()
    if last and not (folder.path / LEDGER).exists():
        older_folders.adopt(folder, filling)
        graded.read_decisions()
    kept = [f"{path.name}/" for path in sorted(folder.path.glob(f"{older_folders.BACKUP}*"))]
    run.lists["An earlier version's reports, with any edits of yours, are kept in"] = kept
    publishing.require_unedited(graded)

    folder.own_files.adopt([])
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
    if before.parts and set(before.parts) != set(now.parts):
        holds = f"the parts {','.join(before.parts)}, not {','.join(now.parts)}"
    elif before.title and before.title != now.title:
        holds = f"“{before.title}”, not “{now.title}”"
    elif 2 * len(set(before.tasks) & set(now.tasks)) <= len(before.tasks):
        holds = f"a homework with other tasks, such as {min(set(before.tasks) - set(now.tasks))}"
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
) -> tuple[LastRun, dict[str, Work]]:
    known_ids = {person.own_id for person in book.people} if book else set()
    download = read_download(request.export, folder.path, known_ids)
    added = read_added(folder.added)
    students = roster.enrol(download.works, book)
    works = {work.key: work for work in download.works}
    new = roster.add_work(students, works, added.works, book)
    require_comparable([student.hand_in for student in students], kit.settings)
    earlier = {
        key: folder.store.load(key) for key in folder.store.stored_keys() if key not in works
    }
    gone = [
        HandIn(record.result.submission, record.ids, student=record.result.submission, key=key)
        for key, record in earlier.items()
        if record
    ]
    roster.link_earlier(students, gone)
    names = {hand_in.key: hand_in.name for hand_in in gone}
    renamed = [
        f"{names[key]} -> {student.hand_in.student}"
        for student in students
        for key in student.former_keys
        if key in names and student.has_work
    ]
    absent = [student.name for student in students if student.source == "absent"]
    lists = {
        "The same student under a new name": renamed,
        "Files that belong to no student": download.unassigned
        + [f"added/{name}" for name in added.unassigned],
        "Graded from added/": [student.name for student in students if student.source == "added"],
        "Taken for new students; if they are not, rename them in added/": new,
        "Graded before, not in this download (kept in absent/)": absent,
    }
    run = LastRun(homework=Homework.of(kit), students=students, lists=lists)
    run.column, run.overwrite = request.column, request.overwrite
    run.download_title = download.title
    return run, works


def _read(graded: GradedClass, work: Work) -> Submission | None:
    try:
        return work.read()
    except _UNREADABLE as error:  # the download is damaged, not the student's file
        result = Result.not_graded(
            work.student, graded.kit.max_score, f"cannot read the download: {error}"
        )
        graded.run.faults[work.key] = Record("", work.ids, result)
        return None


def _needs_grading(graded: GradedClass, work: Work) -> bool:
    submission = _read(graded, work)
    return bool(submission and graded.folder.store.needs_grading(work.key, graded.kit, submission))


def _grade(graded: GradedClass, works: list[Work], start: StartGrader) -> None:
    """Each result is stored as it comes, so that a run which is stopped can carry on."""
    progress = tqdm(total=len(works), unit="submission", disable=None, leave=False)
    with progress, start(len(works)) as grader:

        def grade_one(work: Work) -> str:
            if submission := _read(graded, work):
                record = Record(
                    inputs_of(graded.kit, submission), work.ids, grader.grade(submission)
                )
                if record.result.fault:
                    graded.run.faults[work.key] = record
                else:
                    graded.folder.store.save(work.key, record)
            progress.update()
            return work.key

        done = []
        for key in ThreadPoolExecutor(grader.jobs).map(grade_one, works):
            done.append(key)
            if len(done) > len(works) // _STEPS:
                graded.forget(done)
                results = (result_file(graded.standing_in_full(key)) for key in done)
                graded.folder.own_files.write(dict(results), publishing.ADVICE)
                done = []
        graded.forget(done)

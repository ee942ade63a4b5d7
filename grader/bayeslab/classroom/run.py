"""Grading a class: what has changed is graded, and then every report is written."""

import io
import zipfile
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace
from tqdm import tqdm

from bayeslab.classroom.download import Download, Work, read_download
from bayeslab.classroom.filling import fill
from bayeslab.classroom.gradebook import read_gradebook
from bayeslab.classroom.overrides import Bases, Override, read_overrides, with_overrides
from bayeslab.classroom.store import Record, Store, inputs_of
from bayeslab.engine.feedback.advice import headline
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.engine.storage import write_atomically, write_if_changed
from bayeslab.reports import pages
from bayeslab.reports.overview import Overview, Standing
from bayeslab.sandbox.workers import fault

_UNREADABLE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
_OVERRIDE_BASES, _ENTERED = "override-bases", "gradebook-entries"


class Grader(Protocol):
    """Local workers, or a cluster."""

    jobs: int

    def grade(self, submission: Submission) -> Result: ...


class ClassRun:
    """All that the instructor gave is read and checked before anything is graded."""

    def __init__(
        self, kit: Kit, export: Path, out: Path, gradebook: Path | None, column: str | None
    ) -> None:
        self.kit = kit
        self.store = Store(out)
        self.book = read_gradebook(gradebook) if gradebook else None
        known_ids = {person.own_id for person in self.book.people} if self.book else set()
        self.download: Download = read_download(export, out, known_ids)
        if self.book:
            self.column = self.book.choose(column, self.download.title)
            self.book.points(self.column)
        self.absent = self.store.absent(self.download.works)
        earlier_bases = self.store.recall(_OVERRIDE_BASES, Bases)
        everyone = [*self.download.works, *self.absent]
        self.overrides, bases = read_overrides(self.store.overrides, everyone, kit, earlier_bases)
        self.faults: dict[str, Result] = {}  # never stored, so the next run tries again
        self.moved: list[str] = []
        self.renamed: list[str] = []
        self.graded = 0
        self.store.prepare(gradebook)
        self.store.remember(_OVERRIDE_BASES, bases)

    def grade(self, start: Callable[[int], AbstractContextManager[Grader]]) -> None:
        """`start` is told how many submissions there are, and is not called for none."""
        changed = [work for work in self.download.works if self._has_changed(work)]
        if not changed:
            return
        progress = tqdm(total=len(changed), unit="submission", disable=None, leave=False)
        with progress, start(len(changed)) as grader:

            def grade_one(work: Work) -> None:
                self._grade_one(grader, work)
                progress.update()

            self.graded = len(list(ThreadPoolExecutor(grader.jobs).map(grade_one, changed)))

    def _read(self, work: Work) -> Submission | None:
        try:
            return work.read()
        except _UNREADABLE as error:  # the download is damaged, not the student's file
            self.faults[work.key] = fault(
                self.kit, work.student, f"cannot read the download: {error}"
            )
            return None

    def _has_changed(self, work: Work) -> bool:
        if not (record := self.store.load(work.key)):
            return True
        submission = self._read(work)
        return submission is not None and record.inputs != inputs_of(self.kit, submission)

    def _grade_one(self, grader: Grader, work: Work) -> None:
        if not (submission := self._read(work)):
            return
        result = grader.grade(submission)
        if result.fault:
            self.faults[work.key] = result
            return
        earlier = (self.store.load(known.key) for known in [work, *work.formerly])
        before = next(filter(None, earlier), None)
        self.store.save(work.key, Record(inputs_of(self.kit, submission), work.ids, result))
        self.store.publish(work.key, self._final(work, result))
        if before and before.result.submission != work.student:
            self.renamed.append(f"{before.result.submission} -> {work.student}")
        if before and headline(before.result) != headline(result):
            self.moved.append(f"{work.student} {headline(before.result)} -> {headline(result)}")

    def _final(self, work: Work, result: Result) -> Result:
        notes, flags = [*result.notes, *work.notes], [*result.flags, *work.flags]
        overrides: list[Override] = self.overrides.get(work.key, [])
        result = replace(result, submission=work.student, notes=notes, flags=flags)
        return with_overrides(result, overrides)

    def report(self, overwrite: bool) -> Overview:
        """One result is in memory at a time, however large the class."""
        out, overview = self.store.out, Overview(self.kit)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as feedback:
            for work in self.download.works:
                record = self.store.load(work.key)
                raw = self.faults.get(work.key) or (record and record.result)
                result = self._final(work, raw or fault(self.kit, work.student, "no record"))
                page = pages.feedback(result, self.kit).encode()
                self.store.publish(work.key, result)
                write_if_changed(out / "feedback" / f"{work.key}.html", page)
                if work.route:
                    member = zipfile.ZipInfo(f"{work.route}feedback.html")
                    feedback.writestr(member, page, zipfile.ZIP_DEFLATED, 1)
                known_as = "".join(work.ids[:1])
                row = Standing(work.key, known_as, work.submitted, work.late)
                overview.add(row, result, pages.packed_details(result))
        if any(work.route for work in self.download.works):
            write_if_changed(out / "feedback.zip", packed.getvalue())
        else:
            (out / "feedback.zip").unlink(missing_ok=True)  # an earlier download's
        former = [earlier for work in self.download.works for earlier in work.formerly]
        self.store.set_aside([*self.absent, *former])
        overview.lists = {
            "Score moved": sorted(self.moved),
            "The same student under a new name": sorted(self.renamed),
            "Files that belong to no student": self.download.unassigned,
            "Graded before, not in this download (kept in absent/)": [
                w.student for w in self.absent
            ],
            "Override not applied: not in this download": [
                w.student for w in self.absent if w.key in self.overrides
            ],
        }
        self._fill_gradebook(overview, overwrite)
        write_if_changed(out / "grades.csv", overview.as_csv())
        for name, page_text in pages.questions(overview).items():
            write_if_changed(out / "questions" / f"{name}.html", page_text.encode())
        write_atomically(out / "index.html", pages.index(overview).encode())
        return overview

    def _fill_gradebook(self, overview: Overview, overwrite: bool) -> None:
        path = self.store.out / "gradebook.csv"
        if not self.book:
            if path.exists():
                overview.lists["From an earlier run; --gradebook renews it"] = [path.name]
            return
        scores = {row.key: (row.score, row.max_score) for row in overview.rows}
        ours = self.store.recall(_ENTERED, dict[str, list[float]])
        filled = fill(self.book, self.column, self.download, scores, ours, overwrite)
        self.store.remember(_ENTERED, ours)
        write_atomically(path, filled.data)
        if self.book.table.path.suffix.lower() == ".xls":  # Blackboard goes by the name
            write_atomically(path.with_suffix(".xls"), filled.data)
        overview.gradebook = f"{filled.entered} grades are in the column {self.column.title}."
        overview.lists |= filled.problems

"""The pages, results and tables of a graded class.

A student's files are made again only if something that they show has changed, so that one new
mark in a class of thousands costs one student's pages.
"""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from bayeslab.classroom.folder import WRITTEN
from bayeslab.classroom.graded_class import GradedClass
from bayeslab.classroom.lms import system_of
from bayeslab.engine.hashing import digest
from bayeslab.reports import pages
from bayeslab.reports.overview import Overview
from bayeslab.reports.pairs import Pair
from bayeslab.reports.questions import Question
from bayeslab.reports.standing import Standing

ADVICE = (
    "it is not as bayeslab wrote it. Enter changes to grades in overrides.csv or with `bayeslab "
    "review`, then move the file away and try again; or use another --out"
)
_BATCH = 1000  # files at a time: each batch is held in memory, and rewrites the ledger


class Written(Struct):
    """What is noted of one student's files."""

    hash: str  # of all that they show, and of their bytes
    member: str  # the name of the student's file in feedback.zip, if their LMS takes one
    answers: dict[str, str]  # as HTML, since formulas are slow to typeset
    typed: str  # a hash of what those were made from


def student_files(key: str) -> tuple[str, str, str]:
    return f"results/{key}.json", f"feedback/{key}.html", f"instructor-only/{key}.html"


def result_file(standing: Standing) -> tuple[str, bytes]:
    return student_files(standing.key)[0], msgspec.json.encode(standing.result.for_student())


def write_reports(graded: GradedClass, overview: Overview) -> set[str]:
    """Returns the names of all reports, also of those that were up to date."""
    folder, packed = graded.folder, io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        written = _StudentReports(graded, overview).write(archive)
    files = dict(_class_files(graded, overview, written))
    if archive.filelist:
        files["feedback.zip"] = packed.getvalue()
    folder.own_files.write(files, ADVICE)
    folder.remember(WRITTEN, written)
    return {*files, *(name for key in written for name in student_files(key))}


class _StudentReports:
    """One student's full result is in memory at a time, however large the class."""

    def __init__(self, graded: GradedClass, overview: Overview) -> None:
        self.graded, self.folder, self.kit = graded, graded.folder, graded.kit
        self.names = overview.names
        self.pairs: dict[str, list[Pair]] = defaultdict(list)
        for pair in overview.pairs:
            self.pairs[pair.one.key].append(pair)
            self.pairs[pair.other.key].append(pair)
        self.before = self.folder.recall(WRITTEN, dict[str, Written]) or {}
        self.batch: dict[str, bytes] = {}

    def write(self, archive: zipfile.ZipFile) -> dict[str, Written]:
        """Each student's attachment goes into `archive`, which becomes feedback.zip."""
        settings = msgspec.json.encode(self.kit.settings)
        common = digest(self.kit.fingerprint, settings, *pages.template_sources())
        keys, written = list(self.names), {}
        with self._old_archive() as old_archive:
            for index, key in enumerate(keys):
                steps = pages.neighbours(keys, index)
                sources = digest(common, steps, self._shown(key))
                kept = self._kept(key, sources, old_archive)
                written[key], attachment = kept or self._made(key, sources, steps)
                if member := written[key].member:
                    archive.writestr(zipfile.ZipInfo(member), attachment, zipfile.ZIP_DEFLATED, 1)
                if len(self.batch) >= _BATCH or key == keys[-1]:
                    self.folder.own_files.write(self.batch, ADVICE)
                    self.batch = {}
        return written

    def _old_archive(self) -> zipfile.ZipFile:
        path = self.folder.path / "feedback.zip"
        if self.before and path.is_file():
            return zipfile.ZipFile(path)
        return zipfile.ZipFile(io.BytesIO(), "w")  # an empty one

    def _shown(self, key: str) -> bytes:
        """All that this student's files tell of them. The raw result is known by its inputs."""
        graded, name = self.graded, self.names.get
        inputs = graded.summary(graded.author(key)).inputs
        pairs = [(pair.id, name(pair.one.key), name(pair.other.key)) for pair in self.pairs[key]]
        return msgspec.json.encode([inputs, graded.standing(key), graded.students[key], pairs])

    def _kept(
        self, key: str, sources: str, old_archive: zipfile.ZipFile
    ) -> tuple[Written, bytes] | None:
        """The student's note and attachment, if their files are all there and up to date."""
        try:
            written = self.before[key]
            attachment = old_archive.read(written.member) if written.member else b""
            contents = [(self.folder.path / name).read_bytes() for name in student_files(key)]
        except (KeyError, FileNotFoundError):
            return None
        is_current = written.hash == digest(sources, attachment, *contents)
        return (written, attachment) if is_current else None

    def _made(self, key: str, sources: str, steps: pages.Neighbours) -> tuple[Written, bytes]:
        """The student's new note and attachment. Their files join the batch."""
        standing, hand_in = self.graded.standing_in_full(key), self.graded.students[key].hand_in
        typed = digest(self.kit.fingerprint, [answer.text for answer in standing.result.answers])
        old = self.before.get(key)
        answers = old.answers if old and old.typed == typed else pages.typeset(standing.result)
        feedback = pages.class_feedback(standing, answers, self.kit)
        staff_page = pages.render(
            "student.html",
            kit=self.kit,
            site=pages.Site(self.names, "../"),
            standing=standing,
            typeset=answers,
            steps=steps,
            pairs=self.pairs[key],
        )
        contents = result_file(standing)[1], feedback.encode(), staff_page
        self.batch.update(zip(student_files(key), contents, strict=True))
        member, attachment = "", b""
        if hand_in.route:
            text = pages.feedback_text(standing)
            member, attachment = system_of(hand_in).feedback_file(hand_in, feedback, text)
        return Written(digest(sources, attachment, *contents), member, answers, typed), attachment


def _class_files(
    graded: GradedClass, overview: Overview, written: dict[str, Written]
) -> Iterator[tuple[str, bytes]]:
    def page(template: str, path: str, **values: object) -> tuple[str, bytes]:
        site = pages.Site(overview.names, "../" * path.count("/"))
        return path, pages.render(template, kit=graded.kit, site=site, **values)

    yield "grades.csv", overview.as_csv()
    yield page("index.html", "index.html", overview=overview)
    for name, rubric in graded.rubrics.items():
        answers = [
            (row.key, answer, written[row.key].answers[name])
            for row in overview.rows
            for answer in row.result.answers
            if answer.id == name
        ]
        values = {"question": Question.of(graded.kit, name), "rubric": rubric, "answers": answers}
        yield page("question.html", f"questions/{name}.html", **values)
    ids = [pair.id for pair in overview.pairs]
    for index, pair in enumerate(overview.pairs):
        path = f"instructor-only/pairs/{pair.id}.html"
        yield page("pair.html", path, pair=pair, steps=pages.neighbours(ids, index))

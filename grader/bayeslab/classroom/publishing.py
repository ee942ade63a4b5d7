"""Writing a graded class's reports. `grade-class` and the desk's button both end here."""

import dataclasses
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

import msgspec

from bayeslab.classroom.decisions import Decision
from bayeslab.classroom.filling import Grade, fill_gradebook
from bayeslab.classroom.folder import GRADEBOOK_ENTRIES, REGRADES
from bayeslab.classroom.gradebook import read_gradebook
from bayeslab.classroom.graded_class import GradedClass
from bayeslab.classroom.lms import feedback_file
from bayeslab.classroom.regrades import published_now
from bayeslab.classroom.similarity.evidence import noted_pairs, without_partners
from bayeslab.engine.result import Result
from bayeslab.reports import pages
from bayeslab.reports.markup import Markup
from bayeslab.reports.overview import Overview
from bayeslab.reports.pairs import Pair
from bayeslab.reports.questions import Question
from bayeslab.reports.standing import Standing

ADVICE = (
    "it is not as bayeslab wrote it. Enter changes to grades in overrides.csv or with `bayeslab "
    "review`, then move the file away and try again; or use another --out"
)
GRADEBOOKS = ("gradebook.csv", "gradebook.xls")
_CLASS_FILES = ("grades.csv", "index.html", "feedback.zip")
_BATCH = 1000  # files at a time: each batch is held in memory, and rewrites the ledger

File = tuple[str, bytes]


def student_files(key: str) -> tuple[str, str, str]:
    return f"results/{key}.json", f"feedback/{key}.html", f"instructor-only/{key}.html"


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


def result_file(standing: Standing) -> File:
    return student_files(standing.key)[0], msgspec.json.encode(standing.result.for_student())


def markup_of(graded: GradedClass, key: str, result: Result) -> Markup:
    """Colouring and typesetting take most of a page's time, so they are done once for a result."""
    author = graded.author(key)
    inputs, name = graded.summary(author).inputs, f"markup/{author}"
    noted = graded.folder.recall(name, tuple[str, Markup])
    if noted and noted[0] == inputs:
        return noted[1]
    markup = Markup.of(result)
    graded.folder.remember(name, (inputs, markup))
    return markup


def publish(graded: GradedClass) -> Overview:
    moved = _note_regrades(graded)
    pairs = without_partners(noted_pairs(graded), graded)
    overview = Overview(graded.kit, graded.standings(), pairs, _lists(graded))
    gradebook = _filled_gradebook(graded, overview)
    own, written = graded.folder.own_files, set[str]()
    files = _files(graded, overview)
    while batch := dict(islice(files, _BATCH)):
        own.write(batch, ADVICE)
        written.update(batch)
    set_aside = dict(_set_aside(graded))
    kept = ("absent/", *(() if gradebook else GRADEBOOKS))
    outdated = [name for name in own.ledger().keys() - written if not name.startswith(kept)]
    own.write(gradebook | set_aside, ADVICE, remove=outdated)
    overview.lists = {"Grade moved": moved} | overview.lists
    return overview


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


def _lists(graded: GradedClass) -> dict[str, list[str]]:
    """All that was typed or handed in, and that the grades do not show."""
    lists = defaultdict(list, {heading: list(items) for heading, items in graded.run.lists.items()})
    students, in_force = graded.students, set[str]()

    def note(heading: str, name: str, decision: Decision) -> None:
        item = f"{name} ({decision.question})" if decision.question else name
        lists[heading] += [item] if item not in lists[heading] else []

    for key, decisions in graded.decisions.items():
        student = students.get(key)
        for decision in decisions:
            in_force.add(decision.id)
            if not key or decision.kind == "seen":
                continue
            if not student or student.source == "absent":
                name = student.name if student else key
                note("Override not applied: not in this download", name, decision)
            elif decision.question and decision.question not in graded.kit.tasks:
                note("Override not applied: the task is off", student.name, decision)
            elif not graded.has_grade(key) and decision.kind != "due":
                note("Override not applied: no work and no score", student.name, decision)
    for row in graded.rows:
        if row.id not in in_force:
            note("Override replaced at the desk", students[row.student].name, row)
    for rubric in graded.rules.rubrics.values():
        for decision in rubric.outdated:
            note("Rubric item: the kit's new value replaces the desk's", decision.by, decision)
    for standing in graded.standings():
        if standing.result.fault:
            lists["The grader broke on"].append(standing.name)
        if standing.problems:
            lists["No final grade until these decisions are settled"].append(standing.name)
        timed = students[graded.author(standing.key)].hand_in.submitted_at
        if standing.late and graded.kit.settings.late and not timed:
            lists["Late, with no penalty: the download tells no time"].append(standing.name)
    return dict(lists)


def _filled_gradebook(graded: GradedClass, overview: Overview) -> dict[str, bytes]:
    folder, run = graded.folder, graded.run
    if not run.gradebook:
        earlier = [name for name in GRADEBOOKS if (folder.path / name).exists()]
        overview.lists["From an earlier run; --gradebook renews it"] = earlier
        return {}
    grades = []
    for row in overview.rows:
        work = dataclasses.replace(graded.students[row.key].hand_in, student=row.name)
        score = None if row.withheld else row.result.score
        grades.append(Grade(work, score, row.result.max_score, row.withheld))
    book = read_gradebook(folder.notes / run.gradebook)
    column = book.choose(run.column, run.download_title)
    ours = folder.recall(GRADEBOOK_ENTRIES, dict[str, list[float]]) or {}
    filled = fill_gradebook(book, column, grades, ours, run.overwrite)
    folder.remember(GRADEBOOK_ENTRIES, ours)
    overview.gradebook = f"{filled.entered} grades are in the column {column.title}."
    overview.lists |= filled.problems
    return filled.files


def _files(graded: GradedClass, overview: Overview) -> Iterator[File]:
    """One student's full result is in memory at a time, however large the class."""
    kit, keys = graded.kit, [row.key for row in overview.rows]
    names = {row.key: row.name for row in overview.rows}
    site = pages.Site(names, "../")
    pairs: dict[str, list[Pair]] = defaultdict(list)
    for pair in overview.pairs:
        for side in (pair.one, pair.other):
            pairs[side.key].append(pair)
    answers = defaultdict(list)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for index, key in enumerate(keys):
            standing = graded.standing_in_full(key)
            markup = markup_of(graded, key, standing.result)
            _, feedback_name, staff_name = student_files(key)
            page = pages.class_feedback(standing, markup, kit)
            yield result_file(standing)
            yield feedback_name, page.encode()
            values = pages.report(standing, standing.result, markup)
            values["previous"], values["next"] = pages.neighbours(keys, index)
            values |= {"kit": kit, "site": site, "pairs": pairs[key]}
            yield staff_name, pages.render("student.html", **values)
            hand_in = graded.students[key].hand_in
            if member := feedback_file(hand_in, page, pages.feedback_text(standing)):
                archive.writestr(zipfile.ZipInfo(member[0]), member[1], zipfile.ZIP_DEFLATED, 1)
            for answer in standing.result.answers:
                answers[answer.id].append((key, answer, markup.answers.get(answer.id, "")))
    if archive.filelist:
        yield "feedback.zip", packed.getvalue()
    for name, rubric in graded.rules.rubrics.items():
        values = {"question": Question.of(kit, name), "rubric": rubric, "answers": answers[name]}
        yield f"questions/{name}.html", pages.render("question.html", kit=kit, site=site, **values)
    ids = [pair.id for pair in overview.pairs]
    for index, pair in enumerate(overview.pairs):
        values = {"kit": kit, "site": pages.Site(names, "../../"), "pair": pair}
        values["previous"], values["next"] = pages.neighbours(ids, index)
        yield f"instructor-only/pairs/{pair.id}.html", pages.render("pair.html", **values)
    yield "grades.csv", overview.as_csv()
    yield (
        "index.html",
        pages.render("index.html", kit=kit, site=pages.Site(names), overview=overview),
    )


def _set_aside(graded: GradedClass) -> Iterator[File]:
    """The last pages of those who are gone, so that nobody hands them back by mistake."""
    ledger = graded.folder.own_files.ledger()
    for student in graded.students.values():
        current = {student.key} if graded.has_grade(student.key) else set()
        for key in {student.key, *student.former_keys} - current:
            for name in student_files(key)[:2]:
                if name in ledger and (path := graded.folder.path / name).is_file():
                    yield f"absent/{path.name}", path.read_bytes()

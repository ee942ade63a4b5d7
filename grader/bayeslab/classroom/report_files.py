"""The pages, results and tables of a graded class, each as a name and its bytes."""

import hashlib
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from bayeslab.classroom.graded_class import GradedClass
from bayeslab.classroom.lms import feedback_file
from bayeslab.engine.result import Result
from bayeslab.reports import pages
from bayeslab.reports.markup import Markup
from bayeslab.reports.overview import Overview
from bayeslab.reports.pairs import Pair
from bayeslab.reports.questions import Question
from bayeslab.reports.standing import Standing

File = tuple[str, bytes]


def student_files(key: str) -> tuple[str, str, str]:
    return f"results/{key}.json", f"feedback/{key}.html", f"instructor-only/{key}.html"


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


def report_files(graded: GradedClass, overview: Overview) -> Iterator[File]:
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
    index_page = pages.render("index.html", kit=kit, site=pages.Site(names), overview=overview)
    yield "index.html", index_page


def digest(graded: GradedClass, overview: Overview) -> str:
    """A hash of all that `report_files` reads, which takes far less time than they do."""
    kit, keys = graded.kit, [row.key for row in overview.rows]
    templates = sorted(Path(pages.__file__).with_name("templates").iterdir())
    sources = (
        [overview.rows, overview.pairs, overview.lists, overview.gradebook],
        [(graded.students[key], graded.summary(graded.author(key)).inputs) for key in keys],
        [kit.fingerprint, kit.settings, graded.rules.rubrics],
        [path.read_bytes() for path in templates],
    )
    return hashlib.sha256(msgspec.json.encode(sources)).hexdigest()

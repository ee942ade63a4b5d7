"""The pages, results and tables of a graded class. All are made, and those that differ written."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator

import msgspec

from bayeslab.classroom.grades.graded_class import GradedClass
from bayeslab.classroom.lms import system_of
from bayeslab.reports import pages
from bayeslab.reports.final_grade import FinalGrade
from bayeslab.reports.overview import Overview
from bayeslab.reports.pairs import Pair
from bayeslab.reports.questions import Question

ADVICE = (
    "it is not as bayeslab wrote it. Enter changes to grades in overrides.csv or with `bayeslab "
    "review`, then move the file away and try again; or use another --out"
)
_BATCH = 1000  # files at a time: each batch is held in memory, and rewrites the ledger


def student_files(key: str) -> tuple[str, str, str]:
    return f"results/{key}.json", f"feedback/{key}.html", f"instructor-only/{key}.html"


def result_file(final: FinalGrade) -> tuple[str, bytes]:
    return student_files(final.key)[0], msgspec.json.encode(final.result.for_student())


def write_reports(graded: GradedClass, overview: Overview) -> set[str]:
    """Returns the names of all reports. One student's full result is in memory at a time."""
    own_files, keys, packed = graded.folder.own_files, list(overview.names), io.BytesIO()
    pairs: dict[str, list[Pair]] = defaultdict(list)
    for pair in overview.pairs:
        pairs[pair.one.key].append(pair)
        pairs[pair.other.key].append(pair)
    typeset = {row.key: pages.typeset(row.result) for row in overview.rows}
    batch: dict[str, bytes] = {}
    with zipfile.ZipFile(packed, "w") as archive:
        for index, key in enumerate(keys):
            final, hand_in = graded.final_grade_in_full(key), graded.students[key].hand_in
            shown = pages.student_values(final, typeset[key])
            feedback = pages.class_feedback(shown, graded.kit)
            site, steps = pages.Site(overview.names, "../"), pages.neighbours(keys, index)
            staff_page = pages.render(
                "student.html", kit=graded.kit, site=site, steps=steps, pairs=pairs[key], **shown
            )
            contents = result_file(final)[1], feedback.encode(), staff_page
            batch.update(zip(student_files(key), contents, strict=True))
            if hand_in.route:  # their LMS takes a file for them
                text = pages.feedback_text(final)
                name, attachment = system_of(hand_in).feedback_file(hand_in, feedback, text)
                archive.writestr(zipfile.ZipInfo(name), attachment, zipfile.ZIP_DEFLATED, 1)
            if len(batch) >= _BATCH:
                own_files.write(batch, ADVICE)
                batch = {}
    files = dict(_class_files(graded, overview, typeset))
    if archive.filelist:
        files["feedback.zip"] = packed.getvalue()
    own_files.write(batch | files, ADVICE)
    return {*files, *(name for key in keys for name in student_files(key))}


def _class_files(
    graded: GradedClass, overview: Overview, typeset: dict[str, dict[str, str]]
) -> Iterator[tuple[str, bytes]]:
    def page(template: str, path: str, **values: object) -> tuple[str, bytes]:
        site = pages.Site(overview.names, "../" * path.count("/"))
        return path, pages.render(template, kit=graded.kit, site=site, **values)

    yield "grades.csv", overview.as_csv()
    yield page("index.html", "index.html", overview=overview)
    for name, rubric in graded.rubrics.items():
        answers = [
            (row.key, answer, typeset[row.key][name])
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

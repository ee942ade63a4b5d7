"""Feedback reaches its student, and opens under the name that the LMS gives it."""

import ast
import io
import tarfile
import zipfile
from xml.etree import ElementTree

import nbformat
import pytest

from bayeslab.classroom.enrolment.download import read_download
from bayeslab.classroom.lms import system_of
from support import write

PAGE = "<h1>Zoë: 89/100</h1>"
TEXT = 'Zoë: 89/100\n```\n"""<b>$\\oops$ & 李明\rimport os\n' + "a line\n" * 70


def feedback_for(tmp_path, *paths):
    (work,) = read_download(
        write(tmp_path / "class", dict.fromkeys(paths, "")), tmp_path / "o"
    ).works
    return system_of(work).feedback_file(work, PAGE, TEXT) if work.route else None


def in_python(data):
    assert not ast.parse(data).body
    return data.decode()


def in_notebook(data):
    nbformat.validate(notebook := nbformat.reads(data.decode(), as_version=4))
    return notebook.cells[0].source


def in_zip(data):
    return zipfile.ZipFile(io.BytesIO(data)).read("feedback.html").decode()


def in_gzipped_tar(data):
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:gz") as archive:
        return archive.extractfile("feedback.html").read().decode()


def in_docx(data):
    document = zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml")
    return "".join(ElementTree.fromstring(document).itertext())


@pytest.mark.parametrize(
    ("upload", "suffix", "opened"),
    [
        ("core-1.PY", ".py", in_python),
        ("core.ipynb", ".ipynb", in_notebook),
        ("core.zip", ".zip", in_zip),
        ("core.tar-1.gz", ".tar.gz", in_gzipped_tar),
        ("core.docx", ".docx", in_docx),
        ("core.html", ".html", bytes.decode),
        ("core", "", bytes.decode),
    ],
)
def test_canvas_feedback_is_of_the_uploads_type(tmp_path, upload, suffix, opened):
    path, data = feedback_for(tmp_path, f"ngzoe_LATE_4821_7001_{upload}")
    assert path == f"ngzoe_LATE_4821_7001_feedback{suffix}"
    assert "Zoë: 89/100" in opened(data)


def test_a_pdf_has_as_many_pages_as_it_needs_and_no_date(tmp_path):
    _, data = feedback_for(tmp_path, "ngzoe_4821_7001_hw.pdf")
    assert data.startswith(b"%PDF") and b"/Count 2" in data and b"CreationDate" not in data


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["ng_4821_7001_hw.py", "ng_4821_7002_plot.png"], "ng_4821_7001_feedback.py"),
        (["ng_4821_7001_hw.docx", "ng_4821_7002_plot.png"], "ng_4821_7001_feedback.docx"),
        (["ng_4821_7001_hw.tar", "ng_4821_7002_hw.pdf"], "ng_4821_7001_feedback.tar"),
        (["team_7_4821_7001_hw.py"], "teamx7_4821_7001_feedback.py"),  # 7 is not the user
        (["Ng_7_assignsubmission_file/hw.py"], "Ng_7_assignsubmission_file/feedback.html"),
        (
            ["5-8 - Ng - May 4, 2026 905 PM - hw.py"],
            "5-8 - Ng - May 4, 2026 905 PM - feedback.html",
        ),
        (["Default group_assignsubmission_file/hw.py"], None),
        (["ng_zoe4821_question_555_7001_hw.py"], None),
    ],
)
def test_where_feedback_goes(tmp_path, paths, expected):
    member = feedback_for(tmp_path, *paths)
    assert (member and member[0]) == expected

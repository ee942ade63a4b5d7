"""A student's feedback as a file of a given type, for an LMS that chooses the file's name."""

import gzip
import html
import io
import json
import re
import tarfile
import textwrap
import warnings
import zipfile

lazy from matplotlib.backends.backend_pdf import PdfPages
lazy from matplotlib.figure import Figure

_BEST_FIRST = ".html .htm .zip .ipynb .py .txt .md .tar.gz .tgz .tar .pdf .docx"
_PDF_COLUMNS, _PDF_LINES = 100, 66
_OFFICE = "http://schemas.openxmlformats.org"
_DOCX_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.'
    'relationships+xml"/><Override PartName="/word/document.xml" ContentType="application/'
    'vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
    f'<Relationship Id="text" Type="{_OFFICE}/officeDocument/2006/relationships/officeDocument" '
    'Target="word/document.xml"/></Relationships>',
}


def suffix_of(name: str) -> str:
    """Canvas numbers a second upload before the last dot, as in hw.tar-1.gz."""
    match = re.search(r"(\.tar(?=[-\d]*\.gz$))?[-\d]*(\.\w+)$", name.lower())
    return "".join(match.groups("")) if match else ""


def preference(name: str) -> int:
    """The lower, the better a file of this name can show feedback."""
    suffix, order = suffix_of(name), _BEST_FIRST.split()
    return order.index(suffix) if suffix in order else len(order)


def feedback_as(name: str, page: str, text: str) -> bytes:
    """The HTML `page` where a file called `name` can hold it, and otherwise the `text`."""
    match suffix_of(name):
        case ".html" | ".htm":
            return page.encode()
        case ".zip":
            return _zip({"feedback.html": page})
        case ".tar":
            return _tar(page)
        case ".tar.gz" | ".tgz":
            return gzip.compress(_tar(page), mtime=0)
        case ".py":
            return "".join(f"# {line}".rstrip() + "\n" for line in text.splitlines()).encode()
        case ".ipynb" | ".json":  # a browser saves a notebook as hw.ipynb.json
            return _notebook(text)
        case ".md":
            return textwrap.indent(text, "    ").encode()
        case ".pdf":
            return _pdf(text)
        case ".docx":
            return _docx(text)
        case _:
            return text.encode()


def _zip(files: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _tar(page: str) -> bytes:
    packed, member = io.BytesIO(), tarfile.TarInfo("feedback.html")
    member.size = len(page.encode())
    with tarfile.open(fileobj=packed, mode="w") as archive:
        archive.addfile(member, io.BytesIO(page.encode()))
    return packed.getvalue()


def _notebook(text: str) -> bytes:
    """Indented, the text is a code block, so nothing in it is taken for markup."""
    source = "# Feedback\n\n" + textwrap.indent(text, "    ")
    cell = {"cell_type": "markdown", "metadata": {}, "source": source.splitlines(keepends=True)}
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def _pdf(text: str) -> bytes:
    wrapped = (textwrap.wrap(line, _PDF_COLUMNS) or [""] for line in text.split("\n"))
    lines = [piece for pieces in wrapped for piece in pieces]
    packed = io.BytesIO()
    # Matplotlib warns of each character that its font lacks, and draws a box.
    with (
        warnings.catch_warnings(action="ignore"),
        PdfPages(packed, metadata={"CreationDate": None}) as pdf,
    ):
        for start in range(0, len(lines), _PDF_LINES):
            sheet, shown = Figure(figsize=(8.27, 11)), "\n".join(lines[start : start + _PDF_LINES])
            sheet.text(0.08, 0.95, shown, family="monospace", size=8, va="top", parse_math=False)
            pdf.savefig(sheet)
    return packed.getvalue()


def _docx(text: str) -> bytes:
    lines = (f'<t xml:space="preserve">{html.escape(line)}</t>' for line in text.splitlines())
    body = f"<body><p><r>{'<br/>'.join(lines)}</r></p></body>"
    document = f'<document xmlns="{_OFFICE}/wordprocessingml/2006/main">{body}</document>'
    return _zip(_DOCX_PARTS | {"word/document.xml": document})

"""The starter of each part, as a script and as a notebook that teaches as it goes."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from bayeslab.authoring.audit import audit
from bayeslab.authoring.chapter import pieces
from bayeslab.authoring.chapter_text import course_line
from bayeslab.authoring.stubs import starter_blocks
from bayeslab.engine.kit import Kit

_SET_UP = """# On Colab: upload the homework's zip in the Files panel, then run this cell.
import sys
import zipfile
from pathlib import Path

if "google.colab" in sys.modules and not Path("bayeslab").exists():
    for archive in Path().glob("*.zip"):
        zipfile.ZipFile(archive).extractall()
    %pip install --quiet -r requirements.txt

from bayeslab.notebook import check"""
_ANSWER_HERE = "**Your answer** (double-click here and type below; LaTeX goes between `$` signs):"


def script(kit: Kit, part: str) -> str:
    return "".join(block.text for block in starter_blocks(kit, part))


def notebook(kit: Kit, part: str) -> str:
    cells = []
    for kind, text in pieces(kit, part):
        if kind == "text":
            cells.append(new_markdown_cell(text))
        elif kind == "written":
            cells.append(new_markdown_cell(_ANSWER_HERE))
        else:
            cells.append(new_code_cell(f'check("{text}")' if kind == "check" else text))
    cells.insert(1, new_code_cell(_SET_UP))
    if line := course_line(kit):
        cells.insert(0, new_markdown_cell(line))
    cells.append(new_markdown_cell("## Before you hand in\n\nRun all public checks once more."))
    cells.append(new_code_cell(f'check("{part}")'))
    for number, cell in enumerate(cells, 1):
        cell.id = f"cell-{number}"  # random ids would make every derived copy differ
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return f"{nbformat.writes(new_notebook(cells=cells, metadata={'kernelspec': kernel}))}\n"


def starter_files(kit: Kit) -> dict[str, str]:
    files: dict[str, str] = {}
    for part in kit.parts:
        files |= {f"{part}.py": script(kit, part), f"{part}.ipynb": notebook(kit, part)}
    audit(kit, {name: text.encode() for name, text in files.items()})
    return files

"""The starter of each part, as a script and as a notebook that teaches as it goes."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from bayeslab.authoring.audit import audit
from bayeslab.authoring.chapter import pieces
from bayeslab.authoring.chapter_text import course_line
from bayeslab.authoring.stubs import starter_blocks
from bayeslab.engine.kit import Kit
from bayeslab.notebook.unfinished import MARK

# Plain Python, without `%pip`, so that reading a notebook need not import IPython.
_SET_UP = """\
# Run this cell first. On Colab, upload the homework's zip in the Files panel before you do.
import os
import sys
import zipfile
from pathlib import Path


def homework_folders():
    found = (Path().glob("*/" * depth + "checks/assignment.toml") for depth in range(4))
    return (path.parents[1].absolute() for paths in found for path in paths)


if "google.colab" in sys.modules:
    for pattern in ["*.zip", "*.zip", "*/*.zip"]:  # a zip may hold another
        for archive in [] if any(homework_folders()) else list(Path().glob(pattern)):
            if zipfile.is_zipfile(archive):
                with zipfile.ZipFile(archive) as packed:
                    new = [name for name in packed.namelist() if not Path(name).exists()]
                    packed.extractall(members=new)
    if not any(homework_folders()):
        sys.exit("Upload the homework's zip in the Files panel, wait for it, and run this again.")
    os.chdir(next(homework_folders()))
    sys.path.insert(0, os.getcwd())
    get_ipython().run_line_magic("pip", "install --quiet -r requirements.txt")

from bayeslab.notebook import check, hand_in, set_up

set_up()"""
_EXPERIMENT = f"{MARK}, not graded. Delete this line to see its errors in full."
_LAST_STEP = """## Before you hand in

Save the notebook, and then run the cell below. It runs the public checks on the **saved file**,
as the grader will, and names the files to hand in. Hand in this notebook as an `.ipynb` file, not
as a PDF."""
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
        elif kind == "code":
            cells.append(new_code_cell(f"{_EXPERIMENT}\n{text}"))
        else:
            cells.append(new_code_cell(f'check("{text}")' if kind == "check" else text))
    cells.insert(1, new_code_cell(_SET_UP))
    if line := course_line(kit):
        cells.insert(0, new_markdown_cell(line))
    cells.append(new_markdown_cell(_LAST_STEP))
    cells.append(new_code_cell(f'hand_in("{part}")'))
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

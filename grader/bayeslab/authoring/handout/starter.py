"""The kit's starter/ folder: each part as a script, and as a notebook that teaches as it goes."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from bayeslab.authoring.handout.audit import audit
from bayeslab.authoring.handout.chapter import pieces
from bayeslab.authoring.handout.chapter_text import course_line
from bayeslab.authoring.handout.stubs import starter_blocks
from bayeslab.authoring.homework import Files
from bayeslab.engine.kit import Kit
from bayeslab.notebook.unfinished import MARK
from bayeslab.own_files import OwnFiles
from bayeslab.workers.pool import cores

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


def starter_files(kit: Kit) -> Files:
    """By their names within starter/."""
    files: Files = {}
    with ThreadPoolExecutor(cores()) as threads:  # each part's figures take seconds to measure
        notebooks = list(threads.map(partial(notebook, kit), kit.parts))
    for part, text in zip(kit.parts, notebooks, strict=True):
        files |= {
            f"{part}.py": script(kit, part).encode(),
            f"{part}.ipynb": text.encode(),
        }
    audit(kit, files)
    return files


def write_starter(kit: Kit) -> None:
    """What was derived for a part that no longer exists is deleted."""
    own = OwnFiles(kit.root / "starter")
    parts = Kit.open(kit.root, "all").parts
    gone = [name for name in own.ledger() if Path(name).stem not in parts]
    advice = (
        "it was edited by hand, but is derived. Make that edit in solution/ or assignment/, "
        "then delete the file and run `bayeslab starter`"
    )
    own.write(starter_files(kit), advice, remove=gone)


def stale_files(kit: Kit) -> Iterator[str]:
    for name, data in starter_files(kit).items():
        path = kit.root / "starter" / name
        if not path.is_file() or path.read_bytes().replace(b"\r\n", b"\n") != data:
            yield f"starter/{name}"

"""The plots that a chapter's cells draw with the solution, for the handout.

A plot that graded code draws is an answer, and is left out. So is one whose cell says `# no plot`.
"""

import base64
import json
import mimetypes
import re
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.authoring.handout.figures import run_module
from bayeslab.authoring.python_names import cells
from bayeslab.engine.kit import Kit
from bayeslab.engine.running.frames import stack
from bayeslab.engine.running.local import AS_IN_THE_GRADER
from bayeslab.notebook.unfinished import MARK
lazy from bayeslab import experiments

Plots = list[list[str]]  # for each cell of the chapter, its images as data: addresses


def plots(kit: Kit, part: str) -> Plots:
    """Drawn in a process of its own, in a folder that has the data files as a student's has."""
    code = cells(read_chapter(kit, part))
    if not any("matplotlib" in cell for cell in code):
        return []
    with tempfile.TemporaryDirectory() as folder:
        if (datasets := kit.root / "datasets").is_dir():
            shutil.copytree(datasets, Path(folder, "datasets"))
        job = Path(folder, "job.json")
        job.write_text(json.dumps([str(kit.root / "solution" / f"{part}.py"), code, kit.names]))
        command, what = [__spec__.name, str(job)], f"assignment/{part}.md: drawing its plots"
        for line in run_module(command, kit.root, what, job.parent, AS_IN_THE_GRADER).splitlines():
            if line.startswith("This experiment"):  # a cell may fail on purpose
                print(f"Warning: assignment/{part}.md, with the solution: {line}", file=sys.stderr)
        drawn: Plots = json.loads(job.read_text())
    return drawn


def _draw(job: Path) -> None:
    """The plots take the place of the job in its file, since the cells print."""
    solution, code, graded = json.loads(job.read_text())
    experiments.draw_inline()
    drawn: Plots = [[] for _ in code]
    answers = {n for n, cell in enumerate(code, 1) if re.search(r"(?im)^\s*# *no plot\b", cell)}
    by_graded_code = _note_drawing(solution, graded)

    def keep(number: int, suffix: str, data: bytes) -> None:
        if by_graded_code:
            answers.add(number)
            by_graded_code.clear()
        if (kind := mimetypes.types_map[suffix]).startswith("image/") and number not in answers:
            drawn[number - 1].append(f"data:{kind};base64,{base64.b64encode(data).decode()}")

    experiments.run(Path(solution), [f"{MARK}\n{cell}" for cell in code], keep)
    job.write_text(json.dumps(drawn, indent=0))


def _note_drawing(solution: str, graded: list[str]) -> set[str]:
    """A set that gains each graded name whose code makes a line, a bar or any part of a figure."""
    names: set[str] = set()
    artist: Any = import_module("matplotlib.artist").Artist
    make = artist.__init__

    def make_and_note(self: object) -> None:
        codes = (frame.f_code for frame in stack(sys._getframe()))
        running = {c.co_qualname.partition(".")[0] for c in codes if c.co_filename == solution}
        names.update(running.intersection(graded))
        make(self)

    artist.__init__ = make_and_note
    return names


if __name__ == "__main__":
    _draw(Path(sys.argv[1]))

"""The plots that a chapter's cells draw with the solution, for the handout."""

import base64
import json
import mimetypes
import shutil
import sys
import tempfile
from pathlib import Path

from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.authoring.handout.figures import run_module
from bayeslab.authoring.python_names import cells
from bayeslab.engine.kit import Kit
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
        job.write_text(json.dumps([str(kit.root / "solution" / f"{part}.py"), code]))
        command, what = [__spec__.name, str(job)], f"assignment/{part}.md: drawing its plots"
        for line in run_module(command, kit.root, what, job.parent, AS_IN_THE_GRADER).splitlines():
            if line.startswith("This experiment"):  # a cell may fail on purpose
                print(f"Warning: assignment/{part}.md, with the solution: {line}", file=sys.stderr)
        drawn: Plots = json.loads(job.read_text())
    return drawn


def _draw(job: Path) -> None:
    """The plots take the place of the job in its file, since the cells print."""
    solution, code = json.loads(job.read_text())
    drawn: Plots = [[] for _ in code]

    def keep(number: int, suffix: str, data: bytes) -> None:
        if (kind := mimetypes.types_map[suffix]).startswith("image/"):
            drawn[number - 1].append(f"data:{kind};base64,{base64.b64encode(data).decode()}")

    experiments.run(Path(solution), [f"{MARK}\n{cell}" for cell in code], keep)
    job.write_text(json.dumps(drawn, indent=0))


if __name__ == "__main__":
    _draw(Path(sys.argv[1]))

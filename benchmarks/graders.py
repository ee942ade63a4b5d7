"""Each grader in its best set-up: what to write beforehand, what to time, and its scores.

Every grader is a function of a `Job`. It keeps all cores busy, and returns the commands to time,
with a function that reads the total of the scores afterwards.
"""

import csv
import json
import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from measure import Command
from workload import BAYESLAB, for_a_peer, in_starter, notebook

Prepared = tuple[list[Command], Callable[[], float]]
CORES = len(os.sched_getaffinity(0))

_OTTER_LOOP = """
import sys
from otter.api import grade_submission
for path in sys.argv[1:]:
    sys.stdout.write(f"SCORE {grade_submission(path, 'autograder.zip', quiet=True).total}\\n")
"""
_CONFTEST = """
import os, runpy, pytest, direct
direct.install(without_pytest=False)
def name(item):
    return f"{item.path.stem[5:]}.{item.path.parent.parent.name}.{item.name[5:]}"
@pytest.fixture(scope="session")
def names():
    return runpy.run_path(os.environ["SUBMISSION"])
@pytest.fixture
def student(names, request):
    return direct.Student(names, name(request.node))
@pytest.fixture
def rng(request):
    return direct.generator(name(request.node))
def pytest_runtest_makereport(item, call):
    if call.when == "call" and not call.excinfo:
        os.write(1, b"\\nSCORE %d\\n" % direct.stored("checks")[name(item)]["points"])
"""
_FLOOR_LOOP = """
import gc, runpy, sys, direct, sklearn.naive_bayes
for number, path in enumerate(sys.argv[1:]):
    names = runpy.run_path(path)
    for check, described in direct.stored("checks").items():
        direct.run(check, names, compare=False)
        sys.stdout.write(f"SCORE {described['points']}\\n")
    if number == 0:
        gc.freeze()
"""


class Job(NamedTuple):
    folder: Path  # an empty one
    data: Path  # as `workload.prepare` wrote it
    sources: list[str]
    # "bare" is one cell of code, and "starter" our whole notebook. With "tagged", the instructor
    # has told the peers to skip its experiments.
    notebooks: str

    @property
    def points(self) -> dict[str, int]:
        """By check."""
        points: dict[str, int] = json.loads((self.data / "checks.json").read_text())
        return points

    def cells(self, source: str, *, peer: bool) -> list[dict[str, Any]]:
        if self.notebooks == "bare":
            return [{"source": source}]
        cells = in_starter(source)
        return for_a_peer(cells, experiments=self.notebooks == "starter") if peer else cells


def _shares(job: Job, suffix: str, *, peer: bool = True) -> list[list[str]]:
    """Write the submissions, and deal them out to the cores."""
    (job.folder / "class").mkdir()
    names = [f"class/s{i}{suffix}" for i in range(len(job.sources))]
    for name, source in zip(names, job.sources, strict=True):
        text = source if suffix == ".py" else notebook(job.cells(source, peer=peer))
        (job.folder / name).write_text(text)
    return [names[core::CORES] for core in range(min(CORES, len(names)))]


def _logged(folder: Path) -> Callable[[], float]:
    return lambda: sum(
        map(float, re.findall(rb"SCORE ([\d.]+)", (folder / "log.txt").read_bytes()))
    )


def _column(paths: list[Path]) -> float:
    tables = (csv.DictReader(path.read_text("utf-8-sig").splitlines()) for path in paths)
    return sum(float(row["score"] or 0) for table in tables for row in table)


def bayeslab(job: Job) -> Prepared:
    _shares(job, ".ipynb", peer=False)
    kit: Command = ["--kit", job.data / "kit"]
    if len(job.sources) == 1:
        grade: Command = [BAYESLAB, "grade", "class/s0.ipynb", "--json", *kit]
        return [grade], lambda: float(json.loads((job.folder / "log.txt").read_text())["score"])
    grade = [BAYESLAB, "grade-class", "class", "--out", "out", *kit]
    return [grade], lambda: _column([job.folder / "out/grades.csv"])


def otter(job: Job) -> Prepared:
    (job.folder / "tests").mkdir()
    lines = ["from otter.test_files import test_case", "OK_FORMAT = False", "name = 'core'"]
    for number, (check, points) in enumerate(job.points.items()):
        lines += [f"@test_case(points={points})", f"def test_{number}(env):"]
        lines.append(f"    import direct; direct.run({check!r}, env)")
    (job.folder / "tests/core.py").write_text("\n".join(lines))
    _run(job.folder, "otter", "generate", "-t", "tests", "-o", "autograder.zip")
    shares = _shares(job, ".ipynb")
    return [["python", "-c", _OTTER_LOOP, *share] for share in shares], _logged(job.folder)


def nbgrader(job: Job) -> Prepared:
    """A course folder per core, since they would wait for each other on one database."""

    def cell(name: str, source: str, **kind: Any) -> dict[str, Any]:
        fields = {"grade": False, "solution": False, "locked": False, "task": False}
        marks = fields | kind | {"grade_id": name.replace(".", "-"), "schema_version": 3}
        return {"source": source, "metadata": {"nbgrader": marks}}

    tests = [
        cell(c, f"import direct; direct.run({c!r}, globals())", grade=True, locked=True, points=p)
        for c, p in job.points.items()
    ]
    courses = [job.folder / f"course{core}" for core in range(min(CORES, len(job.sources)))]
    for core, course in enumerate(courses):
        files = {f"submitted/s{i}": source for i, source in enumerate(job.sources[core::CORES])}
        for place, source in ({"source": ""} | files).items():
            (course / place / "hw").mkdir(parents=True)
            work = job.cells(source, peer=True) if place != "source" else []
            cells = [*work, *tests]
            (course / place / "hw/hw.ipynb").write_text(notebook(cells))
        _run(course, "nbgrader", "generate_assignment", "hw")

    def total() -> float:
        for course in courses:
            _run(course, "nbgrader", "export", "--to", "grades.csv")
        return _column([course / "grades.csv" for course in courses])

    return [["env", "-C", c, "nbgrader", "autograde", "hw", "--force"] for c in courses], total


def pytest(job: Job) -> Prepared:
    (job.folder / "direct_fixtures.py").write_text(_CONFTEST)
    files = sorted(
        {f"{side}/core/test_{task}.py" for task, side, _ in (c.split(".") for c in job.points)}
    )
    options = "-qs -p direct_fixtures --noconftest --import-mode=importlib "
    options += f"--disable-plugin-autoload --tb=no -c {os.devnull} --rootdir {job.data}"
    checks = " ".join(str(job.data / "kit/grader/checks" / file) for file in files)
    loop = f'for s in "$@"; do SUBMISSION=$s python -m pytest {options} {checks}; done'
    shares = _shares(job, ".py")
    return [["bash", "-c", loop, "-", *share] for share in shares], _logged(job.folder)


def floor(job: Job) -> Prepared:
    """The checks' calls and no more, in one warm process per core: no isolation, no comparing."""
    shares = _shares(job, ".py")
    return [["python", "-c", _FLOOR_LOOP, *share] for share in shares], _logged(job.folder)


def _run(folder: Path, *command: str) -> None:
    subprocess.run(command, cwd=folder, check=True, capture_output=True)

"""Measure bayeslab beside otter-grader, nbgrader and plain pytest, on Linux. Needs uv.

uv run python benchmarks/run.py [--students N] [--only SECTION,SECTION]
"""

import argparse
import os
import runpy
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

import graders
import workload
from graders import Job
from measure import Cost, measure
from workload import BAYESLAB, ROOT, TYPICAL, distinct

Grader = Callable[[Job], graders.Prepared]
PEERS: list[Grader] = [graders.otter, graders.nbgrader, graders.pytest]
PEER_PACKAGES = ["otter-grader[grading]==7.0.0", "nbgrader==0.9.6"]
SECTIONS = "mixed,right,small,cold,regrade,kinds,scale,commands,misbehaving"
FULL_MARKS = {"reviews": 100, "small": 85}

SETTINGS, CHECK = "assignment/assignment.toml", "grader/checks/public/core/test_create_vocab.py"
KIT_EDITS = {  # a file, its old text and its new text
    "Nothing": (SETTINGS, "", ""),
    "A task's points": (SETTINGS, "points = 10", "points = 20"),
    "A check's title": (CHECK, '    """', '    """Now: '),
    "A check off": (SETTINGS, "off = []", 'off = ["create_vocab.public.empty_example"]'),
    "A small check's code": (CHECK, "    student.examples(", "    assert 1\n    student.examples("),
}
KINDS = {  # of student: old text and new text
    "Right": ("", ""),
    "A slip": ("] += 1", "] = 1"),
    "A bug that is no slip": ("set(d) if self.binary else d", "d"),
    "An endless loop": ("    vocab = {}", "    while True: pass"),
}
COMMANDS = [
    "bayeslab --help",
    "bayeslab init kit",
    "bayeslab grade kit/solution  # the kit's very first run",
    "bayeslab grade kit/solution",
    "bayeslab grade typical.py",
    "bayeslab release student --out hw",
    "cp typical.py hw/core.py && cd hw && pytest -k word_features",
    "cd hw && pytest",
    "bayeslab release gradescope --out autograder.zip",
    "bayeslab verify --kit kit",
    "bayeslab verify --kit kit --task create_vocab",
    "bayeslab starter --kit kit",
    "bayeslab release student --parts all --out all",
    "bayeslab grade kit/solution --parts all",
]
# Unconfined, as the peers run them, these would fill the memory or the disk.
UNBOUNDED = {
    "endless printing",
    "endless raw output",
    "endless file",
    "runaway memory",
    "huge result",
}


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def run(grader: Grader, job: Job, timeout: float = 3600) -> tuple[Cost, float]:
    """The cost, and the total of the scores."""
    os.environ["BENCHMARK_DATA"] = str(job.data)  # for direct.py
    commands, total = grader(job)
    cost = measure(*commands, folder=job.folder, timeout=timeout)
    return cost, total() if cost.finished else 0


class Benchmark:
    """Each public method prints one section."""

    def __init__(self, home: Path, students: int) -> None:
        self.home, self.students = home, students
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(
            PYTHONPATH=str(ROOT / "benchmarks"),
            XDG_CACHE_HOME=str(home / "cache"),
            OPENBLAS_NUM_THREADS="1",
        )
        for checks in FULL_MARKS:
            workload.prepare(home / checks, reviews=checks == "reviews")

    def mixed(self) -> None:
        sources, count = workload.mixed_class(self.students), self.students
        columns = "Wall s each", "CPU s each", "Peak MB", "Mean score", "Wall ratio"
        heading(f"Mixed class of {count}", "Grader", *columns)
        for grader in self._peers[:2]:
            run(grader, self._job("reviews", [TYPICAL]))  # so that its files are in the disk cache
        run(graders.bayeslab, self._job("reviews", sources[:24]))  # the answer key
        runs: list[tuple[Grader, str]] = [(graders.bayeslab, "starter")]
        runs += [(peer, kind) for kind in ("starter", "tagged") for peer in self._peers[:2]]
        walls = []
        for grader, kind in runs:
            cost, total = run(grader, self._job("reviews", sources, kind))
            assert total > count * 50, f"{grader.__name__} is not set up rightly"
            walls.append(cost.wall)
            figures = f"{cost.megabytes:.0f}", f"{total / count:.1f}", f"{cost.wall / walls[0]:.1f}"
            row(f"{grader.__name__}, {kind}", *cost.each(count), *figures)

    def right(self) -> None:
        field = [graders.bayeslab, graders.floor, *self._peers]
        self._compare(f"{self.students} right answers", "reviews", self.students, field)

    def small(self) -> None:
        field = [graders.bayeslab, graders.floor, *self._peers]
        self._compare(f"{self.students} right answers, small checks", "small", self.students, field)

    def cold(self) -> None:
        self._compare("One submission from cold", "reviews", 1, [graders.bayeslab, *self._peers], 3)

    def regrade(self) -> None:
        job = self._job("reviews", workload.mixed_class(self.students), "starter")
        kit = shutil.copytree(job.data / "kit", job.folder / "kit")
        commands, _ = graders.bayeslab(job._replace(data=job.folder))
        heading(f"Regrading a mixed class of {self.students}", "Change", "Wall s", "Ratio")
        first = measure(*commands, folder=job.folder).wall
        row("The first run", f"{first:.1f}", "")
        edits = [(title, kit / file, old, new) for title, (file, old, new) in KIT_EDITS.items()]
        edits.append(("A decision", job.folder / "out/overrides.csv", "\n", "\ns1,,50\n"))
        for title, path, old, new in edits:
            text = path.read_text("utf-8")
            assert old in text, title
            path.write_text(text.replace(old, new, 1), "utf-8")
            wall = measure(*commands, folder=job.folder).wall
            assert "graded now" in (job.folder / "log.txt").read_text(), title
            row(title, f"{wall:.1f}", f"{first / wall:.0f}")

    def kinds(self) -> None:
        count = self.students
        heading(f"Classes of {count} who are alike", "Student", "Wall s each", "CPU s each")
        for title, (old, new) in KINDS.items():
            sources = [distinct(i, TYPICAL.replace(old, new)) for i in range(count)]
            run(graders.bayeslab, self._job("reviews", sources[:1]))  # the answer key
            row(title, *run(graders.bayeslab, self._job("reviews", sources))[0].each(count))

    def scale(self) -> None:
        columns = "Wall s each", "CPU s each", "Peak MB", "Rerun s", "Page MB"
        heading("Class size, small checks", "Students", *columns)
        for count in (self.students, 10 * self.students):
            job = self._job("small", [distinct(i) for i in range(count)])
            commands, _ = graders.bayeslab(job)
            first, again = (measure(*commands, folder=job.folder) for _ in range(2))
            page = (job.folder / "out/index.html").stat().st_size / 2**20
            figures = f"{first.megabytes:.0f}", f"{again.wall:.1f}", f"{page:.1f}"
            row(count, *first.each(count), *figures)

    def commands(self) -> None:
        folder = Path(tempfile.mkdtemp(dir=self.home))
        (folder / "typical.py").write_text(TYPICAL)
        heading("Other commands", "Command", "Wall s", "CPU s")
        for line in COMMANDS:
            settings = f"export PATH={BAYESLAB.parent}:$PATH XDG_CACHE_HOME={folder}/cache"
            cost = measure(["bash", "-c", f"{settings}; ({line}\n) && touch done"], folder=folder)
            (folder / "done").unlink()  # fails if the command did
            row(f"`{line}`", *cost.each(1))

    def misbehaving(self) -> None:
        sys.path.append(str(ROOT / "tests"))
        cases = runpy.run_path(str(ROOT / "tests/misbehaving.py"))
        field = [graders.bayeslab, *self._peers]
        heading("Misbehaving in one function", "Score of 85", *(g.__name__ for g in field))
        for name, (body, _) in cases["BODIES"].items():
            if name not in UNBOUNDED:
                source = cases["with_body"](body)
                runs = [run(grader, self._job("small", [source]), 40) for grader in field]
                row(name, *(f"{score:g}" if c.finished else "none in 40 s" for c, score in runs))

    @cached_property
    def _peers(self) -> list[Grader]:
        """They are installed on first use, beside the same libraries as ours."""
        venv = self.home / "peers"
        same = [f"{name}=={version(name)}" for name in ("numpy", "scipy", "scikit-learn", "pytest")]
        subprocess.run(["uv", "venv", "-q", "--python", sys.executable, venv], check=True)
        install = ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", str(venv)]
        subprocess.run([*install, *PEER_PACKAGES, *same], check=True)
        os.environ["PATH"] = f"{venv / 'bin'}:{os.environ['PATH']}"
        return PEERS

    def _job(self, checks: str, sources: list[str], notebooks: str = "bare") -> Job:
        return Job(Path(tempfile.mkdtemp(dir=self.home)), self.home / checks, sources, notebooks)

    def _compare(
        self, title: str, checks: str, count: int, field: list[Grader], rounds: int = 1
    ) -> None:
        """Medians of interleaved rounds. Every grader must give everybody full marks."""
        sources = [distinct(i) for i in range(count)]
        costs: dict[Grader, list[Cost]] = {grader: [] for grader in field}
        for grader in field:
            run(grader, self._job(checks, sources[:1]))  # bytecode and the solution's answers
        for grader in field * rounds:
            cost, total = run(grader, self._job(checks, sources))
            assert total == count * FULL_MARKS[checks], (grader, total)
            costs[grader].append(cost)
        heading(title, "Grader", "Wall s each", "CPU s each", "Peak MB", "Wall ratio")
        ours = statistics.median_low(costs[graders.bayeslab])
        for grader in field:
            cost = statistics.median_low(costs[grader])
            figures = f"{cost.megabytes:.0f}", f"{cost.wall / ours.wall:.2f}"
            row(grader.__name__, *cost.each(count), *figures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=24)
    parser.add_argument("--only", default=SECTIONS, help="default: %(default)s")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        benchmark = Benchmark(Path(home), options.students)
        for section in options.only.split(","):
            getattr(benchmark, section)()

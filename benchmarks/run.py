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
from importlib.metadata import version
from pathlib import Path

import graders
import workload
from measure import Command, Cost, measure
from workload import BAYESLAB, ROOT, TYPICAL, distinct

Grader = Callable[[Path, list[str]], graders.Prepared]
PEERS: list[Grader] = [graders.otter, graders.nbgrader, graders.pytest]
PEER_PACKAGES = ["otter-grader[grading]==7.0.0", "nbgrader==0.9.6"]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


class Benchmark:
    def __init__(self, home: Path, students: int) -> None:
        self.home, self.students = home, students
        same = [f"{name}=={version(name)}" for name in ("numpy", "scipy", "scikit-learn", "pytest")]
        subprocess.run(["uv", "venv", "-q", "--python", sys.executable, home / "peers"], check=True)
        install: Command = [
            "uv",
            "pip",
            "install",
            "-q",
            "--compile-bytecode",
            "--python",
            home / "peers",
        ]
        subprocess.run([*install, *PEER_PACKAGES, *same], check=True)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(
            PATH=f"{home / 'peers/bin'}:{os.environ['PATH']}",
            PYTHONPATH=str(ROOT / "benchmarks"),
            XDG_CACHE_HOME=str(home / "cache"),
            OPENBLAS_NUM_THREADS="1",
        )
        for name in ("reviews", "small"):
            workload.prepare(home / name, reviews=name == "reviews")

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.home))

    def grade(
        self, grader: Grader, checks: str, sources: list[str], timeout: float = 3600
    ) -> tuple[Cost, float]:
        os.environ["BENCHMARK_DATA"] = str(self.home / checks)
        commands, total = grader(folder := self.folder(), sources)
        cost = measure(*commands, folder=folder, timeout=timeout)
        return cost, total() if cost.finished else 0

    def compare(
        self, title: str, checks: str, count: int, rounds: int, field: list[Grader]
    ) -> None:
        """Medians of interleaved rounds. Every grader must give everybody full marks."""
        sources = [distinct(i) for i in range(count)]
        costs: dict[Grader, list[Cost]] = {grader: [] for grader in field}
        for grader in field:
            self.grade(grader, checks, sources[:1])  # bytecode and the solution's answers
        for grader in field * rounds:
            cost, total = self.grade(grader, checks, sources)
            assert total == count * {"reviews": 100, "small": 85}[checks], (grader, total)
            costs[grader].append(cost)
        heading(title, "Grader", "Wall s each", "CPU s each", "Peak MB", "Wall, CPU, memory ratios")
        medians = {g: [statistics.median(c[i] for c in costs[g]) for i in range(3)] for g in field}
        for grader, (wall, cpu, memory) in medians.items():
            pairs = zip(medians[grader], medians[graders.bayeslab], strict=True)
            ratios = ", ".join(f"{theirs / ours:.2f}" for theirs, ours in pairs)
            row(
                grader.__name__,
                f"{wall / count:.3f}",
                f"{cpu / count:.3f}",
                f"{memory:.0f}",
                ratios,
            )

    def mixed(self) -> None:
        sources = workload.mixed_class(self.students)
        heading(
            f"Mixed class of {self.students}",
            "Grader",
            "Wall s each",
            "CPU s each",
            "Peak MB",
            "Mean score",
            "Wall ratio",
        )
        runs: list[tuple[Grader, str]] = [(graders.bayeslab, "starter")]
        runs += [(peer, kind) for kind in ("starter", "tagged") for peer in PEERS[:2]]
        os.environ["BENCHMARK_NOTEBOOKS"] = "starter"
        self.grade(graders.bayeslab, "reviews", sources)  # the answer key, with its known mistakes
        costs = []
        for grader, kind in runs:
            os.environ["BENCHMARK_NOTEBOOKS"] = kind
            cost, total = self.grade(grader, "reviews", sources)
            costs.append(cost)
            each = (f"{value / self.students:.2f}" for value in (cost.wall, cost.cpu))
            figures = f"{cost.megabytes:.0f}", f"{total / self.students:.1f}"
            row(f"{grader.__name__}, {kind}", *each, *figures, f"{cost.wall / costs[0].wall:.1f}")
        del os.environ["BENCHMARK_NOTEBOOKS"]

    def regrade(self) -> None:
        kit = shutil.copytree(self.home / "reviews/kit", (folder := self.folder()) / "kit")
        os.environ.update(BENCHMARK_DATA=str(folder), BENCHMARK_NOTEBOOKS="starter")
        commands, _ = graders.bayeslab(folder, workload.mixed_class(self.students))
        del os.environ["BENCHMARK_NOTEBOOKS"]
        heading(f"Regrading a mixed class of {self.students}", "Change", "Wall s", "Ratio")
        settings, check = (
            "assignment/assignment.toml",
            "grader/checks/public/core/test_create_vocab.py",
        )
        first = measure(*commands, folder=folder).wall
        row("The first run", f"{first:.1f}", "")
        for title, path, old, new in (
            ("Nothing", settings, "", ""),
            ("A task's points", settings, "points = 10", "points = 20"),
            ("A check's title", check, '    """', '    """Now: '),
            (
                "A check off",
                settings,
                "off = []",
                'off = ["create_vocab.public.empty_example"]',
            ),
            (
                "A small check's code",
                check,
                "    student.examples(",
                "    assert student\n    student.examples(",
            ),
        ):
            text = (kit / path).read_text("utf-8")
            (kit / path).write_text(text.replace(old, new, 1), "utf-8")
            wall = measure(*commands, folder=folder).wall
            assert "graded now" in (folder / "log.txt").read_text(), title
            row(title, f"{wall:.1f}", f"{first / wall:.0f}")

    def classes(self) -> None:
        field: list[Grader] = [graders.bayeslab, graders.floor, *PEERS]
        for checks, title in (
            ("reviews", "with the movie reviews"),
            ("small", "small checks only"),
        ):
            self.compare(f"Class of {self.students}, {title}", checks, self.students, 1, field)

    def cold(self) -> None:
        self.compare("One submission from cold", "reviews", 1, 5, [graders.bayeslab, *PEERS])

    def scale(self) -> None:
        os.environ["BENCHMARK_DATA"] = str(self.home / "small")
        heading(
            "Class size, small checks", "Students", "Wall s each", "Peak MB", "Rerun s", "Page MB"
        )
        for count in (300, 3000):
            commands, _ = graders.bayeslab(folder := self.folder(), [*map(distinct, range(count))])
            first, again = (measure(*commands, folder=folder) for _ in range(2))
            page = (folder / "out/index.html").stat().st_size / 2**20
            row(
                count,
                f"{first.wall / count:.3f}",
                f"{first.megabytes:.0f}",
                f"{again.wall:.1f}",
                f"{page:.1f}",
            )

    def commands(self) -> None:
        folder = self.folder()
        for name, source in (
            ("wrong", TYPICAL.replace("] += 1", "] = 1")),
            ("hanging", TYPICAL.replace("    vocab = {}", "    while True: pass")),
        ):
            (folder / name).mkdir()
            for i in range(20):
                (folder / name / f"s{i}.py").write_text(distinct(i, source))
        (folder / "typical.py").write_text(TYPICAL)
        heading("Other commands", "Command", "Wall s", "Peak MB")
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        for line in (
            "bayeslab --help",
            "bayeslab init kit",
            "bayeslab grade kit/solution  # the kit's very first run",
            "bayeslab grade kit/solution",
            "bayeslab grade typical.py",
            "bayeslab release student --out hw",
            "cp typical.py hw/core.py && cd hw && pytest -k word_features",
            "cd hw && pytest",
            "bayeslab release gradescope --out autograder.zip",
            "bayeslab grade-class wrong --out a  # 20 students with a bug in a helper",
            "bayeslab grade-class hanging --out b  # 20 with an endless loop",
            "bayeslab verify",
            "bayeslab release student --parts all --out all",
            "bayeslab grade kit/solution --parts all  # its first run",
            "bayeslab grade kit/solution --parts all",
        ):
            script = f"PATH={BAYESLAB.parent}:$PATH; ({line}\n) && touch done"
            cost = measure(["bash", "-c", script], folder=folder)
            (folder / "done").unlink()  # fails if the command did
            row(f"`{line}`", f"{cost.wall:.2f}", f"{cost.megabytes:.0f}" if cost.wall > 1 else "")

    def misbehaving(self) -> None:
        """Left out are those that would fill the memory or the disk unconfined."""
        sys.path.append(str(ROOT / "tests"))
        cases = runpy.run_path(str(ROOT / "tests/misbehaving.py"))
        unbounded = (
            "endless printing",
            "endless raw output",
            "endless file",
            "runaway memory",
            "huge result",
        )
        field: list[Grader] = [graders.bayeslab, *PEERS]
        heading("Misbehaving in one function", "Score of 85", *(g.__name__ for g in field))
        for name, (body, _) in cases["BODIES"].items():
            if name not in unbounded:
                runs = [self.grade(g, "small", [cases["with_body"](body)], 40) for g in field]
                row(
                    name,
                    *(f"{score:g}" if cost.finished else "none in 40 s" for cost, score in runs),
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=24)
    parser.add_argument("--only", default="mixed,classes,cold,regrade,scale,commands,misbehaving")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        benchmark = Benchmark(Path(home), options.students)
        for section in options.only.split(","):
            getattr(benchmark, section)()

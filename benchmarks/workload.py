"""A kit, its checks as data for the other graders, and distinct submissions."""

import ast
import json
import os
import pickle
import re
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from bayeslab.corpora import movie_reviews
from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.collecting import with_checks
from bayeslab.engine.checking.solution import record_expected
from bayeslab.engine.checking.suite import Suite
from bayeslab.engine.kit import Kit
from bayeslab.engine.running import wire
from bayeslab.engine.running.local import ThisProcess

ROOT = Path(__file__).resolve().parent.parent
TYPICAL = (ROOT / "examples/class/abaraada_1001_7001_core.py").read_text("utf-8")
BAYESLAB = Path(sys.executable).with_name("bayeslab")


def distinct(number: int, source: str = TYPICAL) -> str:
    """The same work in other words, so that nobody can reuse a result or compiled code."""
    return re.sub(r"\b(features|matrix)\b", rf"\1_{number}", source)


# Of 24 students: half right, a third with one bug, and the rest unfinished, broken or hanging.
_CHANGES = [("", "")] * 12 + [
    ("] += 1", "] = 1"),
    ("= len(vocab)", "= len(vocab) + 1"),
    ("[name]] = value", "[name]] = 1"),
    ("alpha=self.alpha)", "alpha=self.alpha, fit_prior=False)"),
    ("predict_joint_log_proba", "predict_log_proba"),
    ("set(d) if self.binary else d", "d"),
    ("(alpha=self.alpha)", "()"),
    ("self.vocab = create_vocab(examples)", "self.vocab = create_vocab(examples[1:])"),
    ("        examples = self.featurize(documents)\n", "        raise NotImplementedError\n"),
    (TYPICAL[TYPICAL.index("    def count_table") :], ""),
    ("def fit(self, documents, labels):", "def fit(self, documents, labels)"),
    ("    vocab = {}", "    while True: pass"),
]


def mixed_class(students: int) -> list[str]:
    changes = (_CHANGES[number * 7 % len(_CHANGES)] for number in range(students))
    return [
        distinct(i, TYPICAL.replace(old, new) if old else TYPICAL)
        for i, (old, new) in enumerate(changes)
    ]


def in_starter(source: str) -> list[dict[str, Any]]:
    """The cells of our starter notebook, with a student's definitions in place of its stubs."""
    imports, *definitions = source.split("\n\n\n")
    cells = []
    for cell in json.loads((ROOT / "starter/core.ipynb").read_bytes())["cells"]:
        text = "".join(cell["source"])
        if cell["cell_type"] == "code" and text.startswith(("def ", "class ")):
            text = definitions.pop(0)
        elif cell["cell_type"] == "code" and text.startswith("from "):
            text += f"\n{imports}"
        cells.append({"cell_type": cell["cell_type"], "source": text})
    return cells


def for_a_peer(cells: list[dict[str, Any]], *, experiments: bool) -> list[dict[str, Any]]:
    """Without the cells that call our grader, and with our corpus and our time limits."""
    ours = (
        "# Run this cell first",
        "check(",
        "hand_in(",
        *([] if experiments else ["# Experiment"]),
    )
    first = "import direct; direct.install(without_pytest=False); direct.limit_cells()"
    return [{"source": first}, *(cell for cell in cells if not cell["source"].startswith(ours))]


def notebook(cells: list[dict[str, Any]]) -> str:
    blank: dict[str, Any] = {"cell_type": "code", "metadata": {}, "outputs": []}
    blank["execution_count"] = None
    cells = [{"metadata": {}} | c if c.get("cell_type") == "markdown" else blank | c for c in cells]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": kernel, "cells": cells})


def prepare(data: Path, *, reviews: bool) -> None:
    """Write data/kit, and the pickles that direct.py reads."""
    subprocess.run([BAYESLAB, "init", data / "kit"], check=True, stdout=subprocess.DEVNULL)
    if not reviews:
        path = data / "kit/assignment/assignment.toml"
        text = re.sub(r"(?m)^off *=.*\n", "", path.read_text("utf-8"))
        text = text.replace('corpora = ["movie_reviews"]\n', "", 1)
        path.write_text(f'off = ["movie_reviews"]\n{text}', "utf-8")
    kit = Kit.open(data / "kit")

    def store(checks: list[Check]) -> None:
        (suite,) = Suite.of_each_part(kit, checks)
        for task in kit.tasks:
            record_expected(suite, task, ThisProcess())
        described = {
            check.id: {
                "points": check.points,
                "seed": f"{kit.settings.seed if check.hidden else 0} {check.id}",
                "answers": wire.decode(check.expected),
            }
            for check in checks
        }
        (data / "checks.json").write_text(json.dumps({c.id: c.points for c in checks}))
        # Twice, since unpickling is what turns our plain matrices into SciPy's.
        (data / "checks.pickle").write_bytes(pickle.dumps(pickle.loads(pickle.dumps(described))))

    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        with_checks(kit, store)
    splits = {split: movie_reviews(split) for split in ("train", "dev", "test")}
    nodes = (
        n
        for n in ast.parse(kit.solution("core")).body
        if isinstance(n, ast.FunctionDef | ast.ClassDef)
    )
    docstrings = {node.name: ast.get_docstring(node) for node in nodes}
    (data / "docstrings.pickle").write_bytes(pickle.dumps(docstrings))
    shared = {tuple(review): review for part, _ in splits.values() for review in part}
    documents, labels = movie_reviews()
    splits["all"] = [shared.get(tuple(review), review) for review in documents], labels
    (data / "reviews.pickle").write_bytes(pickle.dumps(splits))

"""A kit, its checks as data for the other graders, and distinct submissions."""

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
from bayeslab.engine.checking.answer_key import AnswerKey
from bayeslab.engine.checking.checker import Checker
from bayeslab.engine.checking.suite import CheckFunction, with_checks
from bayeslab.engine.kit import Kit
from bayeslab.engine.running.local import Local

ROOT = Path(__file__).resolve().parent.parent
TYPICAL = (ROOT / "examples/class/abaraada_1001_7001_core.py").read_text("utf-8")
BAYESLAB = Path(sys.executable).with_name("bayeslab")


def distinct(number: int, source: str = TYPICAL) -> str:
    """The same work in other words, so that nobody can reuse a result or compiled code."""
    return re.sub(r"\b(features|matrix)\b", rf"\1_{number}", source)


def notebook(cells: list[dict[str, Any]]) -> str:
    blank: dict[str, Any] = {"cell_type": "code", "metadata": {}, "outputs": []}
    cells = [blank | {"execution_count": None} | cell for cell in cells]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": kernel, "cells": cells})


def prepare(data: Path, *, reviews: bool) -> None:
    """Write data/kit, and the pickles that direct.py reads."""
    subprocess.run([BAYESLAB, "init", data / "kit"], check=True, stdout=subprocess.DEVNULL)
    if not reviews:
        path = data / "kit/assignment/assignment.toml"
        text = re.sub(r"(?s)\[part.core.tasks.movie_reviews\].*?\n\n", "", path.read_text("utf-8"))
        path.write_text(text.replace('corpora = ["movie_reviews"]\n', "", 1), "utf-8")
        (data / "kit/grader/mistakes/core.toml").write_text("")
    kit = Kit.open(data / "kit")

    def store(checks: list[CheckFunction]) -> None:
        checker = Checker(kit, checks, Local, AnswerKey.of(kit))
        described = {
            check.id: {
                "points": check.points,
                "seed": f"{kit.settings.seed if check.hidden else 0} {check.id}",
                "answers": checker.expected(check).values,
            }
            for check in checks
        }
        (data / "checks.json").write_text(json.dumps({c.id: c.points for c in checks}))
        # Twice, since unpickling is what turns our plain matrices into SciPy's.
        (data / "checks.pickle").write_bytes(pickle.dumps(pickle.loads(pickle.dumps(described))))

    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        with_checks(kit, store)
    splits = {split: movie_reviews(split) for split in ("train", "test")}
    shared = {tuple(review): review for part, _ in splits.values() for review in part}
    documents, labels = movie_reviews()
    splits["all"] = [shared.get(tuple(review), review) for review in documents], labels
    (data / "reviews.pickle").write_bytes(pickle.dumps(splits))

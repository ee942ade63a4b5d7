"""The examples of docs/next-term.md, run in their order on a tiny kit."""

import json
import re

from bayeslab.authoring import homework
from bayeslab.authoring.handout.starter import write_starter
from bayeslab.authoring.new_kit import write_blank
from bayeslab.engine.kit import Kit
from support import ROOT, UNCONFINED, bayeslab, write

PAGE = (ROOT / "docs/next-term.md").read_text("utf-8")
PAGE = PAGE.replace("word_features", "mean").replace("core", "first")
SECTIONS = {section.split("\n")[0]: section for section in PAGE.split("\n## ")}
NO_NEGATIVES = "def mean(numbers): return sum(map(abs, numbers)) / len(numbers)"


def follow(heading, folder):
    """Make the section's edits, then run its commands. One line replaces the setting's line."""
    section = SECTIONS[heading]
    for name, text in re.findall(r"(?s)```\w+\n(?:#|<!--) (\S+)[^\n]*\n(.*?)```", section):
        old = (folder / name).read_text("utf-8")
        if setting := re.fullmatch(r"(seed|off) = .*\n", text):
            write(folder, {name: re.sub(rf"(?m)^{setting[1]} = .*\n", text, old)})
        else:
            write(folder, {name: f"{old}\n\n{text}"})
    for command in map(str.split, re.findall(r"(?m)^    bayeslab (.*)", section)):
        bayeslab(*command, *UNCONFINED * (command[0] == "grade-class"), cwd=folder)
    return Kit.open(folder / "my-kit")


def score(folder):
    return json.loads((folder / "graded/results/ada.json").read_text())["score"]


def test_a_term_goes_as_the_page_says(tmp_path):
    write_blank(tmp_path / "my-kit")
    write(tmp_path / "download.zip", {"ada.py": NO_NEGATIVES})
    last = ["download.zip", "--out", "last-term", "--kit", "my-kit", *UNCONFINED]
    bayeslab("grade-class", *last, cwd=tmp_path)
    assert follow("A new seed", tmp_path).settings.seed == 582930174466021
    follow("Comparing with last term", tmp_path)
    assert score(tmp_path) == 4
    follow("Dropping an unfair check after grading", tmp_path)
    assert score(tmp_path) == 10
    write_starter(kit := follow("Adding a written question", tmp_path))
    starter = (kit.root / "starter/first.ipynb").read_text()
    assert "Task 2: `why_logs` (3 points)" in starter and "underflows" not in starter


def test_upgrading_a_new_kit_changes_nothing(tmp_path):
    bayeslab("init", tmp_path / "my-kit")
    before = homework.read_homework(tmp_path / "my-kit")
    assert homework.read_homework(follow("Upgrading", tmp_path).root) == before

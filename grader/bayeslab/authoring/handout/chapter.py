"""A part's chapter of the handout, cut into the pieces that the notebook and the page show.

A heading such as "### Task 1: `word_features`" opens a task, whose stub and check
follow its section. A fenced python block is a cell that the student runs.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.authoring.handout.stubs import starter_blocks
from bayeslab.authoring.handout.task_sections import TASK_HEADING, sections_of
from bayeslab.authoring.python_names import CELL
from bayeslab.engine.kit import Kit


class Piece(NamedTuple):
    kind: Literal["text", "code", "given", "stub", "written", "check"]
    text: str  # for a check, the task's id


def pieces(kit: Kit, part: str) -> Iterator[Piece]:
    blocks = starter_blocks(kit, part)
    stubs = {block.name: block.text.strip("\n") for block in blocks if block.name}
    given = "".join(block.text for block in blocks if not block.name)
    given = re.sub(r'(?s)\A""".*?"""', "", given).strip("\n")  # without the script's docstring
    waiting: list[Piece] = []  # a task's stub and check, until its section ends
    for piece in _cut(read_chapter(kit, part)):
        if piece.kind == "code" or piece.text.startswith("#"):
            yield from waiting
            waiting = []
        heading = TASK_HEADING.match(piece.text) if piece.kind == "text" else None
        if given and (heading or piece.kind == "code"):
            yield Piece("given", given)
            given = ""
        yield piece
        if heading:
            task = kit.tasks[heading["task"]]
            if new := [stubs.pop(name) for name in task.names if name in stubs]:
                waiting.append(Piece("written" if task.rubric else "stub", "\n\n\n".join(new)))
            if not task.rubric and kit.has_public_checks(heading["task"]):
                waiting.append(Piece("check", heading["task"]))
    yield from waiting


def _cut(chapter: str) -> Iterator[Piece]:
    for section in sections_of(chapter):
        # Splitting gives text and code by turns.
        for number, piece in enumerate(CELL.split(section)):
            if piece.strip():
                yield (
                    Piece("code", piece.strip("\n")) if number % 2 else Piece("text", piece.strip())
                )

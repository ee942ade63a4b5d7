"""A written question as a marker needs it: what was asked, and the model answer."""

import ast
import json
import re
from typing import NamedTuple

from bayeslab.engine.kit import Kit
from bayeslab.reports.markup import answer_html, handout_html


class Question(NamedTuple):
    id: str
    title: str
    points: int
    asked: str  # HTML
    model: str  # HTML

    @classmethod
    def of(cls, kit: Kit, name: str) -> Question:
        task = kit.tasks[name]
        asked, model = handout_html(wording(kit, name)), answer_html(model_answer(kit, name))
        return cls(name, task.title, task.points, asked, model)


def handout_cells(kit: Kit, part: str, cell_type: str) -> list[str]:
    """The "markdown" or the "code" cells of the part's notebook, as the students got it."""
    path = kit.starter_notebook(part)
    cells = json.loads(path.read_bytes())["cells"] if path.is_file() else []
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == cell_type]


def wording(kit: Kit, question: str) -> str:
    """The question's section of the handout, in Markdown."""
    section = re.compile(rf"(?ms)^#+ [^`\n]*`{question}`[^\n]*\n(.*?)(?=^#+ |\Z)")
    found = map(section.search, handout_cells(kit, kit.part_of(question), "markdown"))
    return next((match[1].strip() for match in found if match), "")


def model_answer(kit: Kit, question: str) -> str:
    for node in ast.parse(kit.solution(kit.part_of(question))).body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), value=value):
                if name == kit.tasks[question].names[0] and isinstance(value, ast.Constant):
                    return str(value.value).strip()
    return ""

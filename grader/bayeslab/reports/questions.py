"""A written question as a marker needs it: what was asked, and the model answer."""

import ast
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
    def of(cls, kit: Kit, name: str) -> "Question":
        task = kit.tasks[name]
        asked, model = handout_html(wording(kit, name)), answer_html(model_answer(kit, name))
        return cls(name, task.title, task.points, asked, model)


def wording(kit: Kit, question: str) -> str:
    """The question's section of the handout, in Markdown."""
    path = kit.root / "assignment" / f"{kit.part_of(question)}.md"
    chapter = path.read_text("utf-8-sig") if path.is_file() else ""
    section = re.search(
        rf"(?ms)^#+ [^`\n]*`{question}`[^\n]*\n(.*?)(?=^#+ |^```python|\Z)", chapter
    )
    return section[1].strip() if section else ""


def model_answer(kit: Kit, question: str) -> str:
    for node in ast.parse(kit.solution(kit.part_of(question))).body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), value=value):
                if name == kit.tasks[question].names[0] and isinstance(value, ast.Constant):
                    return str(value.value).strip()
    return ""

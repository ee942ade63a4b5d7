"""The HTML pages: a student's feedback, the class, and each written question."""

import ast
import base64
import zlib

import jinja2

from bayeslab.engine.feedback import advice
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Result
from bayeslab.reports.overview import Overview

templates = jinja2.Environment(
    loader=jinja2.PackageLoader("bayeslab.reports"),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals["advice"] = advice
templates.filters["g"] = "{:g}".format


def feedback(result: Result, kit: Kit) -> str:
    """Safe to hand back."""
    return templates.get_template("feedback.html").render(result=result.for_student(), kit=kit)


def packed_details(result: Result) -> str:
    """The instructor's view of one result. Packed, a class of thousands still opens at once."""
    html = templates.get_template("result.html").render(result=result)
    return base64.b64encode(zlib.compress(html.encode(), 3)).decode()


def index(overview: Overview) -> str:
    return templates.get_template("index.html").render(overview=overview, kit=overview.kit)


def questions(overview: Overview) -> dict[str, str]:
    kit, template = overview.kit, templates.get_template("question.html")
    return {
        task: template.render(kit=kit, id=task, answers=answers, model=_model_answer(kit, task))
        for task, answers in overview.answers.items()
    }


def _model_answer(kit: Kit, task: str) -> str:
    for node in ast.parse(kit.solution(kit.part_of(task))).body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), value=value):
                if name == kit.tasks[task].names[0] and isinstance(value, ast.Constant):
                    return str(value.value).strip()
    return ""

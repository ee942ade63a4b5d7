"""The handout as one offline page. Its maths is MathML, which browsers typeset themselves."""

import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, NamedTuple

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bayeslab.authoring.handout.chapter import pieces
from bayeslab.authoring.handout.chapter_text import course_line
from bayeslab.authoring.handout.plots import Plots, plots
from bayeslab.authoring.handout.task_sections import TASK_HEADING
from bayeslab.engine.kit import Kit
from bayeslab.reports.markup import coloured_lines
from bayeslab.reports.pages import templates
from bayeslab.workers.pool import cores


class Chapter(NamedTuple):
    html: str
    sections: dict[str, str]  # their titles as HTML, by anchor
    has_experiments: bool


def handout(kit: Kit, *, with_plots: bool = False) -> str:
    """The plots may take many seconds to draw."""
    with ThreadPoolExecutor(cores()) as threads:
        drawn = threads.map(lambda part: plots(kit, part) if with_plots else [], kit.parts)
        chapters = {part: _chapter(kit, part, next(drawn)) for part in kit.parts}
    page = templates.get_template("handout.html")
    return page.render(kit=kit, chapters=chapters, course=course_line(kit))


def _chapter(kit: Kit, part: str, drawn: Plots) -> Chapter:
    markdown = MarkdownIt("commonmark", {"highlight": _coloured})
    markdown.enable("table").use(dollarmath_plugin, renderer=_mathml)
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]  # or it drops an SVG
    sections: dict[str, str] = {}
    tokens = markdown.parse(_source(kit, part, drawn))
    for opening, title in pairwise(tokens):
        if opening.type != "heading_open":
            continue
        if heading := TASK_HEADING.match(f"# {title.content}"):
            opening.attrs.update({"id": f"task-{heading['task']}", "class": "task"})
        elif opening.tag == "h2":
            opening.attrs["id"] = anchor = f"{part}-{len(sections) + 1}"
            sections[anchor] = markdown.renderInline(title.content)
    html = markdown.renderer.render(tokens, markdown.options, {})
    # A wide table scrolls inside a box of its own.
    html = re.sub(r"(?s)<table>.*?</table>", r'<div class="wide">\g<0></div>', html)
    return Chapter(html, sections, any(kind == "code" for kind, _ in pieces(kit, part)))


def _source(kit: Kit, part: str, drawn: Plots) -> str:
    blocks, images = [], iter(drawn)
    for kind, text in pieces(kit, part):
        if kind == "text":
            blocks.append(text)
        elif kind == "check":
            blocks.append(
                f'Check it with `pytest -k {text}`, or `check("{text}")` in the notebook.'
            )
        elif kind == "written":
            variable = text.partition(" = ")[0].split()[-1]
            blocks.append(
                "Type your answer in the text cell under this question in the notebook, or in the "
                f"string `{variable}` in the script."
            )
        elif kind != "given":
            blocks.append(f"````python\n{text}\n````")
        if kind == "code":
            blocks += [f"![What this code draws]({image})" for image in next(images, [])]
    return "\n\n".join(blocks)


def _coloured(code: str, language: str, _: str) -> str:
    """Empty for any other language than Python, which then stays plain."""
    if language != "python":
        return ""
    return "\n".join(coloured_lines(code))


def _mathml(latex: str, options: dict[str, Any]) -> str:
    if not options["display_mode"]:
        return convert(latex, display="inline")
    # Formulas that stand side by side go one under the other on a narrow screen.
    formulas = latex.split("\\qquad")
    formulas = formulas if all(map(_is_whole, formulas)) else [latex]
    return "".join(convert(formula, display="block") for formula in formulas)


def _is_whole(latex: str) -> bool:
    """Whether it closes all that it opens."""
    opened = re.findall(r"\{|\\(?:left|begin)\b", latex)
    closed = re.findall(r"\}|\\(?:right|end)\b", latex)
    return bool(latex.strip()) and len(opened) == len(closed)

"""The handout as one offline page. Its maths is MathML, which browsers typeset themselves."""

from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from bayeslab.authoring.chapter import pieces
from bayeslab.authoring.chapter_text import course_line
from bayeslab.engine.kit import Kit
from bayeslab.reports.pages import templates


def handout(kit: Kit) -> str:
    markdown = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_mathml)
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]  # or it drops an SVG
    chapters = {part: markdown.render(_source(kit, part)) for part in kit.parts}
    page = templates.get_template("handout.html")
    return page.render(kit=kit, chapters=chapters, course=course_line(kit))


def _source(kit: Kit, part: str) -> str:
    blocks = []
    for kind, text in pieces(kit, part):
        if kind == "text":
            blocks.append(text)
        elif kind == "check":
            blocks.append(
                f'Check it with `pytest -k {text}`, or `check("{text}")` in the notebook.'
            )
        elif kind != "given":
            blocks.append(f"````python\n{text}\n````")
    return "\n\n".join(blocks)


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")

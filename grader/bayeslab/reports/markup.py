"""Prose, formulas and code as HTML. Whatever a student wrote comes out as text, never as a tag."""

import html
import re
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
lazy from latex2mathml.converter import convert_to_element
lazy from markdown_it import MarkdownIt
lazy from mdit_py_plugins.amsmath import amsmath_plugin
lazy from mdit_py_plugins.dollarmath import dollarmath_plugin

# What MathML needs for layout. \href and \style could add a link, or cover the page.
_MATH_ATTRIBUTES = {"accent", "columnalign", "display", "displaystyle", "fence", "form"}
_MATH_ATTRIBUTES |= {"linethickness", "mathvariant", "movablelimits", "stretchy"}
_MAX_FORMULA_CHARACTERS = 2000
_FORMATTER = HtmlFormatter(nowrap=True)


def coloured_lines(source: str) -> list[str]:
    """Python as HTML, line for line."""
    return highlight(source.rstrip("\n"), PythonLexer(stripnl=False), _FORMATTER).split("\n")[:-1]


def answer_html(text: str) -> str:
    """Formulas are typeset. Little else of Markdown is, as it would eat the stars of a*b*c."""
    if not text:
        return ""
    text = re.sub(r"(?<!\\)\\\((.{1,500}?)\\\)", r"$\1$", text, flags=re.S)
    text = re.sub(r"(?<!\\)\\\[(.{1,2000}?)\\\]", r"$$\1$$", text, flags=re.S)
    # A line that was broken only to fit an editor flows on. Steps and lists keep their lines.
    text = re.sub(r"(?m)^(.{70,}[^.:$\\\s])\n(?=[^\W\d]|[\"(])", r"\1 ", text)
    return str(_markdown("zero").render(text))


def handout_html(text: str) -> str:
    """The instructor's own text, so its tags and images are kept, as in the handout."""
    return str(_markdown("commonmark").render(text))


@cache
def _markdown(preset: str) -> MarkdownIt:
    markdown = MarkdownIt(preset).enable(["backticks", "fence"])
    if preset == "commonmark":
        markdown.enable("table")
        markdown.validateLink = lambda url: True  # type: ignore[method-assign]  # or no SVG shows
    markdown.use(amsmath_plugin, renderer=lambda latex: _formula(latex, {"display_mode": True}))
    return markdown.use(
        dollarmath_plugin,
        renderer=_formula,
        allow_labels=False,
        allow_digits=False,  # $5 and $10 are prices
        double_inline=True,
    )


def _formula(latex: str, options: dict[str, Any]) -> str:
    """MathML, which browsers typeset themselves; or the source, where that cannot be made."""
    as_source = f"<code>{html.escape(latex)}</code>"
    defines_macros = re.search(r"\\(def|(re)?new|Declare)", latex)  # these can grow without end
    if len(latex) > _MAX_FORMULA_CHARACTERS or defines_macros:
        return as_source
    try:
        display = "block" if options["display_mode"] else "inline"
        return _mathml(convert_to_element(latex, display=display))
    except Exception:  # the converter has an error of its own for each kind of bad LaTeX
        return as_source


def _mathml(element: Element) -> str:
    """The converter's own writer would let a tag through, from inside \\text{...}."""
    kept = [(name, value) for name, value in element.items() if name in _MATH_ATTRIBUTES]
    if element.tag == "mspace" and re.fullmatch(r"[0-2](\.\d+)?em", element.get("width", "")):
        kept.append(("width", element.attrib["width"]))
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in kept)
    text = html.escape(html.unescape(element.text or ""))
    return f"<{element.tag}{attributes}>{text}{''.join(map(_mathml, element))}</{element.tag}>"

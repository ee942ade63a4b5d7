"""A student's progress as HTML, for a notebook. Its colours suit light and dark themes alike."""

from html import escape

from bayeslab.engine.feedback.advice import (
    Advice,
    Colour,
    colour_of,
    headline,
    lesson,
    notes_on,
    remarks_on,
    state_in_words,
)
from bayeslab.engine.feedback.progress import Progress
from bayeslab.engine.result import Task
from bayeslab.engine.text import printable

_COLOURS = {"green": "#2a9160", "amber": "#b97a10", "red": "#d6493e"}
_BOX = "padding:.2em .9em;margin:.4em 0;max-width:60em"
_PRE = "white-space:pre-wrap;margin:.4em 0;padding:.5em .7em;background:rgba(128,128,128,.12)"
_CELL = "text-align:left;padding:.15em 1.2em .15em 0;border:0"


def render_progress(progress: Progress) -> str:
    result = progress.result
    colours = set(map(colour_of, result.tasks))
    worst: Colour = "red" if "red" in colours else "amber" if "amber" in colours else "green"
    heading = _text(f"{result.submission}: {headline(result)}")
    rows = "".join(map(_row, result.tasks))
    parts = [
        f'<div style="font-size:1.2em;font-weight:600">{heading}</div>',
        f'<table style="margin:.3em 0;font-size:1em;table-layout:auto">{rows}</table>',
        *(_advice(advice, progress.rerun(advice.check)) for advice in progress.advice),
        *(paragraph(f"Note: {note}") for note in notes_on(result)),
        paragraph(progress.total),
        f"<b>{paragraph(progress.next_step)}</b>",
    ]
    return box("".join(parts), worst)


def box(html: str, colour: Colour) -> str:
    """The classes keep Jupyter from taking the text between two `$` signs for a formula."""
    style = f"border-left:4px solid {_COLOURS[colour]};{_BOX}"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{html}</div>'


def paragraph(text: str) -> str:
    return f'<div style="margin:.3em 0">{_text(text)}</div>'


def _row(task: Task) -> str:
    state = f'<b style="color:{_COLOURS[colour_of(task)]}">{_text(state_in_words(task))}</b> '
    cells = [f"<code>{_text(task.id)}</code>", f"{task.score}/{task.max_score}"]
    cells.append(state + _text(" ".join(remarks_on(task))))
    joined = "".join(f'<td style="{_CELL}">{cell}</td>' for cell in cells)
    return f'<tr style="background:none">{joined}</tr>'


def _advice(advice: Advice, rerun: str) -> str:
    parts = [f'<div style="margin-top:.8em;font-weight:600">{_text(advice.heading)}</div>']
    if mistake := advice.mistake:
        parts.append(paragraph(lesson(mistake)))
        parts.append(paragraph(f"The check: {advice.check.title}"))
    parts.append(_verbatim(f"{advice.check.message}\nrerun:    {rerun}"))
    if advice.others:
        summary = f"<summary>Also failing: {len(advice.others)} more of the checks</summary>"
        others = (paragraph(check.title) + _verbatim(check.message) for check in advice.others)
        parts.append(f"<details>{summary}{''.join(others)}</details>")
    return "".join(parts)


def _verbatim(text: str) -> str:
    return f'<pre style="{_PRE}">{_text(text)}</pre>'


def _text(text: str) -> str:
    return escape(printable(text))

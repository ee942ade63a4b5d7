"""Showing a report: as HTML in Jupyter, Colab and VS Code, and as text elsewhere."""

import re
import sys
from typing import Any

from bayeslab.engine.feedback import html, terminal
from bayeslab.engine.feedback.advice import Colour
from bayeslab.engine.feedback.progress import Progress
from bayeslab.engine.text import inert

KERNEL_FILE = "(kernel).ipynb"  # the cells that have been run, as the engine is given them


def running_shell() -> Any:
    """IPython's shell or None, without the time that it takes to import IPython."""
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()


def show_progress(progress: Progress) -> None:
    _show(terminal.render_progress(progress), html.render_progress(progress))


def show_lines(lines: list[str], colour: Colour) -> None:
    _show(inert("\n".join(lines)), html.box("".join(map(html.paragraph, lines)), colour))


def with_cell_numbers(text: str) -> str:
    """A cell that has been run goes by the number beside it: "cell [7]"."""
    return re.sub(rf"{re.escape(KERNEL_FILE)}, cell (\d+)", r"cell [\1]", text)


def _show(text: str, page: str) -> None:
    text, page = with_cell_numbers(text), with_cell_numbers(page)
    if "ipykernel" in sys.modules and (shell := running_shell()):
        sys.stdout.flush()
        shell.display_pub.publish({"text/plain": text, "text/html": page})
    else:
        encoding = sys.stdout.encoding or "utf-8"  # on Windows a pipe is not UTF-8
        print(text.encode(encoding, "backslashreplace").decode(encoding))

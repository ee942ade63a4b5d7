"""The handout's experiments, run on a script: `python -m bayeslab.experiments PART [FILE]`."""

import argparse
import base64
import os
import runpy
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.cells import read_cells
from bayeslab.notebook.unfinished import MARK, Experiments

PLOTS = "plots"
_SUFFIXES = {"image/svg+xml": ".svg", "image/png": ".png", "text/html": ".html"}

Keep = Callable[[int, str, bytes], None]  # takes the cell's number, a file's suffix and its bytes


def draw_inline() -> None:
    """Before anything imports matplotlib."""
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"


def run(script: Path, cells: list[str], keep: Keep) -> None:
    """Run a script and then the cells, as a notebook would. `keep` gets what they display."""
    config = Config()
    config.HistoryManager.enabled = False
    config.InlineBackend.figure_formats = {"svg"}
    config.InlineBackend.rc = {"svg.fonttype": "none", "svg.hashsalt": "the same ids each time"}
    config.InlineBackend.print_figure_kwargs = {"bbox_inches": "tight", "metadata": {"Date": None}}
    sys.path.insert(0, str(script.parent))
    names = runpy.run_path(str(script), run_name=script.stem)
    shell = InteractiveShell.instance(config=config, user_ns=names)
    Experiments(shell).install()
    for number, cell in enumerate(cells, 1):
        shell.display_pub.publish = partial(_publish, keep, number)  # type: ignore[method-assign]
        print(f"\nExperiment {number} of {len(cells)}", flush=True)
        shell.run_cell(cell).raise_error()


def _publish(keep: Keep, number: int, data: dict[str, Any], *_: object, **__: object) -> None:
    if kind := next((kind for kind in _SUFFIXES if kind in data), None):
        value = data[kind]
        if isinstance(value, str):
            value = base64.b64decode(value) if kind == "image/png" else value.encode()
        keep(number, _SUFFIXES[kind], value)
    else:
        print(data.get("text/plain", ""))


def main() -> None:
    kit = Kit.open(parts="all")
    parser = argparse.ArgumentParser(
        "python -m bayeslab.experiments", description="Run the handout's experiments on your code."
    )
    parser.add_argument("part", choices=kit.parts)
    parser.add_argument("file", nargs="?", type=Path, help="your script; by default PART.py")
    arguments = parser.parse_args()
    part, script = arguments.part, arguments.file or Path(f"{arguments.part}.py")
    if not script.is_file() or script.suffix != ".py":
        parser.error(f"there is no script {script}")
    cells = read_cells(part, kit.starter_notebook(part).read_bytes())
    numbers: list[int] = []

    def save(number: int, suffix: str, data: bytes) -> None:
        further = "+" * numbers.count(number)  # a cell's second plot is core-3+.svg
        numbers.append(number)
        path = Path(PLOTS, f"{part}-{number}{further}{suffix}")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
        print(f"Open {path} in a browser.")

    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    draw_inline()
    run(script.absolute(), [cell.source for cell in cells if cell.source.startswith(MARK)], save)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)

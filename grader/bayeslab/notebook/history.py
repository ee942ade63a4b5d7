"""The cells that a kernel has run, each known by the number that is shown beside it."""

import inspect
import json
import linecache
from collections.abc import Iterator
from types import FunctionType

from bayeslab.engine.reading.files import Submission
from bayeslab.engine.running.protocol import Namespace
from bayeslab.notebook.display import KERNEL_FILE


def cells_run(namespace: Namespace) -> dict[int, str]:
    """A cell that was run again keeps only its last number. Outside IPython there are none."""
    history = namespace.get("_ih", [])  # IPython's other name for `In`, which may be overwritten
    last = {source.strip(): number for number, source in enumerate(history) if number}
    return {number: history[number] for number in sorted(last.values())}


def cell_number(file: str, cells: dict[int, str]) -> int | None:
    """Each front end names a cell's code in its own way, so go by the text."""
    source = "".join(linecache.getlines(file)).strip()
    return next((n for n, cell in cells.items() if source and cell.strip() == source), None)


def own_functions(namespace: Namespace) -> Iterator[FunctionType]:
    """The functions and methods that the notebook's cells have defined."""
    for value in filter(callable, list(namespace.values())):
        is_own_class = isinstance(value, type) and value.__module__ == namespace.get("__name__")
        for member in vars(value).values() if is_own_class else [value]:
            # Look under a decorator such as @cache.
            function = inspect.getattr_static(member, "__wrapped__", member)
            if isinstance(function, FunctionType) and function.__globals__ is namespace:
                yield function


def as_submission(cells: dict[int, str]) -> Submission:
    """A notebook with each cell at its number, and empty text cells in the gaps."""
    listed = [
        {"cell_type": "code", "source": cells[number]} if number in cells else {}
        for number in range(1, max(cells, default=1) + 1)
    ]
    return Submission("", {KERNEL_FILE: json.dumps({"cells": listed}).encode()})

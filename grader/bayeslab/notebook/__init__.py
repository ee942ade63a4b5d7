"""What a student's notebook imports: `set_up`, `check` and `hand_in`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType

from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.running.protocol import SHELL
from bayeslab.notebook import display, kernel, last_step, unfinished

__all__ = ["check", "hand_in", "set_up"]


def set_up() -> None:
    """Let the handout's experiments wait for unfinished code, so that "Run all" gets to the end."""
    if shell := display.running_shell():
        unfinished.Experiments(shell).install()


def check(name: str, *, debug: bool = False) -> None:
    """Run public checks on what the notebook has defined so far, and show a report.

    `name` is a task, a part, or one check as "task.check", which also shows what your code
    prints. With `debug=True`, the debugger opens on the input that fails.
    """
    caller = sys._getframe(1)
    if not _is_being_graded(caller):
        with _without_traceback():
            display.show_progress(kernel.check(str(name), caller.f_globals, debug=debug))


def hand_in(part: str, file: str | Path | None = None) -> None:
    """Grade the saved notebook, or another `file`, with the public checks. Nothing is sent."""
    caller = sys._getframe(1)
    if not _is_being_graded(caller):
        with _without_traceback():
            last_step.report(part, file, caller.f_globals)


def _is_being_graded(caller: FrameType) -> bool:
    """When the grader runs a notebook's cells, a call of `check` among them has nothing to do."""
    return SHELL in caller.f_globals


class Interrupted(KeyboardInterrupt):
    """IPython shows it as one line, and it still ends a "Run all"."""

    def _render_traceback_(self) -> list[str]:
        return [f"{str(self) or 'Stopped.'} Your variables are as they were."]


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except (UsageError, GraderError) as error:
        print(error)
    except KeyboardInterrupt as stop:
        raise Interrupted(display.with_cell_numbers(str(stop))) from None

"""An experiment of the handout's that meets unfinished code says so, in place of a traceback.

A cell that begins with MARK is run as if it stood in `with experiments:`. The saved cell stays
plain Python, for the grader and for whoever copies it into a script.
"""

import ast
import sys
import traceback
from types import TracebackType
from typing import Any

from bayeslab.engine.running.frames import is_own
from bayeslab.notebook import display, history

MARK = "# Experiment"
_NAME = "__experiments__"


class Experiments(ast.NodeTransformer):
    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.is_next = False  # whether the cell that is about to run is an experiment
        self.has_stopped = False  # whether any has, so that a later one may lack its variables

    def install(self) -> None:
        if not any(isinstance(other, Experiments) for other in self.shell.ast_transformers):
            self.shell.ast_transformers.append(self)
            self.shell.events.register("pre_run_cell", self._before_cell)

    def visit_Module(self, module: ast.Module) -> ast.Module:
        if not (self.is_next and module.body):
            return module
        self.is_next = False
        if isinstance(last := module.body[-1], ast.Expr):  # it is still shown, as in any cell
            show = ast.Attribute(ast.Name(_NAME, ast.Load()), "show", ast.Load())
            last.value = ast.copy_location(ast.Call(show, [last.value], []), last)
        block = ast.With([ast.withitem(ast.Name(_NAME, ast.Load()))], module.body)
        module.body = [ast.copy_location(block, module.body[0])]
        return module

    def show(self, value: object) -> None:
        sys.displayhook(value)

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        if not isinstance(error, Exception):
            return False
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")  # or a half-drawn plot would be shown
        display.show_lines([self._explain(error, trace)], "amber")
        self.has_stopped = True
        return True

    def _before_cell(self, info: Any) -> None:
        self.is_next = info.raw_cell.lstrip().startswith(MARK)
        self.shell.user_ns[_NAME] = self

    def _explain(self, error: Exception, trace: TracebackType | None) -> str:
        own = [(frame, line) for frame, line in traceback.walk_tb(trace) if is_own(frame)]
        frame, line = own[-1]
        if isinstance(error, NotImplementedError):
            return (
                f"This experiment waits for {frame.f_code.co_qualname}, which is not written yet."
            )
        file, this_cell = frame.f_code.co_filename, own[0][0].f_code.co_filename
        if file != this_cell:
            number = history.cell_number(file, history.cells_run(self.shell.user_ns))
            place = f"cell [{number}]" if number else file
        elif isinstance(error, NameError) and self.has_stopped:
            return f"This experiment needs {error.name} from an earlier one that did not finish."
        else:
            place = "this cell"
        return (
            f"This experiment stopped at {place}, line {line}, with {type(error).__name__}: "
            f"{str(error)[:300].rstrip('.')}. Make the checks above pass, then run it again."
        )

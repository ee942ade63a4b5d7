"""A person who is watching their code run: its prints, and a debugger at its breakpoints."""

import pdb
import sys
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType, TracebackType
from typing import Any, TextIO

from bayeslab.engine.running.frames import is_own, stack, stoppable


@dataclass
class Console:
    """What is wanted of the check that is running now. By default nothing is shown."""

    stdin: TextIO = field(default_factory=lambda: sys.stdin)
    stdout: TextIO = field(default_factory=lambda: sys.stdout)
    input: Callable[..., str] = field(default_factory=lambda: input)  # a notebook has its own
    heading: str = ""  # written before the check's first output
    shows_prints: bool = False
    heeds_breakpoints: bool = False
    stops_at_calls: Container[int] = ()  # at their first line. A check's calls count from 0
    stops_at_errors: Container[int] = ()  # where these calls raise, or are stopped
    calls: int = 0
    is_unattended: bool = False  # a prompt got no answer, as in CI

    def write(self, text: str) -> None:
        heading, self.heading = self.heading, ""
        self.stdout.write(f"\n--- {heading}\n{text}" if heading else text)
        self.stdout.flush()

    def fall_silent(self) -> None:
        self.shows_prints = self.heeds_breakpoints = False
        self.stops_at_calls = self.stops_at_errors = ()


class Debugger(pdb.Pdb):
    """Shows and stops in the student's code only, so that `next` never leads into the grader."""

    def __init__(self, console: Console, on_quit: Callable[[], None]) -> None:
        super().__init__(stdin=console.stdin, stdout=console.stdout, nosigint=True, readrc=False)
        self.use_rawinput = True  # `input`, which gives line editing, and a box in a notebook
        self.console = console
        self.on_quit = on_quit

    def stop_at_next_line(self) -> None:
        self.reset()
        self.botframe = sys._getframe()
        sys.settrace(self.trace_dispatch)

    def post_mortem(self, traceback: TracebackType) -> None:
        self.reset()
        self.interaction(None, traceback)

    def stop_here(self, frame: FrameType) -> bool:
        return is_own(frame) and super().stop_here(frame)

    def user_call(self, frame: FrameType, argument_list: None) -> None:
        """Stop at a function's first line, not at its `def`."""

    def get_stack(
        self, f: FrameType | None, t: TracebackType | None
    ) -> tuple[list[tuple[FrameType, int]], int]:
        entries, _ = super().get_stack(f, t)
        codes = [frame.f_code for frame, _ in entries]
        # What called the grader, such as the cell with `check(...)`, may be the student's too.
        start = codes.index(stoppable.__code__) if stoppable.__code__ in codes else 0
        own = [entry for entry in entries[start:] if is_own(entry[0])] or entries
        return own, len(own) - 1

    def lookupmodule(self, filename: str) -> str | None:
        """`break hw.py:20` means the student's file, not its copy in the working folder."""
        files = (frame.f_code.co_filename for frame in stack(self.curframe))
        named = (file for file in files if Path(file).name == filename)
        return next(named, None) or super().lookupmodule(filename)

    def interaction(self, frame: FrameType | None, traceback: Any) -> None:
        self.console.write("")
        super().interaction(frame, traceback)

    def cmdloop(self, intro: Any = None) -> None:
        try:
            super().cmdloop(intro)
        except NotImplementedError:  # a notebook that is run with nobody at it
            self.do_EOF("")

    def do_EOF(self, arg: str) -> bool:
        """Go on as the grader does, which passes over breakpoints."""
        self.console.is_unattended = True
        self.message("")
        self.set_continue()
        return True

    def do_quit(self, arg: str) -> bool | None:
        self.set_continue()
        self.on_quit()
        return True

    do_q = do_exit = do_quit

"""Running code in this process, unconfined: for a student's own machine, on any system."""

import builtins
import io
import marshal
import pdb
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from bayeslab.engine.running import randomness
from bayeslab.engine.running.console import Console, Debugger
from bayeslab.engine.running.protocol import Message, Namespace, Program, Reply, Requester, Stopped
from bayeslab.engine.running.proxies import StandIns
from bayeslab.engine.running.runtime import Runtime, load
from bayeslab.engine.running.watchdog import Halt, Watchdog

# For a process that is to run student code. No plot waits for its window to be closed, and no
# threads of NumPy's spend CPU time waiting for each other on a busy machine.
AS_IN_THE_GRADER = {"MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_CALLS = (Runtime.call, Runtime.value, Runtime.example)


class Kernel(NamedTuple):
    """A running notebook. Its own definitions are called, and nothing is loaded."""

    namespace: Namespace
    origins: dict[str, str]  # the name of each cell in reports, by its name in compiled code
    files: dict[str, Path]  # those round the notebook, by relative path. The code gets copies


@dataclass
class ThisProcess:
    """Says that code is to run here, and not in a confined child."""

    console: Console = field(default_factory=Console)
    home: Path | None = None  # the folder of the real files, where an editor has them open
    kernel: Kernel | None = None


class Local(Runtime):
    """A Process that is its own runtime. The code works in a scratch folder, as in the grader."""

    def __init__(self, host: ThisProcess) -> None:
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        super().__init__(self._pass_on, Path(self.scratch.name).resolve())
        self.console, self.home, self.kernel = host.console, host.home, host.kernel
        self.origins: dict[str, str] = {}  # the name in reports, by the name in compiled code
        self.working_folder = self.folder
        self.main = sys.modules["__main__"]
        self.draws: randomness.State | None = None
        self.watchdog = Watchdog(lambda: self.requester.deadline)
        self.watchdog.start()
        self._keep_print = self.output.write
        self.output.write = self._print  # type: ignore[method-assign]

    def spent(self) -> float:
        return self.watchdog.clock.seconds

    def request(self, data: bytes, requester: Requester) -> Reply:
        self.requester = requester
        with self._as_a_script():
            reply = self.serve(data)
        raised, place = reply.raised, ""
        if raised and raised.line:
            raised.origin = self.origins.get(raised.origin, raised.origin)
            place = f" at {raised.origin}, line {raised.line}"
        if self.watchdog.is_interrupted:
            self.close()
            raise KeyboardInterrupt(f"Your code was stopped{place}.")
        if self.watchdog.is_overdue or self.spent() > requester.deadline:
            raise Stopped("timeout", f"was stopped{place}")
        return reply

    def pause(self) -> None:
        pass

    def close(self) -> None:
        self.watchdog.close()
        if self.loader:
            self.loader.unload()
        self.scratch.cleanup()

    def load(self, program: Program, skip: set[str], stand_ins: StandIns) -> None:
        if self.kernel:
            self._join(self.kernel, program)
            return
        if self.home:
            self.origins = {str(self.home / origin): origin for origin in program.sources}
            program = _under_real_names(program, self.home)
        super().load(program, skip, stand_ins)

    def perform(self, function: Callable[..., Reply | None], arguments: list[Any]) -> Reply | None:
        console, work = self.console, partial(function, self, *arguments)
        if self.kernel and function in (load, Runtime.begin_check):  # no student code runs there
            return work()
        if function not in _CALLS:
            return self.watchdog.run(work)
        number = console.calls
        console.calls += 1
        if number in console.stops_at_calls and not console.is_unattended:
            work = partial(self._step_into, work)
        try:
            return self.watchdog.run(work)
        except BaseException as error:
            is_wanted = number in console.stops_at_errors and not console.is_unattended
            if is_wanted and error.__traceback__ and not self.watchdog.is_interrupted:
                self._debugger().post_mortem(error.__traceback__)
            raise

    def _join(self, kernel: Kernel, program: Program) -> None:
        self.homes = dict.fromkeys(program.homes, kernel.namespace)
        self.sources = self.origins = kernel.origins
        for path, data in program.files.items():  # the homework's own data
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_bytes(data)
        with suppress(OSError):
            for path, original in kernel.files.items():
                copy = self.folder / path
                (copy if original.is_dir() else copy.parent).mkdir(parents=True, exist_ok=True)
                if original.is_file():
                    shutil.copyfile(original, copy)

    def _step_into(self, work: Callable[[], Reply | None]) -> Reply | None:
        self._debugger().stop_at_next_line()
        return work()

    def _set_trace(self, **options: object) -> None:
        """Takes the place of `pdb.set_trace`, which is what `breakpoint()` calls."""
        if self.console.heeds_breakpoints and not self.console.is_unattended:
            self._debugger().set_trace(sys._getframe(1))

    def _debugger(self) -> Debugger:
        """For the rest of this request, the streams are the person's."""
        console = self.console
        sys.stdin, sys.stdout, builtins.input = console.stdin, console.stdout, console.input
        return Debugger(console, self.watchdog.interrupt)

    def _print(self, text: str) -> int:
        if self.console.shows_prints:
            self.console.write(text)
        self._keep_print(text)
        return len(text)

    def _pass_on(self, message: Message) -> bytes:
        if self.watchdog.is_halting:  # or the loader would go on with the next statement
            raise Halt
        return self.requester.receive(message)

    @contextmanager
    def _as_a_script(self) -> Iterator[None]:
        """Give student code its own folder, streams, draws and `__main__` during a request."""
        streams = sys.stdin, sys.stdout, sys.stderr, builtins.input
        rest = sys.argv, sys.modules["__main__"], pdb.set_trace
        with chdir(self.working_folder), randomness.without_entropy():
            draws = randomness.swap_state(self.draws)
            sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self.output, self.output
            sys.argv, pdb.set_trace, builtins.input = [""], self._set_trace, _plain_input
            sys.modules["__main__"] = self.main
            try:
                yield
            finally:
                self.draws = randomness.swap_state(draws)
                self.main = sys.modules["__main__"]
                sys.stdin, sys.stdout, sys.stderr, builtins.input = streams
                sys.argv, sys.modules["__main__"], pdb.set_trace = rest
                self.working_folder = Path.cwd()


def _plain_input(prompt: object = "") -> str:
    """As in a script, even where a notebook has put its own `input` in place."""
    sys.stdout.write(str(prompt))
    if not (line := sys.stdin.readline()):
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


def _under_real_names(program: Program, home: Path) -> Program:
    """An editor's breakpoint goes by the file name in the compiled code."""

    def renamed(code: CodeType) -> CodeType:
        inner = tuple(renamed(c) if isinstance(c, CodeType) else c for c in code.co_consts)
        return code.replace(co_filename=str(home / code.co_filename), co_consts=inner)

    steps = {
        path: [s._replace(code=marshal.dumps(renamed(marshal.loads(s.code)))) for s in steps]
        for path, steps in program.steps.items()
    }
    sources = {str(home / origin): source for origin, source in program.sources.items()}
    return replace(program, steps=steps, sources=sources)

"""Running a submission's files as Python would, except that a failed statement skips only itself.

The files are copied to the working folder and found by Python's own import system. Only the
running of a module is ours.
"""

import builtins
import errno
import inspect
import linecache
import marshal
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial, reduce
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

from bayeslab.engine.running.frames import describe, student_place
from bayeslab.engine.running.protocol import (
    SHELL,
    Namespace,
    Program,
    Refused,
    Running,
    Send,
    Skipped,
    Step,
    Use,
)
from bayeslab.engine.running.proxies import Proxies, StandIns

# These draw a progress bar with a notebook's widgets. Nobody is watching, so plain tqdm will do.
_WIDGET_MODULES = {"tqdm.notebook": "tqdm", "tqdm.autonotebook": "tqdm"}


class SubmissionLoader(MetaPathFinder, Loader):
    def __init__(
        self,
        program: Program,
        folder: Path,
        send: Send,
        skip: set[str],
        stand_ins: StandIns,
    ) -> None:
        """`skip` names the statements that have hung or ended a process before."""
        self.program = program
        self.folder = folder
        self.send = send
        self.skip = skip
        self.modules: dict[str, ModuleType] = {}  # by path
        self._proxies = Proxies(stand_ins, send)
        self._packages: list[ModuleType] = []
        self._statement = ""

    def load(self) -> None:
        for origin, source in self.program.sources.items():
            lines = [f"{line}\n" for line in source.split("\n")]
            linecache.cache[origin] = (len(source), None, lines, origin)
        self._copy_files()
        self._run_scripts()
        for module in self.modules.values():
            self._proxies.after_loading(vars(module))

    def _run_scripts(self) -> None:
        program = self.program
        sys.meta_path.insert(0, self)
        for path in program.scripts:
            if path not in self.modules:  # an earlier script may have imported it
                (home := self.folder.joinpath(path).parent).mkdir(parents=True, exist_ok=True)
                os.chdir(home)
                sys.path.insert(0, str(home))
                sys.modules["__main__"] = main = ModuleType("__main__")
                main.__package__ = self._package_for(home)
                self._run_module(path, main)
        for path, name in program.borrowed:
            with suppress(KeyError):
                vars(self.modules[path])[name] = vars(self.modules[program.homes[name]])[name]

    def enter(self, name: str) -> None:
        """Make a graded name's script `__main__`, where pickle looks for its classes."""
        home = self.modules.get(self.program.homes.get(name, ""))
        if home and home.__name__ == "__main__":
            sys.modules["__main__"] = home

    def unload(self) -> None:
        with suppress(ValueError):
            sys.meta_path.remove(self)
        sys.path[:] = [entry for entry in sys.path if not entry.startswith(str(self.folder))]
        for module in [*self.modules.values(), *self._packages]:
            if module.__name__ != "__main__":
                sys.modules.pop(module.__name__, None)

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in _WIDGET_MODULES:
            return ModuleSpec(name, self)
        if name.rpartition(".")[2] not in self.program.import_names:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:
            file = Path(os.path.abspath(spec.origin))
        elif path is None and name not in sys.builtin_module_names:
            file = self.folder / self.program.import_names[name]  # an LMS made it helpers-2.py
        else:
            return None
        if not file.is_relative_to(self.folder) or self._path_of(file) not in self.program.steps:
            return None
        package = [str(file.parent)] if file.stem == "__init__" else None
        # The type stubs still ask a loader for `load_module`, which Python has dropped.
        return spec_from_file_location(name, file, loader=self, submodule_search_locations=package)  # type: ignore[arg-type]

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in _WIDGET_MODULES:
            sys.modules[module.__name__] = import_module(_WIDGET_MODULES[module.__name__])
        else:
            self._run_module(self._path_of(Path(str(module.__file__))), module)

    def _package_for(self, folder: Path) -> str:
        """So that `from . import helpers` works, as under `python -m`."""
        package = ModuleType(f"submitted{len(self._packages)}")
        package.__path__ = [str(folder)]
        sys.modules[package.__name__] = package
        self._packages.append(package)
        return package.__name__

    def _path_of(self, file: Path) -> str:
        return file.relative_to(self.folder).as_posix()

    def _copy_files(self) -> None:
        for path, data in self.program.files.items():
            try:
                file = self.folder / path
                (file if path.endswith("/") else file.parent).mkdir(parents=True, exist_ok=True)
                if not path.endswith("/"):
                    file.write_bytes(data)
            except OSError as error:  # a name that this file system cannot hold is no matter
                if error.errno in (errno.ENOSPC, errno.EDQUOT):
                    raise

    def _run_module(self, path: str, module: ModuleType) -> None:
        self.modules[path] = module
        namespace = vars(module)
        shell = Shell(partial(self._run_magic, module), self._refuse_shell)
        namespace.update({SHELL: shell, "display": print, "__file__": str(self.folder / path)})
        if path in self.program.notebooks:
            namespace["get_ipython"] = lambda: shell
        guard = _NameGuard(namespace, self.program.protected[path])
        importer = self._statement
        steps = [step for step in self.program.steps[path] if step.where not in self.skip]
        if module.__name__ == "__main__":
            steps = [step for step in steps if not step.needs_import]
        self._run_steps(steps, guard)
        guard.restore()
        if importer:
            self._start(importer)
        self._statement = importer

    def _run_steps(self, steps: list[Step], guard: "_NameGuard") -> None:
        """Cells get run out of order, so a statement that lacked a name has another try."""
        failed: list[tuple[Step, Skipped]] = []
        while steps:
            waiting: list[tuple[Step, Skipped]] = []
            for step in steps:
                guard.remember()
                if skipped := self._run_step(step, guard.namespace):
                    is_early = skipped.raised.kind == "NameError"
                    (waiting if is_early else failed).append((step, skipped))
                else:  # a second try must not undo what a later statement did
                    failed += [entry for entry in waiting if entry[0].binds & step.binds]
                    waiting = [entry for entry in waiting if not entry[0].binds & step.binds]
            if len(waiting) == len(steps):
                failed += waiting
                break
            steps = [step for step, _ in waiting]
        for _, skipped in failed:
            self.send(skipped)

    def _run_step(self, step: Step, namespace: Namespace) -> Skipped | None:
        self._start(step.where)
        try:
            code = marshal.loads(step.code)
            outcome = eval(code, namespace)
            if code.co_flags & inspect.CO_COROUTINE:  # `await`, as a notebook allows it
                import_module("asyncio").run(outcome)
        except BaseException as error:  # SystemExit too
            return Skipped(step.where, describe(error, self.program.sources))
        finally:
            self._proxies.after_statement(namespace)
        return None

    def _start(self, where: str) -> None:
        self._statement = where
        self.send(Running(where))

    def _run_magic(self, caller: ModuleType, name: str, shares_names: bool) -> None:
        path = self.program.import_names.get(name)
        if path is None or path not in self.program.steps:
            raise FileNotFoundError(f"%run: {name} was not handed in")
        self._run_module(path, module := caller if shares_names else ModuleType("__main__"))
        vars(caller).update({k: v for k, v in vars(module).items() if not k.startswith("__")})

    def _refuse_shell(self, command: str) -> None:
        self.send(Refused("shell", command[:200], student_place(self.program.sources)))


class _NameGuard:
    """Data never replaces a function, class or import that graded code calls.

    After `from scipy import sparse`, an experiment's `sparse = 3` holds until the file ends.
    Then `sparse` is the module again, since graded code calls `sparse.lil_matrix`.
    """

    def __init__(self, namespace: Namespace, protected: dict[str, set[Use]]) -> None:
        self.namespace = namespace
        self.protected = protected
        self.last_usable: Namespace = {}

    def remember(self) -> None:
        for name, uses in self.protected.items():
            value = self.namespace.get(name, vars(builtins).get(name))
            if value is not self.last_usable.get(name) and all(_serves(value, u) for u in uses):
                self.last_usable[name] = value

    def restore(self) -> None:
        self.remember()
        self.namespace.update(self.last_usable)


def _serves(value: object, use: Use) -> bool:
    try:
        reached = reduce(getattr, use.path[1:], value)
    except Exception:
        return False
    return callable(reached) or not use.called


_INSTALLS = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get|uv)\b")  # the packages are there already


class Shell:
    """Takes the place of `get_ipython()`. The magics that are not listed here do nothing."""

    def __init__(self, run: Callable[[str, bool], None], refuse: Callable[[str], None]) -> None:
        self.run = run  # %run, given a file's name and whether it shares the notebook's names
        self._refuse = refuse

    def run_line_magic(self, magic: str, line: str) -> None:
        if magic == "cd":
            os.chdir(line.strip().strip("\"'"))
        elif magic in ("env", "set_env") and (setting := re.fullmatch(r"(\w+)[= ] *(.*)", line)):
            os.environ[setting[1]] = setting[2]
        elif magic in ("mkdir", "cp", "mv", "rm", "sx", "system"):
            self.system(f"{magic} {line}")

    def run_cell_magic(self, magic: str, line: str, cell: str) -> None:
        if magic in ("bash", "sh", "script", "sx", "system"):
            self.system(cell)

    def magic(self, line: str) -> None:
        """As old exports to a script call a line magic."""
        self.run_line_magic(*line.partition(" ")[::2])

    def system(self, command: str) -> None:
        if not _INSTALLS.search(command):
            self._refuse(command)

    def getoutput(self, command: str) -> list[str]:
        self.system(command)
        return []

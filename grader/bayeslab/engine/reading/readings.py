"""The two readings of a submission: which of its top-level statements run.

    LIMIT = 10                          quick and whole: graded code names it
    def graded(x): return x < LIMIT     quick and whole
    os.makedirs("logs")                 whole only
    print(graded(3))                    whole only

The quick reading keeps experiments from costing time. The whole reading is what Python does.
"""

import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from bayeslab.engine.reading.code import Code
from bayeslab.engine.reading.graph import reachable
from bayeslab.engine.reading.modules import Module, Role, Statement
from bayeslab.engine.running.protocol import Program, Step, Use

_CHEAP_CALLS = {"Counter", "defaultdict", "dict", "float", "frozenset", "list", "set", "tuple"}


@dataclass
class Reading:
    code: Code
    is_whole: bool = False
    has_experiments: bool = True  # a whole reading is tried without them first

    @cached_property
    def graded(self) -> dict[str, Statement]:
        """The statement that defines each graded name. Its file is the name's home."""
        found = {name: self.code.definitions(name) for name in self.code.starter.names}
        return {name: rivals[0] for name, rivals in found.items() if rivals}

    @cached_property
    def needed(self) -> set[Statement]:
        """The statements that graded code names, directly or through others."""
        return self.needed_for(self.graded)

    def needed_for(self, names: Iterable[str]) -> set[Statement]:
        found = (self._look_up(name) for name in names if name in self.graded)
        return self._with_their_needs(set().union(*found))

    @cached_property
    def statements(self) -> list[Statement]:
        """Those that run, in the order of their files."""
        chosen = self.needed
        if self.is_whole:
            chosen = chosen | self._with_their_needs(set(self._others()))
        return sorted(chosen, key=lambda statement: (statement.path, statement.position))

    @cached_property
    def unwritten(self) -> dict[str, str]:
        """The graded names that plainly have no code, so that nothing need run to find that out."""
        states = {}
        for name in self.code.starter.names:
            if name not in self._homes:
                states[name] = "not defined in the submission"
            elif not self.is_whole and all(found.is_stub for found in self._look_up(name)):
                states[name] = "not written yet"
        return states

    @cached_property
    def program(self) -> Program:
        """The reading as the runtime takes it."""
        code = self.code
        steps: dict[str, list[Step]] = {path: [] for path in self._paths}
        for s in self.statements:
            is_needed, is_experiment = s in self.needed, s.role is Role.EXPERIMENT
            steps[s.path].append(Step(s.where, s.code, s.names.binds, is_needed, is_experiment))
        imported = code.imported_by(self.statements)
        # The homework's data files lie beside each script, as they do on the student's machine.
        given_files = {
            str(PurePosixPath(script).parent / path): data
            for script in self._scripts
            for path, data in code.starter.files.items()
        }
        return Program(
            steps=steps,
            scripts=sorted(self._scripts, key=lambda path: path in imported),
            notebooks={path for path in steps if _ran_in_ipython(code.modules[path])},
            homes=self._homes,
            import_names={name: paths[0] for name, paths in code.importable.items()},
            borrowed=[
                (path, name)
                for name, home in self.graded.items()
                for path in steps
                if path != home.path and _lacks(code.modules[path], name)
            ],
            protected={path: self._protected(path) for path in steps},
            sources=code.sources,
            files=code.files | given_files,
            is_cheap=all(map(_is_cheap, self.statements)),
        )

    def _look_up(self, graded_name: str) -> list[Statement]:
        return self.code.modules[self.graded[graded_name].path].look_up(graded_name)

    def _others(self) -> Iterator[Statement]:
        """What the whole reading adds: the student's own statements, and the imports they use."""
        used = {use.name for statement in self.needed for use in statement.names.uses}
        for path in self._paths:
            for statement in self.code.modules[path].statements:
                if statement.role is Role.EXPERIMENT and not self.has_experiments:
                    continue
                if statement.is_own or (statement.is_import and statement.names.binds & used):
                    yield statement

    def _with_their_needs(self, pending: set[Statement]) -> set[Statement]:
        modules = self.code.modules
        taken: set[Statement] = set()
        while pending:
            taken |= reachable(pending, lambda s: needs(s, modules[s.path]))
            pending = set(self._needs_from_other_files(taken)) - taken
        return taken

    def _needs_from_other_files(self, statements: set[Statement]) -> Iterator[Statement]:
        """Across files, a name goes by its spelling: `TABLE` in `helpers.TABLE`."""
        if not (paths := self.code.imported_by(statements)):
            return
        words = {word for s in statements for use in s.names.uses for word in use.path}
        words |= {word for s in statements for word in s.names.imported_words}
        for path in paths:
            for word in words:
                yield from self.code.modules[path].look_up(word)

    @cached_property
    def _homes(self) -> dict[str, str]:
        """The path of each graded name. Under the whole reading, `exec` may define it too."""
        homes = {name: statement.path for name, statement in self.graded.items()}
        if self.is_whole:
            for path in self._scripts:
                code = [cell.source for cell in self.code.modules[path].cells if cell.is_code]
                for name in self.code.starter.names:
                    if any(name in source for source in code):
                        homes.setdefault(name, path)
        return homes

    @cached_property
    def _scripts(self) -> list[str]:
        """The files that are run as `python file.py` would run them."""
        paths = list(self.code.modules)
        scripts = {statement.path for statement in self.graded.values()}
        if self.is_whole:
            scripts = scripts or set(paths[:1])
            # A main.py may import the file with the graded code, and set it up.
            imports = self._imports
            importers = reachable(scripts, lambda path: (p for p in paths if path in imports[p]))
            scripts |= importers.difference(*(imports[path] for path in importers))
        return [path for path in paths if path in scripts]

    @cached_property
    def _paths(self) -> list[str]:
        """The scripts, and the files that they import."""
        found = {*self._scripts, *self.code.imported_by(self.needed)}
        if self.is_whole:
            found = reachable(found, lambda path: self._imports[path])
        return [path for path in self.code.modules if path in found]

    @cached_property
    def _imports(self) -> dict[str, set[str]]:
        """The other files that each file imports."""
        modules = self.code.modules.items()
        return {path: self.code.imported_by(module.statements) - {path} for path, module in modules}

    def _protected(self, path: str) -> dict[str, set[Use]]:
        """The names that data must not replace, each with how graded code uses it.

        `list = [1, 2]` in an experiment must not hide the `list` that graded code calls. But
        with `log(x) if log else x`, `log = None` is meant, so `log` is not protected.
        """
        uses: dict[str, set[Use]] = defaultdict(set)
        for use in {use for s in self.needed if s.path == path for use in s.names.uses_later}:
            # In `defaultdict(list)`, the builtin is there to be called.
            is_builtin = len(use.path) == 1 and callable(vars(builtins).get(use.name))
            uses[use.name].add(Use(use.path, use.called or is_builtin))
        protected = {name: own for name, own in uses.items() if Use((name,), False) not in own}
        for name, statement in self.graded.items():
            if statement.is_definition:
                protected[name] = {Use((name,), called=True)}
        return protected


def needs(statement: Statement, module: Module) -> Iterator[Statement]:
    """The statements of its own file that provide the names which a statement uses."""
    names = statement.names
    # A loop's `line` is its own, whatever an earlier experiment called `line`.
    own = names.binds if statement.is_block else set()
    for name in {use.name for use in names.uses_now} - own:
        yield from module.look_up(name, above=statement)
    for name in names.used_later:
        yield from module.look_up(name)


def _is_cheap(statement: Statement) -> bool:
    calls = {".".join(use.path) for use in statement.names.uses_now if use.called}
    return not statement.is_block and calls <= _CHEAP_CALLS


def _lacks(module: Module, name: str) -> bool:
    """Work may be split over two starters, each of which has a stub where the other has code."""
    binders = module.binders(name)
    return not binders or binders[-1].is_stub


def _ran_in_ipython(module: Module) -> bool:
    return module.is_notebook or "generated by Colab" in module.cells[0].source[:500]

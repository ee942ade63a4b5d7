"""A submission's parsed files, and which of their top-level statements run.

    LIMIT = 10                          in every reading: graded code names it
    def graded(x): return x < LIMIT     in every reading
    os.makedirs("logs")                 not in the quick reading
    print(graded(3))                    an experiment, so only in the whole reading

The quick reading keeps experiments from costing time. The whole reading is what Python does.
"""

import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Literal

from bayeslab.engine.reading import choice
from bayeslab.engine.reading.edit import Edit
from bayeslab.engine.reading.modules import Module, Role, Statement, parse_module
from bayeslab.engine.reading.names import reachable
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.running.protocol import Program, Step, Use

Extent = Literal["quick", "without experiments", "whole"]


@dataclass(eq=False)
class Reading:
    starter: Starter
    names: list[str]  # the graded names that it is read for: one part's, or all
    modules: dict[str, Module] = field(default_factory=dict)  # by path, the likeliest first
    files: dict[str, bytes] = field(default_factory=dict)  # what the code may open
    handed_in: list[str] = field(default_factory=list)  # the paths of all files
    problems: list[str] = field(default_factory=list)  # what could not be read as it stood
    timed_out: bool = False  # then nothing was read
    extent: Extent = "quick"
    edits: tuple[Edit, ...] = ()  # those that mended slips, oldest first

    def edited(self, edit: Edit) -> "Reading":
        cells = [
            cell._replace(source=edit.edited) if cell.origin == edit.origin else cell
            for cell in self.modules[edit.path].cells
        ]
        modules = self.modules | {edit.path: parse_module(edit.path, cells, self.starter)}
        return replace(self, modules=modules, edits=(*self.edits, edit))

    @property
    def sources(self) -> dict[str, str]:
        """The text of each code cell, by its origin."""
        cells = (cell for module in self.modules.values() for cell in module.cells)
        return {cell.origin: cell.source for cell in cells if cell.is_code}

    def definitions(self, name: str) -> list[Statement]:
        """Each file's definition of a name. The first is the one that is graded."""
        return choice.definitions(name, self.modules.values(), self.starter)

    @cached_property
    def graded(self) -> dict[str, Statement]:
        """The statement that defines each graded name. Its file is the name's home."""
        found = {name: self.definitions(name) for name in self.names}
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
        if self.extent != "quick":
            chosen = chosen | self._with_their_needs(set(self._others()))
        return sorted(chosen, key=lambda statement: (statement.path, statement.position))

    @cached_property
    def unwritten(self) -> dict[str, str]:
        """The graded names that plainly have no code, so that nothing need run to find that out."""
        states = {}
        for name in self.names:
            if name not in self._homes:
                states[name] = "not defined in the submission"
            elif self.extent == "quick" and all(found.is_stub for found in self._look_up(name)):
                states[name] = "not written yet"
        return states

    @cached_property
    def program(self) -> Program:
        """The reading as the runtime takes it."""
        steps: dict[str, list[Step]] = {path: [] for path in self._paths}
        for s in self.statements:
            is_needed, is_experiment = s in self.needed, s.role is Role.EXPERIMENT
            needs_import = s.parsed.branch == "else" and self.extent != "quick"
            step = Step(s.where, s.code, s.names.binds, is_needed, is_experiment, needs_import)
            steps[s.path].append(step)
        imported = self._imported_by(self.statements)
        # The homework's data files lie beside each script, as they do on the student's machine.
        given_files = {
            str(PurePosixPath(script).parent / path): data
            for script in self._scripts
            for path, data in self.starter.files.items()
        }
        return Program(
            steps=steps,
            scripts=sorted(self._scripts, key=lambda path: path in imported),
            notebooks={path for path in steps if _ran_in_ipython(self.modules[path])},
            homes=self._homes,
            import_names={name: paths[0] for name, paths in self._importable.items()},
            borrowed=[
                (path, name)
                for name, home in self.graded.items()
                for path in steps
                if path != home.path and _lacks(self.modules[path], name)
            ],
            protected={path: self._protected(path) for path in steps},
            sources=self.sources,
            files=self.files | given_files,
        )

    @property
    def runs_experiments(self) -> bool:
        return any(s.role is Role.EXPERIMENT and s not in self.needed for s in self.statements)

    @cached_property
    def _importable(self) -> dict[str, list[str]]:
        """The paths that `import NAME` may mean, by that name."""
        paths = defaultdict(list)
        for path in self.modules:
            for name in choice.import_names(path):
                paths[name].append(path)
        return dict(paths)

    def _imported_by(self, statements: Iterable[Statement]) -> set[str]:
        """The paths of the submission's own files that these statements import."""
        words = {word for statement in statements for word in statement.names.imported_words}
        return {path for word in words for path in self._importable.get(word, [])}

    def _look_up(self, graded_name: str) -> list[Statement]:
        return self.modules[self.graded[graded_name].path].look_up(graded_name)

    def _others(self) -> Iterator[Statement]:
        """What a longer reading adds: the student's own statements, and the imports they use."""
        used = {use.name for statement in self.needed for use in statement.names.uses}
        for path in self._paths:
            for statement in self.modules[path].statements:
                if statement.role is Role.EXPERIMENT and self.extent != "whole":
                    continue
                if statement.is_own or (statement.is_import and statement.names.binds & used):
                    yield statement

    def _with_their_needs(self, pending: set[Statement]) -> set[Statement]:
        modules = self.modules
        taken: set[Statement] = set()
        while pending:
            taken |= reachable(pending, lambda s: needs(s, modules[s.path]))
            pending = set(self._needs_from_other_files(taken)) - taken
        return taken

    def _needs_from_other_files(self, statements: set[Statement]) -> Iterator[Statement]:
        """Across files, a name goes by its spelling: `TABLE` in `helpers.TABLE`."""
        if not (paths := self._imported_by(statements)):
            return
        words = {word for s in statements for use in s.names.uses for word in use.path}
        words |= {word for s in statements for word in s.names.imported_words}
        for path in paths:
            for word in words:
                yield from self.modules[path].look_up(word)

    @cached_property
    def _homes(self) -> dict[str, str]:
        """The path of each graded name. Under the whole reading, `exec` may define it too."""
        homes = {name: statement.path for name, statement in self.graded.items()}
        if self.extent != "quick":
            for path in self._scripts:
                code = [cell.source for cell in self.modules[path].cells if cell.is_code]
                for name in self.names:
                    if any(name in source for source in code):
                        homes.setdefault(name, path)
        return homes

    @cached_property
    def _scripts(self) -> list[str]:
        """The files that are run as `python file.py` would run them."""
        paths = list(self.modules)
        scripts = {statement.path for statement in self.graded.values()}
        if self.extent != "quick":
            scripts = scripts or set(paths[:1])
            # A main.py may import the file with the graded code, and set it up.
            imports = self._imports
            importers = reachable(scripts, lambda path: (p for p in paths if path in imports[p]))
            scripts |= importers.difference(*(imports[path] for path in importers))
        return [path for path in paths if path in scripts]

    @cached_property
    def _paths(self) -> list[str]:
        """The scripts, and the files that they import."""
        found = {*self._scripts, *self._imported_by(self.needed)}
        if self.extent != "quick":
            found = reachable(found, lambda path: self._imports[path])
        return [path for path in self.modules if path in found]

    @cached_property
    def _imports(self) -> dict[str, set[str]]:
        """The other files that each file imports."""
        modules = self.modules.items()
        return {path: self._imported_by(module.statements) - {path} for path, module in modules}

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


def _lacks(module: Module, name: str) -> bool:
    """Work may be split over two starters, each of which has a stub where the other has code."""
    binders = module.binders(name)
    return not binders or binders[-1].is_stub


def _ran_in_ipython(module: Module) -> bool:
    return module.is_notebook or "generated by Colab" in module.cells[0].source[:500]

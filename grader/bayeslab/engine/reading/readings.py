"""The two readings of a submission: which of its top-level statements run.

    LIMIT = 10                          quick and whole: graded code names it
    def graded(x): return x < LIMIT     quick and whole
    os.makedirs("logs")                 whole only
    print(graded(3))                    whole only

The quick reading keeps experiments from costing time. The whole reading is what Python does.
"""

import builtins
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from bayeslab.engine.reading.choice import import_names
from bayeslab.engine.reading.code import Code
from bayeslab.engine.reading.modules import Module, Role, Statement
from bayeslab.engine.reading.progress import progress
from bayeslab.engine.running.protocol import Program, Step, Use

_CONSTRUCTORS = ("Counter", "defaultdict", "dict", "float", "frozenset", "list", "set", "tuple")


@dataclass
class Reading:
    code: Code
    is_whole: bool = False
    has_experiments: bool = True  # a whole reading is tried without them first

    @cached_property
    def graded(self) -> dict[str, Statement]:
        """The statement that defines each graded name."""
        found = {name: self.code.definitions(name) for name in self.code.starter.names}
        return {name: rivals[0] for name, rivals in found.items() if rivals}

    @cached_property
    def needed(self) -> set[Statement]:
        """The statements that graded code names, directly or through others."""
        return self.needed_for(self.graded)

    def needed_for(self, names: Iterable[str]) -> set[Statement]:
        homes = [(n, self.code.modules[self.graded[n].path]) for n in names if n in self.graded]
        return self._with_their_needs(s for name, home in homes for s in home.look_up(name))

    @cached_property
    def statements(self) -> list[Statement]:
        chosen = self.needed
        if self.is_whole:
            # The handout's unchanged cells run only where the student's code names them.
            used = {use.name for statement in chosen for use in statement.names.uses}
            everything = (s for path in self._paths for s in self.code.modules[path].statements)
            wanted = [s for s in everything if s.is_own or (s.is_import and s.names.binds & used)]
            wanted = [s for s in wanted if self.has_experiments or s.role is not Role.EXPERIMENT]
            chosen = chosen | self._with_their_needs(wanted)
        return sorted(chosen, key=lambda statement: (statement.path, statement.position))

    @cached_property
    def unwritten(self) -> dict[str, str]:
        """The graded names that plainly have no code, so that nothing need run to find that out."""
        states = {}
        for name in self.code.starter.names:
            if name not in self.program.homes:
                states[name] = "not defined in the submission"
            elif not self.is_whole:
                found = self.code.modules[self.graded[name].path].look_up(name)
                if not any(progress(statement.node) for statement in found):
                    states[name] = "not written yet"
        return states

    @cached_property
    def program(self) -> Program:
        """The reading as the runtime takes it."""
        modules = self.code.modules
        steps: dict[str, list[Step]] = {path: [] for path in self._paths}
        for statement in self.statements:
            is_needed, is_experiment = statement in self.needed, statement.role is Role.EXPERIMENT
            steps[statement.path].append(
                Step(
                    statement.where, statement.code, statement.names.binds, is_needed, is_experiment
                )
            )
        homes = {name: statement.path for name, statement in self.graded.items()}
        for path in self._scripts if self.is_whole else []:  # `exec` defines names out of sight
            text = "\n".join(cell.source for cell in modules[path].cells if cell.is_code)
            homes = {name: path for name in self.code.starter.names if name in text} | homes
        imported = self._imported_by(self.statements)
        return Program(
            steps=steps,
            scripts=sorted(self._scripts, key=lambda path: path in imported),
            notebooks={path for path in steps if _ran_in_ipython(modules[path])},
            homes=homes,
            import_names={name: paths[0] for name, paths in self._files_by_name.items()},
            borrowed=[
                (path, name)
                for name, home in self.graded.items()
                for path in steps
                if path != home.path and _lacks(modules[path], name)
            ],
            protected={path: self._protected(path) for path in steps},
            sources=self.code.sources,
            files=self.code.files | self._given_files,
            is_cheap=all(map(_is_cheap, self.statements)),
        )

    @property
    def _given_files(self) -> dict[str, bytes]:
        """The homework's data files, beside each script as they are on the student's machine."""
        folders = {PurePosixPath(script).parent for script in self._scripts}
        given = self.code.starter.files.items()
        return {str(folder / path): data for folder in folders for path, data in given}

    @cached_property
    def _scripts(self) -> list[str]:
        """The files that are run as `python file.py` would run them."""
        modules = self.code.modules
        homes = {statement.path for statement in self.graded.values()}
        if not self.is_whole:
            return [path for path in modules if path in homes]
        homes = homes or set(list(modules)[:1])
        imports = {path: self._imported_by(module.statements) for path, module in modules.items()}
        # A main.py may import the file with the graded code, and set it up.
        leading_home = set(homes)
        while new := {path for path in modules if imports[path] & leading_home} - leading_home:
            leading_home |= new
        imported = set().union(*(imports[path] - {path} for path in leading_home))
        return [path for path in modules if path in homes | (leading_home - imported)]

    @cached_property
    def _paths(self) -> list[str]:
        """The scripts, and the files that they import."""
        modules = self.code.modules
        found = {*self._scripts, *self._imported_by(self.needed)}
        while self.is_whole and (
            new := self._imported_by(s for path in found for s in modules[path].statements) - found
        ):
            found |= new
        return [path for path in modules if path in found]

    def _with_their_needs(self, statements: Iterable[Statement]) -> set[Statement]:
        modules, taken, pending = self.code.modules, set[Statement](), set(statements)
        while pending:
            while pending:
                taken.add(statement := pending.pop())
                pending |= set(needs(statement, modules[statement.path])) - taken
            # Across files, a name goes by its spelling: `TABLE` in `helpers.TABLE`.
            if imported := self._imported_by(taken):
                spellings = {part for s in taken for use in s.names.uses for part in use.path}
                spellings |= _imported_words(taken)
                found = (modules[path].look_up(name) for path in imported for name in spellings)
                pending = set().union(*found) - taken
        return taken

    def _imported_by(self, statements: Iterable[Statement]) -> set[str]:
        words = _imported_words(statements) & self._files_by_name.keys()
        return {path for word in words for path in self._files_by_name[word]}

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self.code.modules:
            for name in import_names(path):
                paths[name].append(path)
        return paths

    def _protected(self, path: str) -> dict[str, set[Use]]:
        """The names that data must not replace, each with how graded code uses it.

        `list = [1, 2]` in an experiment must not hide the `list` that graded code calls. But
        with `log(x) if log else x`, `log = None` is meant, so `log` is not protected.
        """
        uses: dict[str, set[Use]] = defaultdict(set)
        for statement in (statement for statement in self.needed if statement.path == path):
            for use in statement.names.uses_later:
                is_builtin = use.path == (use.name,) and callable(vars(builtins).get(use.name))
                uses[use.name].add(use._replace(called=use.called or is_builtin))
        protected = {
            name: own for name, own in uses.items() if Use((name,), called=False) not in own
        }
        defined = (name for name, home in self.graded.items() if home.is_definition)
        return protected | {name: {Use((name,), called=True)} for name in defined}


def needs(statement: Statement, module: Module) -> Iterable[Statement]:
    """The statements of its own file that provide the names which a statement uses."""
    # A loop's `line` is its own, whatever an earlier experiment called `line`.
    own = statement.names.binds if statement.is_block else set()
    for name in {use.name for use in statement.names.uses_now} - own:
        yield from module.look_up(name, above=statement)
    for name in {use.name for use in statement.names.uses_later}:
        yield from module.look_up(name)


def _is_cheap(statement: Statement) -> bool:
    calls = {use.path for use in statement.names.uses_now if use.called}
    return not statement.is_block and calls <= {(name,) for name in _CONSTRUCTORS}


def _imported_words(statements: Iterable[Statement]) -> set[str]:
    return {word for s in statements for dotted in s.names.imports for word in dotted.split(".")}


def _lacks(module: Module, name: str) -> bool:
    """Work may be split over two starters, each of which has a stub where the other has code."""
    return not any(progress(statement.node) for statement in module.binders(name)[-1:])


def _ran_in_ipython(module: Module) -> bool:
    first = module.cells[0]
    return first.origin != module.path or "generated by Colab" in first.source[:500]

"""Which top-level statements the graded code needs.

A statement is needed if it binds or may change a name that graded code needs, directly or
through other needed statements. A call to a helper that changes such a name counts; merely
using a graded function does not.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable

from bayeslab.engine.reading.modules import Statement
from bayeslab.engine.reading.usage import ANY_NAME, Call, Function, imported_names, root

Name = tuple[str, str]  # a module's path, and a name in it


class Needs:
    def __init__(
        self, statements: list[Statement], siblings: dict[str, dict[str, str]], graded: list[str]
    ) -> None:
        """`statements` are those of all modules, in the order in which they would run."""
        self.statements = statements
        self.siblings = siblings
        self.imports: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.functions: dict[Name, list[tuple[str, Function]]] = defaultdict(list)
        self.methods: dict[str, list[tuple[str, Function]]] = defaultdict(list)
        self.defined = {(s.module, name) for s in statements for name in s.usage.binds}
        self.code = {(s.module, name) for s in statements if s.is_code for name in s.usage.binds}
        self.resolved: dict[Name, set[Name]] = {}
        self.effects: dict[int, tuple[set[Name], set[str]]] = {}
        for statement in statements:
            module = statement.module
            for node in statement.usage.imports:
                self.imports[module] += imported_names(node)
            for function in statement.usage.functions:
                if (function.owner or function.name) in graded:
                    continue
                if function.owner and function.name not in ("__init__", "__init_subclass__"):
                    self.methods[function.name].append((module, function))
                else:
                    key = module, function.owner or function.name
                    self.functions[key].append((module, function))
        self.wanted: set[Name] = set()  # every name that turned out to be needed

    def of(self, goals: set[Name]) -> list[Statement]:
        """Walk backwards from the end, where the graded names and their globals must exist."""
        touched = {statement: self._touched(statement) for statement in self.statements}
        late: set[Name] = set()  # read whenever a needed function is called
        while True:
            needed, known = [], len(late)
            live = goals | late
            for statement in reversed(self.statements):
                module, usage = statement.module, statement.usage
                if not touched[statement] & live and not self._may_supply(statement, live):
                    continue
                needed.append(statement)
                if _cannot_fail(statement.node):
                    bound = {(module, name) for name in usage.binds}
                    # Data does not make code needless: see Runtime.finish.
                    live -= bound if statement.is_code else bound - self.code
                reads = self._resolve(module, usage.reads)
                if isinstance(statement.node, ast.ImportFrom):
                    reads |= self._resolve(module, usage.binds) - touched[statement]
                called_later = self._resolve(module, usage.reads_when_called)
                late |= called_later
                live |= reads | (late if reads & self.functions.keys() else set())
                self.wanted |= reads | called_later
            if len(late) == known:
                return needed[::-1]

    def _may_supply(self, statement: Statement, live: set[Name]) -> bool:
        if ANY_NAME not in statement.usage.binds:
            return False
        unknown = (name for module, name in live - self.defined if module == statement.module)
        return any(not hasattr(builtins, name) for name in unknown)

    def _touched(self, statement: Statement) -> set[Name]:
        module, usage = statement.module, statement.usage
        changes = set(usage.changes)
        touched = {(module, name) for name in usage.binds}
        for call in usage.calls:
            changed_globals, changed_arguments = self._outcome(module, call)
            touched |= changed_globals
            changes |= changed_arguments
        touched |= self._resolve(module, changes)
        return {(m, n) for m, n in touched if m != module or n not in statement.not_needed_for}

    def _outcome(self, module: str, call: Call) -> tuple[set[Name], set[str]]:
        """The globals and the caller's arguments that a call to the student's helper changes."""
        names = self._resolve(module, [call.function])
        helpers = [helper for name in names for helper in self.functions.get(name, [])]
        if "." in call.function:
            helpers += self.methods.get(call.function.rpartition(".")[2], [])
        changed: set[Name] = set()
        arguments: set[str] = set()
        for home, function in helpers:
            changed_globals, changed_locals = self._effect(home, function)
            changed |= changed_globals
            for position, parameter in enumerate(function.parameters):
                if parameter in changed_locals:
                    arguments |= call.arguments.get(position, call.arguments.get(parameter, set()))
        return changed, arguments

    def _effect(self, module: str, function: Function) -> tuple[set[Name], set[str]]:
        if id(function) not in self.effects:
            changed, own = self.effects[id(function)] = set(), set()  # set first: it may recurse
            changes = set(function.body.changes)
            for call in function.body.calls:
                changed_globals, changed_arguments = self._outcome(module, call)
                changed |= changed_globals
                changes |= changed_arguments
            own |= {root(name) for name in changes} & function.own
            changed |= self._resolve(module, (name for name in changes if root(name) not in own))
        return self.effects[id(function)]

    def _resolve(self, module: str, names: Iterable[str]) -> set[Name]:
        return {found for name in names for found in self._follow(module, name)}

    def _follow(self, module: str, name: str) -> set[Name]:
        """A name in its own module, and in each sibling that it may be imported from."""
        if (module, name) not in self.resolved:
            found = self.resolved[module, name] = {(module, root(name))}
            for alias, target in self.imports[module] if self.siblings.get(module) else ():
                if alias == ANY_NAME:
                    full = target[:-1] + name
                elif name == alias or name.startswith(f"{alias}."):
                    full = target + name[len(alias) :]
                else:
                    continue
                for prefix, path in self.siblings.get(module, {}).items():
                    if full.startswith(f"{prefix}."):
                        found |= self._follow(path, full[len(prefix) + 1 :])
        return self.resolved[module, name]


def _cannot_fail(node: ast.stmt) -> bool:
    """Only such a statement makes earlier bindings needless: a failed one leaves them in force."""
    if isinstance(node, ast.Assign):
        risky = (ast.Call, ast.Name, ast.Subscript)
        return not any(isinstance(part, risky) for part in ast.walk(node.value))
    return isinstance(node, ast.FunctionDef | ast.ClassDef)

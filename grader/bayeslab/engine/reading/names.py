"""The global names that a statement binds and uses, read off its text, and following them.

This is plain name lookup, and it may be wrong: where it misses something, a check fails and the
whole reading is tried.
"""

import ast
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from bayeslab.engine.running.protocol import SHELL, Use

ANY_NAME = "*"  # what `from helpers import *` binds
_NONE: Any = frozenset()


@dataclass(slots=True)
class Names:
    binds: set[str] = field(default_factory=set)  # x = 1, def x, import x
    changes: set[str] = field(default_factory=set)  # x[0] = 1, x.size = 1, x.add(1)
    uses_now: set[Use] = field(default_factory=set)  # when the statement runs
    uses_later: set[Use] = field(default_factory=set)  # when a function that it defines is called
    imports: set[str] = field(default_factory=set)  # "a.b.c" for `from a.b import c`
    declared_global: set[str] = field(default_factory=set)

    def compacted(self) -> "Names":
        """Most of a statement's sets are empty, and take 200 bytes each. Here they are all one."""
        return Names(*(getattr(self, each.name) or _NONE for each in fields(self)))

    @property
    def uses(self) -> set[Use]:
        return self.uses_now | self.uses_later

    @property
    def used_later(self) -> set[str]:
        return {use.name for use in self.uses_later}

    @property
    def imported_words(self) -> set[str]:
        """Any of a, b and c in `from a.b import c` may be a file of the student's."""
        return {word for dotted in self.imports for word in dotted.split(".")}

    @property
    def packages(self) -> set[str]:
        """Only a in `from a.b import c`, and nothing for `from . import c`."""
        return {dotted.partition(".")[0] for dotted in self.imports} - {""}


def names_in(nodes: Iterable[ast.AST]) -> Names:
    """The names of the scope that these nodes stand in."""
    names, pending = Names(), list(nodes)
    while pending:
        node = pending.pop()
        if node._fields:  # operators and the like have none
            pending += _note(node, names)
    return names


def _note(node: ast.AST, names: Names) -> Iterable[ast.AST]:
    """Add what this node itself does, and return the nodes below it that are left to look at."""
    match node:
        case ast.Name(name, ast.Store()):
            names.binds.add(name)
            return []
        case ast.Name() | ast.Attribute(ctx=ast.Load()) if path := _dotted(node):
            names.uses_now.add(Use(path, called=False))
            return []
        case ast.Constant():
            return []
        case ast.Call(function, arguments, keywords) if path := _dotted(function):
            names.uses_now.add(Use(path, called=True))
            match arguments:
                case [ast.Constant(str(file)), _] if path == (SHELL, "run"):  # %run helpers
                    names.binds.add(ANY_NAME)
                    names.imports.add(file)
            return [*arguments, *keywords]
        case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
            names.changes.add(_owner(node))
        case ast.Expr(ast.Call(ast.Attribute() as method)):
            names.changes.add(_owner(method))
        case ast.AugAssign(ast.Name(name)):
            names.uses_now.add(Use((name,), called=False))
        case ast.Import(aliases) | ast.ImportFrom(names=aliases):
            prefix = ""
            if isinstance(node, ast.ImportFrom):
                prefix = f"{'.' * node.level}{node.module or ''}."
            names.imports.update(prefix + alias.name for alias in aliases)
            names.binds.update(alias.asname or alias.name.partition(".")[0] for alias in aliases)
        case ast.Global(declared):
            names.declared_global.update(declared)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            names.binds.add(node.name)
            _note_function(node.args, node.body, names)
            return [*node.decorator_list, node.args, *filter(None, [node.returns])]
        case ast.Lambda(parameters, body):
            _note_function(parameters, [body], names)
            return [parameters]
        case ast.ClassDef():
            names.binds.add(node.name)
            _note_block(node.body, names, own=set())
            return [*node.decorator_list, *node.bases, *node.keywords]
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            variables = names_in(loop.target for loop in node.generators).binds
            _note_block(ast.iter_child_nodes(node), names, own=variables)
            return []
    return ast.iter_child_nodes(node)


def _note_function(parameters: ast.arguments, body: Iterable[ast.AST], names: Names) -> None:
    inner = names_in(body)
    own = inner.binds - inner.declared_global
    own |= {node.arg for node in ast.iter_child_nodes(parameters) if isinstance(node, ast.arg)}
    names.uses_later |= {use for use in inner.uses if use.name not in own}
    names.imports |= inner.imports


def _note_block(body: Iterable[ast.AST], names: Names, own: set[str]) -> None:
    """A class's body or a comprehension runs at once, but keeps what it binds to itself."""
    inner = names_in(body)
    names.uses_now |= {use for use in inner.uses_now if use.name not in own}
    names.uses_later |= {use for use in inner.uses_later if use.name not in own}
    names.imports |= inner.imports


def _dotted(node: ast.AST) -> tuple[str, ...]:
    """("np", "log") for `np.log`, and nothing for `f(x).log`."""
    if isinstance(node, ast.Attribute) and (start := _dotted(node.value)):
        return (*start, node.attr)
    return (node.id,) if isinstance(node, ast.Name) else ()


def _owner(node: ast.expr) -> str:
    """The name at the start, such as `table` in `table["a"].count`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def reachable[T](start: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> set[T]:
    """The items of `start`, their neighbours, the neighbours of those, and so on."""
    found = set(start)
    pending = list(found)
    while pending:
        new = set(neighbours(pending.pop())) - found
        found |= new
        pending += new
    return found

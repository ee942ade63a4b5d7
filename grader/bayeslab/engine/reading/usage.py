"""What a top-level statement does with names, worked out without running it."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

ANY_NAME = "*"  # bound by a star import, exec() or globals()

_HARMLESS_METHOD = re.compile(
    r"copy|count|describe|elements|(starts|ends)with|find\w*|format|get|head|index|is\w+|items|"
    r"join|keys|lemmatize|lower|match|max|mean|min|most_common|plot|predict\w*|replace|score|"
    r"search|show|split|stem|[lr]?strip|sub|sum|toarray|tokenize|tolist|transform|upper|values|"
    r"cache_\w+|debug|info|warn(ing)?|error|exception|critical|write"
)
_CHANGES_A_LIBRARY = re.compile(
    r"setdefault|append|insert|\w*update|add|extend|remove|discard|pop|clear"
)
_CHANGES_FIRST_ARGUMENT = re.compile(
    r"(set|del)(attr|item)|__set(attr|item)__|shuffle|heap(push|pop|ify)|insort\w*|copyto"
)
_RETURNS_A_PART = {"get", "items", "setdefault", "values"}


class Call(NamedTuple):
    function: str  # a dotted name
    arguments: dict[int | str, set[str]]  # by position or keyword: the names passed


@dataclass
class Usage:
    """Names are dotted where the code goes on to an attribute, as in `helpers.TABLE`."""

    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    reads_when_called: set[str] = field(default_factory=set)
    calls: list[Call] = field(default_factory=list)
    functions: list["Function"] = field(default_factory=list)
    imports: list[ast.Import | ast.ImportFrom] = field(default_factory=list)


class Function(NamedTuple):
    """A function or method that a statement defines, and what calling it does."""

    name: str
    owner: str | None  # its class
    parameters: list[str]
    own: set[str]  # local names, parameters included
    body: Usage


def root(name: str) -> str:
    return name.partition(".")[0]


def imported_names(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, with the dotted name that it stands for."""
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            yield alias.asname or alias.name, f"{node.module or ''}.{alias.name}".lstrip(".")
        else:
            yield alias.asname or alias.name, alias.name


def _dotted(node: ast.AST) -> str:
    """`a.b[0].c` is reached through `a.b`. An empty result means through no name."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name() | ast.Attribute() as value, attribute):
            return f"{base}.{attribute}" if (base := _dotted(value)) else ""
        case ast.Attribute(value) | ast.Subscript(value) | ast.Starred(value):
            return _dotted(value)
        case ast.Call(ast.Attribute(value, method)) if method in _RETURNS_A_PART:
            return _dotted(value)
    return ""


class Scope(ast.NodeVisitor):
    """Follows the statements of one module or function in order."""

    def __init__(self, libraries: set[str] | None = None) -> None:
        self.libraries = set(libraries or ())  # imported names, which few calls change
        self.aliases: dict[str, set[str]] = {}  # name -> the names whose object it may share
        self.given_to: dict[str, set[str]] = {}  # the same, the other way round
        self.functions: set[str] = set()  # a method called on an alias does not change these
        self.inert_methods: set[str] = set()  # dotted: those that change no class and no global
        self.declared_global: set[str] = set()

    def scan(self, *nodes: ast.AST) -> Usage:
        self.usage = Usage()
        self.bound: set[str] = set()  # surely bound by this point of the statement
        for node in nodes:
            self.visit(node)
        return self.usage

    def _block(self, *nodes: ast.AST) -> None:
        """Visit code that may not run, so that what it binds is not sure afterwards."""
        before = set(self.bound)
        for node in nodes:
            self.visit(node)
        self.bound = before

    def _bind(self, name: str) -> None:
        self.usage.binds.add(name)
        self.bound.add(name)
        self.aliases.pop(name, None)
        self.libraries.discard(name)
        self.functions.discard(name)

    def _shared(self, node: ast.AST) -> set[str]:
        match node:
            case ast.Tuple(parts) | ast.List(parts) | ast.Dict(values=parts):
                return {name for part in parts for name in self._shared(part)}
            case ast.Call(ast.Name("zip" | "enumerate"), parts):
                return {name for part in parts for name in self._shared(part)}
        name = _dotted(node)
        return {name} | self.aliases.get(root(name), set()) if name else set()

    def _change(self, node: ast.AST) -> None:
        shared = self._shared(node)
        # Through a name that was itself given out, as in `needed = table`, then `table.add(1)`.
        name = _dotted(node)
        holders = (n for n in self.given_to.get(name, ()) if name in self.aliases.get(n, ()))
        self.usage.changes |= shared.union(holders)

    def _assign(self, targets: Iterable[ast.expr], value: ast.expr) -> None:
        self.visit(value)
        shared = self._shared(value) - self.functions
        for target in targets:
            self.visit(target)
            for node in ast.walk(target) if shared else ():
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    self.aliases[node.id] = shared
                    for origin in shared:
                        self.given_to.setdefault(origin, set()).add(node.id)

    def visit_Constant(self, node: ast.Constant) -> None:
        pass

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self._bind(node.id)
        elif isinstance(node.ctx, ast.Del):
            self.usage.changes.add(node.id)
        elif node.id not in self.bound:
            self.usage.reads.add(node.id)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._change(node)
        elif (name := _dotted(node)) and root(name) not in self.bound:
            self.usage.reads.add(name)
        self.generic_visit(node)

    visit_Subscript = visit_Attribute

    def visit_Assign(self, node: ast.Assign) -> None:
        self._assign(node.targets, node.value)

    def visit_AnnAssign(self, node: ast.AnnAssign | ast.NamedExpr) -> None:
        if isinstance(node, ast.AnnAssign):
            self.visit(node.annotation)  # a dataclass looks at it
        if node.value:
            self._assign([node.target], node.value)

    visit_NamedExpr = visit_AnnAssign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self._change(node.target)
        self.usage.reads |= {root(_dotted(node.target))} - self.bound
        self.generic_visit(node)

    def visit_For(self, node: ast.For) -> None:
        before = set(self.bound)
        self._assign([node.target], node.iter)
        self._block(*node.body, *node.orelse)
        self.bound = before

    def visit_If(self, node: ast.If | ast.While) -> None:
        self.visit(node.test)
        self._block(*node.body)
        self._block(*node.orelse)

    visit_While = visit_If

    def visit_Try(self, node: ast.Try) -> None:
        self._block(*node.body, *node.orelse)
        for part in (*node.handlers, *node.finalbody):
            self._block(part)

    def visit_ListComp(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
    ) -> None:
        bound, binds, aliases = set(self.bound), set(self.usage.binds), dict(self.aliases)
        for loop in node.generators:
            self._assign([loop.target], loop.iter)
            self._block(*loop.ifs)
        self._block(*([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]))
        self.bound, self.usage.binds, self.aliases = bound, binds, aliases

    visit_SetComp = visit_GeneratorExp = visit_DictComp = visit_ListComp

    def visit_ExceptHandler(self, node: ast.ExceptHandler | ast.MatchAs | ast.MatchStar) -> None:
        if node.name:
            self._bind(node.name)
        self.generic_visit(node)

    visit_MatchAs = visit_MatchStar = visit_ExceptHandler

    def visit_Global(self, node: ast.Global) -> None:
        self.declared_global.update(node.names)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        self.usage.imports.append(node)
        for alias in node.names:
            self._bind(name := alias.asname or root(alias.name))
            self.libraries.add(name)

    visit_ImportFrom = visit_Import

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        name = _dotted(node.func)
        if isinstance(node.func, ast.Attribute):
            method = node.func.attr
            name = name or f".{method}"
            if root(name) in self.libraries:
                if _CHANGES_A_LIBRARY.fullmatch(method):
                    self._change(node.func.value)
            elif not (_HARMLESS_METHOD.fullmatch(method) or name in self.inert_methods):
                self._change(node.func.value)
        if name in ("exec", "globals"):
            self.usage.binds.add(ANY_NAME)
        if node.args and _CHANGES_FIRST_ARGUMENT.fullmatch(name.rpartition(".")[2]):
            self._change(node.args[0])
        if name == "map" and node.args:
            self.usage.calls.append(Call(_dotted(node.args[0]), {}))
        arguments: dict[int | str, set[str]] = dict(enumerate(map(self._shared, node.args)))
        arguments |= {word.arg or "": self._shared(word.value) for word in node.keywords}
        self.usage.calls.append(Call(name, arguments))

    def _decorate(self, decorators: list[ast.expr]) -> None:
        for decorator in decorators:
            self.visit_Call(ast.Call(decorator, [], []))

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        signature = node.args
        self._block(*signature.defaults, *filter(None, signature.kw_defaults))
        named = (*signature.posonlyargs, *signature.args, *signature.kwonlyargs)
        parameters = [arg.arg for arg in (*named, signature.vararg, signature.kwarg) if arg]
        inner = Scope(self.libraries)
        body = inner.scan(*node.body) if isinstance(node.body, list) else inner.scan(node.body)
        own = (body.binds | set(parameters)) - inner.declared_global
        body.changes |= body.binds & inner.declared_global
        used = body.reads | body.reads_when_called
        self.usage.reads_when_called |= {name for name in used if root(name) not in own}
        self.usage.imports += body.imports
        if not isinstance(node, ast.Lambda):
            for nested in body.functions:  # a decorator often does its work one level down
                body.changes |= {
                    name for name in nested.body.changes if root(name) not in nested.own
                }
            self._decorate(node.decorator_list)
            self._bind(node.name)
            self.functions.add(node.name)
            self.usage.functions.append(Function(node.name, None, parameters, own, body))

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._block(*node.bases, *node.keywords)
        self.usage.calls += [Call(_dotted(base), {}) for base in node.bases]  # __init_subclass__
        self._decorate(node.decorator_list)
        body = Scope(self.libraries).scan(*node.body)
        self.usage.reads |= body.reads
        self.usage.reads_when_called |= body.reads_when_called
        self.usage.changes |= {name for name in body.changes if root(name) not in body.binds}
        self.usage.calls += body.calls
        self.usage.imports += body.imports
        for method in body.functions:
            changed = set(map(root, method.body.changes))
            if changed <= method.own - set(method.parameters):
                self.inert_methods.add(f"{node.name}.{method.name}")
            passed = method.parameters[1:]  # the caller does not pass self
            self.usage.functions.append(method._replace(owner=node.name, parameters=passed))
        self._bind(node.name)

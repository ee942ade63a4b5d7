"""What the docstrings and signatures of a part say. Without the solution, the starter has them."""

import ast
import doctest
import marshal
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from bayeslab.engine.errors import GraderError
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.cells import Cell, read_cells
from bayeslab.engine.reading.modules import Module, Statement, parse_module
from bayeslab.engine.reading.names import names_in
from bayeslab.engine.reading.reading import needs
from bayeslab.engine.reading.starter import Starter

_PRINT_THE_KIND = """except NotImplementedError: raise
except Exception as _error: print("raises", type(_error).__name__)"""


class Example(NamedTuple):
    """One `>>>` line."""

    source: str
    code: bytes  # marshalled
    shows_something: bool  # a value, some printed text or an exception


@dataclass
class Specification:
    module: Module
    graded: set[str]
    _examples: dict[str, list[Example]] = field(default_factory=dict)

    @classmethod
    def of(cls, kit: Kit, part: str) -> "Specification":
        if kit.released:
            cells = read_cells(part, kit.starter_notebook(part).read_bytes())
        else:
            cells = [Cell(part, kit.solution(part))]
        return cls(parse_module(part, cells, Starter([])), set(kit.names_in(part)))

    def definition(self, name: str) -> ast.stmt | None:
        """Of a graded name, or of a method given as "Class.method"."""
        name, _, method = name.partition(".")
        node = next((statement.node for statement in self.module.binders(name)), None)
        if method and isinstance(node, ast.ClassDef):
            methods = (member for member in node.body if isinstance(member, ast.FunctionDef))
            return next((member for member in methods if member.name == method), None)
        return node

    @cached_property
    def classes(self) -> set[str]:
        nodes = (statement.node for statement in self.module.statements)
        return {node.name for node in nodes if isinstance(node, ast.ClassDef)}

    def methods(self, name: str) -> dict[str, ast.FunctionDef]:
        """Those of a graded class that a student must have too, without properties and the like."""
        node = self.definition(name) if name in self.classes else None
        members = node.body if isinstance(node, ast.ClassDef) else []
        return {
            member.name: member
            for member in members
            if isinstance(member, ast.FunctionDef) and not member.decorator_list
            if not member.name.startswith("_") or member.name.endswith("__")
        }

    def examples(self, name: str) -> list[Example]:
        """A docstring's examples, after the imports and the given code that they use."""
        if name not in self._examples:
            self._examples[name] = list(self._read_examples(name))
        return self._examples[name]

    def _read_examples(self, name: str) -> Iterator[Example]:
        node = self.definition(name)
        docstring = isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node)
        examples = doctest.DocTestParser().get_examples(docstring or "")
        if not examples:
            raise GraderError(f"the docstring of {name} has no examples")
        for statement in self._given_for([ast.parse(example.source) for example in examples]):
            yield Example("", statement.code, shows_something=False)
        for example in examples:
            yield _compiled(example)

    def _given_for(self, examples: list[ast.Module]) -> list[Statement]:
        names = names_in(examples)
        used = {use.name for use in names.uses} - names.binds
        pending = [statement for name in used for statement in self.module.binders(name)[:1]]
        given: set[Statement] = set()
        while pending:
            statement = pending.pop()
            if statement not in given and not statement.names.binds & self.graded:
                given.add(statement)
                pending += needs(statement, self.module)
        return sorted(given, key=lambda statement: statement.position)


def _compiled(example: doctest.Example) -> Example:
    source, tree = example.source.strip(), ast.parse(example.source)
    if example.exc_msg:  # only the kind of exception is compared, and not its words
        body = textwrap.indent(source, "    ")
        tree = ast.parse(f"try:\n{body}\n{_PRINT_THE_KIND}")
    match tree.body:
        # In `predict(x) == ["neg"]` the left side is compared by us, so that an array passes too.
        case [ast.Expr(ast.Compare(left, [ast.Eq()]))] if example.want.strip() == "True":
            source, value = ast.unparse(left), left
        case [ast.Expr(value)] if example.want:
            pass
        case _:
            return Example(
                source, marshal.dumps(compile(tree, "<example>", "exec")), bool(example.want)
            )
    code = compile(ast.Expression(value), "<example>", "eval")
    return Example(source, marshal.dumps(code), shows_something=True)

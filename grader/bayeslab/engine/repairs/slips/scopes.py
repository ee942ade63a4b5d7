"""The places in a student's syntax tree where an edit can be made."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from bayeslab.engine.reading.edit import Edit
from bayeslab.engine.reading.modules import Statement
from bayeslab.engine.repairs.slips.evidence import Evidence

Node = ast.expr | ast.stmt | ast.keyword | ast.arg | ast.alias

_VARIABLE = re.compile(r"(?:self\.)?\w+")


@dataclass
class Scope:
    """A function of the student's, or a top-level statement that is none."""

    evidence: Evidence
    statement: Statement
    source: str  # of its cell
    node: ast.stmt
    owner: ast.ClassDef | None = None

    @cached_property
    def nodes(self) -> list[tuple[Node, ast.AST]]:
        """Each node with its parent. Type hints and docstrings cannot hold a slip."""
        found: list[tuple[ast.AST, ast.AST]] = [(self.node, self.node)]
        for node, _ in found:
            hints = getattr(node, "annotation", None), getattr(node, "returns", None)
            for child in ast.iter_child_nodes(node):
                is_text = isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)
                found += [] if is_text or child in hints else [(child, node)]
        return [(node, parent) for node, parent in found if isinstance(node, Node)]

    @cached_property
    def parameters(self) -> list[str]:
        arguments = self.node.args.args if isinstance(self.node, ast.FunctionDef) else []
        return [argument.arg for argument in arguments if argument.arg != "self"]

    @cached_property
    def variables(self) -> list[str]:
        """Its parameters and its local names, and its class's attributes as `self.name`."""
        found = [
            node.arg if isinstance(node, ast.arg) else node.id
            for node, _ in self.nodes
            if isinstance(node, ast.arg)
            or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        ]
        for node in ast.walk(self.owner) if self.owner else ():
            match node:
                case ast.Attribute(ast.Name("self"), name, ast.Store()):
                    found.append(f"self.{name}")
        return [name for name in dict.fromkeys(found) if name != "self"]

    @cached_property
    def _reads(self) -> Counter[str]:
        """How often each variable is read: in this function, or as `self.x` in the class."""
        reads = Counter(
            n.id for n, _ in self.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)
        )
        for node in ast.walk(self.owner) if self.owner else ():
            match node:
                case ast.Attribute(ast.Name("self"), name, ast.Load()):
                    reads[f"self.{name}"] += 1
        return Counter({name: reads[name] for name in self.variables})

    def value_type(self, value: ast.expr | str) -> str:
        """Such as "number" or "dict", if the value is a variable that was seen at run time."""
        text = value if isinstance(value, str) else self.text(value)
        if text.startswith("len("):
            return "number"
        function = "" if "." in text else getattr(self.node, "name", "")
        return self.evidence.value_types.get(f"{function} {text}", "")

    def margin(self, node: ast.stmt) -> str:
        return self.source[self.start(node) - node.col_offset : self.start(node)]

    def start(self, node: Node) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Node) -> int:
        return self._offset(node.end_lineno or 0, node.end_col_offset or 0)

    def text(self, node: Node) -> str:
        return self.source[self.start(node) : self.end(node)]

    def operand(self, node: ast.expr) -> str:
        """Its text, in brackets if an operator beside it could take it apart."""
        is_loose = isinstance(node, ast.BinOp | ast.BoolOp | ast.Compare | ast.IfExp | ast.Lambda)
        return f"({self.text(node)})" if is_loose else self.text(node)

    def replace(self, node: Node, new: str, kind: str, weight: float) -> Edit:
        return self.edit(self.start(node), self.end(node), new, kind, weight)

    def edit(self, start: int, end: int, new: str, kind: str, weight: float) -> Edit:
        path, origin = self.statement.path, self.statement.origin
        before, after = (set(_VARIABLE.findall(text)) for text in (self.source[start:end], new))
        if any(self._reads.get(name) == 0 for name in after - before if name != "_"):
            weight *= 6  # it was set and never read, which is what a wrong variable leaves behind
        if any(self._reads.get(name) == 1 for name in before - after):
            weight *= 0.4
        return Edit(path, origin, self.source, start, end, new, kind, weight)

    def _offset(self, line: int, column: int) -> int:
        """The tree counts columns in bytes."""
        starts = _line_starts(self.source)
        start = starts[min(line, len(starts)) - 1]
        encoded = self.source[start : start + column].encode(errors="replace")
        return start + len(encoded[:column].decode(errors="ignore"))


def scopes(evidence: Evidence, statements: list[Statement]) -> Iterator[Scope]:
    sources = evidence.reading.sources
    for statement in statements:
        source, node = sources[statement.origin], statement.node
        if isinstance(node, ast.ClassDef):
            yield from (Scope(evidence, statement, source, member, node) for member in node.body)
        else:
            yield Scope(evidence, statement, source, node)


def suspect_scopes(evidence: Evidence) -> Iterator[Scope]:
    """The functions that ran or that an error names, and the student's own data and imports."""
    for scope in scopes(evidence, [s for s in evidence.statements if s.is_own]):
        node, origin = scope.node, scope.statement.origin
        lines = range(node.lineno, (node.end_lineno or 0) + 1)
        if (
            not isinstance(node, ast.FunctionDef)
            or any((origin, line) in evidence.lines for line in lines)
            or f"{node.name}()" in evidence.failure.headline
            or ("method" in evidence.error_words and scope.owner)  # it was never called
        ):
            yield scope


def meets_a_placeholder(evidence: Evidence) -> bool:
    """`return 0` may be one edit from `return n`, but it is no work with a slip in it."""
    for scope in suspect_scopes(evidence):
        if isinstance(node := scope.node, ast.FunctionDef) and _returns_a_constant(node):
            name = f"{scope.owner.name}.{node.name}" if scope.owner else node.name
            graded = evidence.specification.definition(name)
            if isinstance(graded, ast.FunctionDef) and not _returns_a_constant(graded):
                return True
    return False


def _returns_a_constant(function: ast.FunctionDef) -> bool:
    match function.body[1:] if ast.get_docstring(function) else function.body:
        case [ast.Return(ast.Constant() | ast.List([]) | ast.Dict([]) | ast.Tuple([]))]:
            return True
    return False


@lru_cache(maxsize=8)
def _line_starts(source: str) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in source.split("\n")[:-1])]

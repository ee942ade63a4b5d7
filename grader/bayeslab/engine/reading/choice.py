"""Which definition of a graded name counts, where several files have one."""

import ast
import re
from collections.abc import Callable, Iterator

from bayeslab.engine.reading.modules import Module, Progress, Statement, copy_number, progress

_SET_ASIDE = re.compile(r"(?<![a-z])(backup|bak|draft|old)(?![a-z])", re.I)


class Choice:
    def __init__(
        self,
        modules: dict[str, Module],
        names: list[str],
        imports_a_sibling: Callable[[Statement], bool],
    ) -> None:
        self.modules = modules
        self.imports_a_sibling = imports_a_sibling
        self.found = {
            path: {name: last for name in names if (last := self._last(module, name))}
            for path, module in modules.items()
        }
        self.work = {path: sum(map(_work, found.values())) for path, found in self.found.items()}

    def rivals(self, name: str) -> list[Statement]:
        """Best first: written code, then the file with the most work, then the latest copy."""
        return sorted(
            (found[name] for found in self.found.values() if name in found),
            key=lambda rival: (
                -progress(rival.node),
                -self.work[rival.module],
                bool(_SET_ASIDE.search(rival.module)),
                -copy_number(rival.module),
                rival.origin == rival.module,  # a script is often an older export
                rival.module.count("/"),
                rival.module,
            ),
        )

    def doubts(self, name: str, rivals: list[Statement]) -> Iterator[str]:
        """Why the best may not be the one that the student meant."""
        best, *others = rivals
        for rival in others:
            fetched = any(self._fetches(statement, name) for statement in (best, rival))
            if progress(rival.node) and not fetched and _code_of(rival) != _code_of(best):
                differ = f"{best.module} and {rival.module} define {name} differently"
                yield f"{differ}: {best.module} was graded."
        for stub in [] if progress(best.node) else rivals:
            if any(map(_work, self.modules[stub.module].definitions(name)[:-1])):
                yield f"{stub.where}: a stub of {name} replaces the code above it."

    def _last(self, module: Module, name: str) -> Statement | None:
        """The last binding of a name, unless that only fetches it from another of the files."""
        for statement in reversed(module.definitions(name)):
            match statement.node:
                case ast.ImportFrom(names=[alias]) if alias.name == name:
                    if self.imports_a_sibling(statement):
                        return None
                case _:
                    return statement
        return None

    def _fetches(self, statement: Statement, name: str) -> bool:
        """Whether it takes the name from elsewhere, as `f = helpers.f` does."""
        match statement.node:
            case ast.Assign(value=ast.Attribute(attr=attribute)):
                return attribute == name
        return isinstance(statement.node, ast.Try) and self.imports_a_sibling(statement)


def _work(statement: Statement) -> int:
    """How many functions or methods are written."""
    nodes = statement.node.body if isinstance(statement.node, ast.ClassDef) else [statement.node]
    return sum(progress(node) is Progress.WRITTEN for node in nodes)


def _code_of(statement: Statement) -> str:
    """A definition without its layout, comments and docstrings."""
    return re.sub(r"(?s)\s*(\"\"\"|''').*?\1", "", ast.unparse(statement.node))

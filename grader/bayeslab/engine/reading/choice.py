"""Which definition of a graded name counts, where several files have one."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from bayeslab.engine.reading.modules import Module, Statement
from bayeslab.engine.reading.progress import Progress, progress
from bayeslab.engine.reading.starter import Starter

_SET_ASIDE = re.compile(r"(?<![a-z])(backup|bak|draft|old)(?![a-z])", re.I)
# hw-2 or hw-UUID from an LMS, and hw (2) from a browser
_COPY_NUMBER = re.compile(r"(?:-| ?\()(\d{1,3}|[0-9a-f]{8}-[-0-9a-f]{27})\)?$")


def best_first(modules: Iterable[Module], starter: Starter) -> list[Module]:
    """The files in the order in which they are most likely to be the student's final work."""
    return sorted(
        modules,
        key=lambda module: (
            -_work_done(module, starter),
            bool(_SET_ASIDE.search(module.path)),
            -_copy_number(module.path),
            module.cells[0].origin == module.path,  # a script is often an older export
            module.path.count("/"),
            module.path,
        ),
    )


def definitions(name: str, modules: list[Module]) -> list[Statement]:
    """Each file's last definition of a name. Written code comes first, then imports, then stubs."""
    last = [binders[-1] for module in modules if (binders := module.binders(name))]
    return sorted(last, key=lambda found: (-progress(found.node), _is_fetched(found)))


def doubts(name: str, rivals: list[Statement]) -> Iterator[str]:
    """Why the first definition may not be the one that the student meant."""
    best, *others = rivals
    for other in others:
        is_written = progress(other.node) and not _is_fetched(other)
        if is_written and _bare_code(other) != _bare_code(best):
            yield f"{best.path} and {other.path} define {name} differently: {best.path} was graded."


def import_names(path: str) -> set[str]:
    """The names that may mean this file in an import: `helpers` for "lib/helpers (2).py"."""
    file = PurePosixPath(path)
    stem = file.parent.name if file.stem == "__init__" else file.stem
    return {stem, _COPY_NUMBER.sub("", stem)}


def _copy_number(path: str) -> int:
    match = _COPY_NUMBER.search(PurePosixPath(path).stem)
    if not match:
        return 0
    return int(match[1]) if match[1].isdecimal() else 1000


def _work_done(module: Module, starter: Starter) -> int:
    """How many of the graded functions, methods and variables are written."""
    nodes: list[ast.stmt] = []
    for name in starter.names:
        for last in module.binders(name)[-1:]:
            if isinstance(last.node, ast.ClassDef):
                methods = (node for node in last.node.body if isinstance(node, ast.FunctionDef))
                nodes += [method for method in methods if method.name in starter.functions]
            elif not _is_fetched(last):
                nodes.append(last.node)
    return sum(progress(node) is Progress.WRITTEN for node in nodes)


def _is_fetched(statement: Statement) -> bool:
    """Whether it only takes the name from elsewhere, as in `f = helpers.f`."""
    names = statement.names
    taken = {dotted.rpartition(".")[2] for dotted in names.imports}
    taken |= {use.path[-1] for use in names.uses_now if use.path[1:]}
    return not statement.is_definition and bool(taken & names.binds)


def _bare_code(statement: Statement) -> str:
    """A definition without its layout, comments and docstrings."""
    return re.sub(r"(?s)\s*(\"\"\"|''').*?\1", "", ast.unparse(statement.node))

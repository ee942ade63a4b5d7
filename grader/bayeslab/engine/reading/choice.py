"""Which definition of a graded name counts, where several files have one."""

import ast
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from bayeslab.engine.reading.modules import Module, Statement
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.reading.statements import State, state_of

_SET_ASIDE = re.compile(r"(?<![a-z])(backup|bak|draft|old)(?![a-z])", re.I)
# hw-2 or hw-UUID from an LMS, and hw (2) from a browser
_COPY_NUMBER = re.compile(r"(?:-| ?\()(\d{1,3}|[0-9a-f]{8}-[-0-9a-f]{27})\)?$")


def best_first(modules: Iterable[Module], starter: Starter, names: list[str]) -> list[Module]:
    """The files in the order in which they are most likely to be the final work on these names."""

    def merits(module: Module) -> tuple[object, ...]:
        stem = PurePosixPath(module.path).stem
        return (
            _work_done(module, starter, names),
            not _SET_ASIDE.search(module.path),
            _copy_number(stem),
            module.is_notebook,  # a script is often an older export
            -module.path.count("/"),
            "final" in module.path.lower(),
            stem in starter.parts,
            [int(number) for number in re.findall("[0-9]{1,9}", module.path)],  # v10 before v9
        )

    by_path = sorted(modules, key=lambda module: module.path)
    return sorted(by_path, key=merits, reverse=True)


def definitions(name: str, modules: Iterable[Module], starter: Starter) -> list[Statement]:
    """Each file's last definition of a name. Written code comes first, then imports, then stubs.

    Files are compared on the name's own part, or an old draft of every part would beat core.py.
    """
    part = next((names for names in starter.parts.values() if name in names), starter.names)
    rivals = best_first((module for module in modules if module.binders(name)), starter, part)
    last = [module.binders(name)[-1] for module in rivals]
    return sorted(last, key=lambda found: (-found.parsed.state, is_alias(found)))


def is_alias(statement: Statement) -> bool:
    """Whether it only takes the name from elsewhere: `from helpers import f`, `f = helpers.f`."""
    if statement.is_definition:
        return False
    names = statement.names
    taken = {dotted.rpartition(".")[2] for dotted in names.imports}
    taken |= {use.path[-1] for use in names.uses_now if len(use.path) > 1}
    return bool(taken & names.binds)


def import_names(path: str) -> set[str]:
    """The names that may mean this file in an import: `helpers` for "lib/helpers (2).py"."""
    file = PurePosixPath(path)
    stem = file.parent.name if file.stem == "__init__" else file.stem
    return {stem, _COPY_NUMBER.sub("", stem)}


def _copy_number(stem: str) -> int:
    match = _COPY_NUMBER.search(stem)
    if not match:
        return 0
    return int(match[1]) if match[1].isdecimal() else 1000


def _work_done(module: Module, starter: Starter, names: list[str]) -> int:
    """How many of the graded functions, methods and variables are written."""
    nodes: list[ast.stmt] = []
    for name in names:
        for last in module.binders(name)[-1:]:
            if isinstance(last.node, ast.ClassDef):
                methods = (node for node in last.node.body if isinstance(node, ast.FunctionDef))
                nodes += [method for method in methods if method.name in starter.functions]
            elif not is_alias(last):
                nodes.append(last.node)
    return sum(state_of(node) is State.WRITTEN for node in nodes)

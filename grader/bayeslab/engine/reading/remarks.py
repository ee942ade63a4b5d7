"""What a reader would point out about the code that is graded, before any of it runs."""

import ast
import sys
from collections.abc import Iterator
from importlib.util import find_spec

from bayeslab.engine.reading.cells import Cell
from bayeslab.engine.reading.choice import import_names
from bayeslab.engine.reading.progress import leftover_stub
from bayeslab.engine.reading.readings import Reading
from bayeslab.engine.reading.syntax import Broken, newer_python_for


def syntax_errors(reading: Reading) -> list[tuple[str, Cell, Broken]]:
    """The broken lines of the files that are read, each with its file's path and its cell."""
    modules = (reading.code.modules[path] for path in reading.program.steps)
    return [(module.path, *broken) for module in modules for broken in module.broken]


def is_graded_code(reading: Reading, cell: Cell, broken: Broken) -> bool:
    """Whether the broken lines are a graded definition, a method of one, or a name that it uses."""
    if broken.name in reading.code.starter.names:
        return broken.name not in reading.graded or _is_in_needed_statement(reading, cell, broken)
    used = {use.name for statement in reading.needed for use in statement.names.uses}
    bound = {name for statement in reading.needed for name in statement.names.binds}
    return broken.name in used - bound or _is_in_needed_statement(reading, cell, broken)


def alerts(reading: Reading) -> Iterator[str]:
    """What both the student and the instructor should hear of."""
    yield from reading.code.alerts
    for _, cell, broken in syntax_errors(reading):
        if (
            is_graded_code(reading, cell, broken)
            and broken.name not in reading.code.starter.written
        ):
            where = f"{cell.origin}, line {broken.line}"
            yield f"{where}: {broken.name} has a syntax error: {broken.error}."
    allowed = {*reading.code.starter.packages, *sys.stdlib_module_names, "bayeslab", ""}
    for path in [*reading.code.modules, *reading.code.files]:
        allowed |= {*import_names(path), *path.split("/")}
    for statement in (statement for statement in reading.statements if statement in reading.needed):
        for package in sorted({name.split(".")[0] for name in statement.names.imports} - allowed):
            needs = f"graded code needs {package}, which the handout does not list"
            yield f"{statement.where}: {needs}."


def hints(reading: Reading) -> Iterator[str]:
    """What may explain a failed check."""
    for _, cell, broken in syntax_errors(reading):
        if not is_graded_code(reading, cell, broken):
            yield f"{cell.origin}, line {broken.line} was skipped: {broken.error}."
    for statement in reading.graded.values():
        if leftover := leftover_stub(statement.node):
            where = f"{statement.origin}, line {leftover.lineno}"
            yield f"{where}: this `raise` keeps the code below from running."


def graders_shortcoming(reading: Reading) -> str | None:
    """Why this Python cannot judge the graded code, if it is too old or lacks a package."""
    imported = {name.split(".")[0] for s in reading.needed for name in s.names.imports}
    for package in sorted(imported.intersection(reading.code.starter.packages)):
        if not find_spec(package):
            return f"The homework allows {package}, but the grader's Python lacks it. Install it."
    for _, cell, broken in syntax_errors(reading):
        line = "".join(cell.source.split("\n")[broken.line - 1 : broken.line])
        version = newer_python_for(line)
        is_alias = line.startswith("type ")  # it binds a name that the parser cannot tell us
        if version and (is_alias or is_graded_code(reading, cell, broken)):
            return (
                f"{cell.origin}, line {broken.line} needs Python {version}, and the grader has "
                f"{sys.version_info.major}.{sys.version_info.minor}. Grade it with a newer one."
            )
    return None


def _is_in_needed_statement(reading: Reading, cell: Cell, broken: Broken) -> bool:
    for statement in (s for s in reading.needed if s.origin == cell.origin):
        methods = statement.node.body if isinstance(statement.node, ast.ClassDef) else []
        for node in [statement.node, *methods]:
            if isinstance(node, ast.FunctionDef) and node.name == broken.name:
                return node.lineno <= broken.line
    return False

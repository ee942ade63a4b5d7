"""What a reader would point out about a submission, before any of it runs.

Graded code is `reading.needed`: the graded definitions, and the statements that they name.
"""

import ast
import re
import sys
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from importlib.util import find_spec

from bayeslab.engine.reading.cells import Cell
from bayeslab.engine.reading.choice import import_names, is_alias
from bayeslab.engine.reading.modules import Module, Statement
from bayeslab.engine.reading.reading import Reading
from bayeslab.engine.reading.statements import leftover_stub
from bayeslab.engine.reading.syntax import CONFLICT, Broken

_PYTHON_2 = re.compile(r"^[ \t]*print +[^\s(=]|\.(iteritems|has_key)\(|\bxrange\(", re.M)
_SEEDS = {"seed", "Random", "RandomState", "default_rng"}
_CLOCKS = {"time", "time_ns", "now", "perf_counter", "getpid"}


def alerts(reading: Reading, *, something_ran: bool) -> Iterator[str]:
    """Each is a note for the student, and a flag for the instructor."""
    about_files = list(reading.problems)
    for module in reading.modules.values():
        about_files += _not_python_3(module)
    for name in reading.starter.names:
        rivals = reading.definitions(name)
        about_files += _disagreements(name, rivals) if rivals else _misspellings(name, reading)
    if not (about_files or reading.graded or something_ran):  # `exec` can define a function too
        about_files.append(_why_nothing(reading))
    yield from about_files
    for _, cell, broken in syntax_errors(reading):
        if is_graded_code(reading, cell, broken) and broken.name not in reading.starter.written:
            where = f"{cell.origin}, line {broken.line}"
            yield f"{where}: {broken.name} has a syntax error: {broken.error}."
    yield from _unlisted_packages(reading)


def flags(reading: Reading) -> Iterator[str]:
    """For the instructor alone."""
    yield from _seeds_from_the_clock(reading)


def likely_causes(reading: Reading) -> Iterator[str]:
    """For the student, if some check has failed."""
    for _, cell, broken in syntax_errors(reading):
        if not is_graded_code(reading, cell, broken):
            yield f"{cell.origin}, line {broken.line} was skipped: {broken.error}."
    if sys.version_info < (3, 15) and syntax_errors(reading):  # as on Colab
        yield (
            f"This is Python 3.{sys.version_info.minor}, and the grader has 3.15. "
            "Newer syntax, such as `lazy import` or `[*x for x in y]`, runs there but cannot be "
            "checked here, so write it the older way. A typo fails in both places."
        )
    for statement in reading.graded.values():
        if statement.is_own and (leftover := leftover_stub(statement.node)):
            where = f"{statement.origin}, line {leftover.lineno}"
            yield f"{where}: this `raise` keeps the code below from running."


def missing_package(reading: Reading) -> str | None:
    """What to tell the instructor, if graded code imports an allowed package that is not here."""
    imported = {package for statement in reading.needed for package in statement.names.packages}
    for package in sorted(imported.intersection(reading.starter.packages)):
        if not find_spec(package):
            return f"The homework allows {package}, but the grader's Python lacks it. Install it."
    return None


def syntax_errors(reading: Reading) -> list[tuple[str, Cell, Broken]]:
    """The broken lines of the files that are read, each with its file's path and its cell."""
    modules = (reading.modules[path] for path in reading.program.steps)
    return [(module.path, *broken) for module in modules for broken in module.broken]


def is_graded_code(reading: Reading, cell: Cell, broken: Broken) -> bool:
    """Whether the broken lines are a graded definition, a method of one, or a name that it uses."""
    for statement in (s for s in reading.needed if s.origin == cell.origin):
        methods = statement.node.body if isinstance(statement.node, ast.ClassDef) else []
        for node in [statement.node, *methods]:
            is_namesake = isinstance(node, ast.FunctionDef) and node.name == broken.name
            if is_namesake and node.lineno <= broken.line:
                return True
    if broken.name in reading.starter.names:
        return broken.name not in reading.graded
    used = {use.name for statement in reading.needed for use in statement.names.uses}
    bound = {name for statement in reading.needed for name in statement.names.binds}
    return broken.name in used - bound


def _not_python_3(module: Module) -> Iterator[str]:
    for cell in module.cells:
        if cell.is_code and "<<<<<<<" in cell.source and CONFLICT.search(cell.source):
            yield f"{cell.origin} still has git's conflict markers in it."
    if module.broken and not module.is_notebook and _PYTHON_2.search(module.cells[0].source):
        yield f"{module.path} looks like Python 2. The homework needs Python 3."


def _disagreements(name: str, rivals: list[Statement]) -> Iterator[str]:
    """Why the first definition may not be the one that the student meant."""
    best, *others = rivals
    for other in others:
        if not other.is_stub and not is_alias(other) and _bare_code(other) != _bare_code(best):
            yield f"{best.path} and {other.path} define {name} differently: {best.path} was graded."


def _bare_code(statement: Statement) -> str:
    """A definition without its layout, comments and docstrings."""
    try:
        return re.sub(r"(?s)\s*(\"\"\"|''').*?\1", "", ast.unparse(statement.node))
    except (RecursionError, ValueError):  # a sum of a thousand terms, or a huge number
        return statement.parsed.text


def _misspellings(name: str, reading: Reading) -> Iterator[str]:
    others = {
        statement.node.name.lower(): (statement.node.name, statement.where)
        for module in reading.modules.values()
        for statement in module.statements
        if isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
        and statement.node.name not in reading.starter.names
    }
    for near in get_close_matches(name.lower(), others, n=1, cutoff=0.9):
        spelt, where = others[near]
        yield f"{where}: {spelt} is not graded, since the task asks for {name}."


def _why_nothing(reading: Reading) -> str:
    listed = ", ".join(reading.handed_in[:5])
    if not reading.handed_in:
        return "No file was handed in."
    if reading.modules:
        return f"None of the homework's functions is defined in {listed}."
    if any(path.lower().endswith(".pdf") for path in reading.handed_in):
        return f"A PDF cannot be run, and there is no .py or .ipynb file: only {listed}."
    return f"There is no .py or .ipynb file: only {listed}."


def _unlisted_packages(reading: Reading) -> Iterator[str]:
    allowed = {*reading.starter.packages, *sys.stdlib_module_names, "bayeslab"}
    for path in [*reading.modules, *reading.files]:  # the student's own modules and packages
        allowed |= {*import_names(path), *path.split("/")}
    for statement in (statement for statement in reading.statements if statement in reading.needed):
        for package in sorted(statement.names.packages - allowed):
            problem = f"graded code needs {package}, which the handout does not list"
            problem += ", and which is not among the files that were handed in"
            yield f"{statement.where}: {problem}."


def _seeds_from_the_clock(reading: Reading) -> Iterator[str]:
    """As in `now = time.time()` and `random.seed(now)`. The sandbox makes other draws repeat."""
    for path in reading.program.steps:
        own = [statement for statement in reading.modules[path].statements if statement.is_own]
        seeding = [s for s in own if any(word in s.parsed.text for word in _SEEDS)]
        clocks = set(_CLOCKS)  # and then the variables that are set from one
        for node in (node for s in own for node in ast.walk(s.node)) if seeding else ():
            if isinstance(node, ast.Assign) and _words_in([node.value]) & clocks:
                clocks |= _words_in(node.targets) - {"self"}
        for statement in seeding:
            for call in (node for node in ast.walk(statement.node) if isinstance(node, ast.Call)):
                given = _words_in([*call.args, *call.keywords])
                if ast.unparse(call.func).rpartition(".")[2] in _SEEDS and given & clocks:
                    yield f"{statement.where}: a seed comes from the clock, so results may vary."


def _words_in(trees: Iterable[ast.AST]) -> set[str]:
    """Their names and attributes."""
    nodes = (node for tree in trees for node in ast.walk(tree))
    return {getattr(node, "attr", None) or getattr(node, "id", "") for node in nodes} - {""}

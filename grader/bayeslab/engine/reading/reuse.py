"""Names that graded code calls, and that an experiment may take for its data: `list = [1, 2]`."""

import ast
import builtins

from bayeslab.engine.reading.modules import Statement
from bayeslab.engine.reading.needs import Name
from bayeslab.engine.reading.usage import root


def called_and_assigned(needed: list[Statement], goals: set[Name]) -> list[Name]:
    """Dotted as they are called. Not those that are also read as data, which may be intended."""
    assigned = {(s.module, name) for s in needed if not s.is_code for name in s.usage.binds}
    deletions = (s for s in needed if isinstance(s.node, ast.Delete))
    assigned |= {(s.module, name) for s in deletions for name in s.usage.changes}
    called = {
        (statement.module, call.function)
        for statement in needed
        for function in statement.usage.functions
        for call in function.body.calls
        if root(call.function) not in function.own
        and (statement.module, root(call.function)) in assigned
    }
    as_data = {(s.module, name) for s in needed if called for name in _read_as_data(s.node)}
    called = {(m, name) for m, name in called if (m, root(name)) not in as_data}
    return sorted(called | (goals & assigned))


def _read_as_data(statement: ast.stmt) -> set[str]:
    """What its functions read other than to call it. Built-ins are often passed uncalled."""
    functions = (node for node in ast.walk(statement) if isinstance(node, ast.FunctionDef))
    nodes = [node for function in functions for line in function.body for node in ast.walk(line)]
    heads = set()
    for head in (node.func for node in nodes if isinstance(node, ast.Call)):
        while isinstance(head, ast.Attribute):
            head = head.value
        heads.add(head)
    names = {node.id for node in nodes if isinstance(node, ast.Name) and node not in heads}
    return names - vars(builtins).keys()

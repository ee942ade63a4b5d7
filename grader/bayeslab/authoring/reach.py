"""Which statements of a program a task's checks can reach.

If a variant changes only `create_vocab`, the checks of `word_features` meet the very code that
they met in the solution, so `verify` need not run them. Reach goes by mention of a name, so it
errs towards too much.
"""

import ast
from typing import NamedTuple

from bayeslab.authoring.python_names import defined, name_of


class Statement(NamedTuple):
    text: str  # without comments and layout
    defines: set[str]  # empty for one that may change anything, such as `random.seed(0)`
    mentions: set[str]


def statements(module: ast.Module) -> list[Statement]:
    return [Statement(ast.dump(node), _defines(node), _mentions(node)) for node in module.body]


def reached(program: list[Statement], names: set[str]) -> list[Statement]:
    """The statements that these names lead to, in order."""
    wanted = names
    while True:
        found = [s for s in program if not s.defines or s.defines & wanted]
        mentioned = wanted.union(*(statement.mentions for statement in found))
        if mentioned == wanted:
            return found
        wanted = mentioned


def _defines(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.Import | ast.ImportFrom) and "*" not in defined(node):
        return defined(node)
    return {name_of(node)} - {""}


def _mentions(statement: ast.stmt) -> set[str]:
    """A check can say `student.sigmoid(...)` or `student.agrees("sigmoid", ...)`."""
    names = set()
    for node in ast.walk(statement):
        match node:
            case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name):
                names.add(name)
            case ast.Constant(str(text)) if text.isidentifier():
                names.add(text)
    return names

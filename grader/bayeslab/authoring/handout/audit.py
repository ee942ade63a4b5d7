"""Refusing to hand out an answer, a hidden check, a variant's code or the hidden seed."""

import ast
import html
from collections.abc import Iterator

from bayeslab.authoring.handout.stubs import given_instead, starter_blocks
from bayeslab.authoring.homework import Files
from bayeslab.authoring.python_names import defined, lines_of, name_of, parse
from bayeslab.engine.checking.catalogue import read_catalogue
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.text import decode

SHORTEST_ANSWER = 24  # characters; shorter lines, such as `return total`, give nothing away


def audit(kit: Kit, files: Files) -> None:
    secrets = list(_secrets(kit))
    for name, data in files.items():
        text = html.unescape(data.decode(errors="replace")).replace('\\"', '"')
        for what, lines in secrets:
            if lines and all(line in text for line in lines):
                raise UsageError(f"{name} would give away {what}: {max(lines, key=len)}")


def _secrets(kit: Kit) -> Iterator[tuple[str, set[str]]]:
    """Each secret, with the lines that together make it."""
    if kit.settings.seed > 99_999:  # a shorter number could stand anywhere by chance
        yield "the hidden seed", {str(kit.settings.seed)}
    for part in kit.parts:
        for line in _answer_lines(kit, part):
            yield f"an answer in solution/{part}.py", {line}
        catalogue = read_catalogue(kit, part)
        edits = [(wrong.id, edit) for wrong in catalogue.wrong for edit in wrong.forms]
        edits += [(right.id, right) for right in catalogue.right]
        for name, edit in edits:
            lines = {line.strip() for line in edit.code.splitlines()}
            if any(line and not line.startswith(("import ", "from ")) for line in lines):
                yield f"the variant {name}", lines
    for task in kit.tasks:
        path = kit.check_file(task, hidden=True)
        if not path.exists():
            continue
        source = decode(path.read_bytes())
        for node in parse(kit.root, path.relative_to(kit.root).as_posix()).body:
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
                yield f"the hidden check {node.name} of {task}", _distinctive_lines([node], source)


def _answer_lines(kit: Kit, part: str) -> set[str]:
    """The distinctive lines of all that the student is to write."""
    source, given = kit.solution(part), given_instead(kit, part)
    graded = {name for task in kit.settings.part[part].tasks.values() for name in task.names}
    nodes = ast.parse(source).body
    answers = [node for node in nodes if name_of(node) in graded or name_of(node).startswith("_")]
    # Scaffolding, and what is given in place of a task, are shown on purpose.
    stubs = "".join(block.text for block in starter_blocks(kit, part) if block.name)
    shown = _distinctive_lines(ast.parse(stubs).body, stubs)
    shown |= _distinctive_lines([node for node in answers if name_of(node) in given], source)
    lines = _distinctive_lines(answers, source)
    return {line for line in lines if not any(line in other for other in shown)}


def _distinctive_lines(nodes: list[ast.stmt], source: str) -> set[str]:
    """The longer lines of their bodies, but no header of a loop or branch: all code has those."""
    lines, found = lines_of(source), set()
    for statement in _without_definitions(nodes):
        for line in lines[statement.lineno - 1 : statement.end_lineno]:
            code = line.partition("  # ")[0].strip()
            if len(code) >= SHORTEST_ANSWER and not code.endswith((":", "(", '= """')):
                found.add(code)
    return found


def _without_definitions(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    """A function or class is replaced by the statements after its docstring."""
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            body = node.body[1:] if ast.get_docstring(node) else node.body
            own = defined(node) - {
                a.asname or a.name for a in ast.walk(node) if isinstance(a, ast.alias)
            }
            yield from _without_definitions([s for s in body if not _is_routine(s, own)])
        else:
            yield node


def _is_routine(statement: ast.stmt, variables: set[str]) -> bool:
    """An import, or `fig, ax = plt.subplots()`, reads none of its function's variables."""
    if isinstance(statement, ast.Return):  # what is returned is the answer, whatever it reads
        return False
    read = (
        n for n in ast.walk(statement) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)
    )
    texts = (
        n for n in ast.walk(statement) if isinstance(n, ast.Constant) and isinstance(n.value, str)
    )
    return not any(name.id in variables for name in read) and not any(texts)

"""The plainest wrong answers to each task. They are tried even if its author listed no mistake."""

import ast
import copy
import doctest
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from bayeslab.authoring.python_names import name_of, parse_solution
from bayeslab.authoring.verify.claims import has_weakened_checks
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.statements import gives_a_result
from bayeslab.engine.result import Result

MUTANTS = 3  # of each function

_CONSTANTS = {"int": "1", "float": "0.5", "bool": "True", "str": "'a'", "list": "[]", "dict": "{}"}
_OPPOSITES: dict[type, type] = {
    ast.Add: ast.Sub,
    ast.Mult: ast.Div,
    ast.Eq: ast.NotEq,
    ast.Lt: ast.GtE,
    ast.Gt: ast.LtE,
    ast.In: ast.NotIn,
    ast.And: ast.Or,
}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}

Grade = Callable[[str, str], Result]  # a source, on one task


class PlainAnswer(NamedTuple):
    words: str  # such as "mean returns nothing"
    source: str
    is_mutant: bool = False  # it may be right by chance, and it holds real work


class Findings(NamedTuple):
    tried: int
    problems: list[str]
    passing: list[str]  # mutants, and what only a check that is off would catch


def try_plain_answers(kit: Kit, task: str, sound: list[str], grade: Grade) -> Findings:
    """A class's methods are tried with its first task, and may fail any of its `sound` ones."""
    tree, names = parse_solution(kit, kit.part_of(task)), kit.tasks[task].names
    tried, problems, passing = 0, [], []
    for node in (node for node in tree.body if name_of(node) in names):
        sharing = [other for other in sound if name_of(node) in kit.tasks[other].names]
        trials = [(answer, [task]) for answer in _as_a_whole(tree, node)]
        if sharing[0] == task:
            trials += [(answer, sharing) for answer in _by_function(kit, tree, node)]
        mutants_pass = []
        for answer, tasks in trials:
            results = (grade(answer.source, each) for each in tasks)
            failed = next((r for r in results if r.fault or r.failed_tasks), None)
            if answer.is_mutant:
                mutants_pass.append(not failed)
                passing += [] if failed else [answer.words]
            elif not failed and any(has_weakened_checks(kit, each) for each in tasks):
                passing.append(answer.words)
            elif not failed:
                problems.append(f"its checks pass if {answer.words}")
            elif failed.fault:
                problems.append(f"if {answer.words}: {failed.fault}")
            elif failed.tasks[0].has_one_bug:
                mistake = failed.mistakes[0].id
                problems.append(
                    f"if {answer.words}, that counts as {mistake}: give it `skips_work`"
                )
        if len(mutants_pass) >= MUTANTS and all(mutants_pass):
            problems.append(f"its checks pass every mutant of {name_of(node)}, as if {passing[-1]}")
        tried += len(trials)
    return Findings(tried, problems, passing)


def _as_a_whole(tree: ast.Module, node: ast.stmt) -> Iterator[PlainAnswer]:
    name = name_of(node)
    if isinstance(node, ast.ClassDef):
        methods = (member for member in node.body if isinstance(member, ast.FunctionDef))
        bodies = dict.fromkeys(methods, "return None")
        yield PlainAnswer(f"every method of {name} does nothing", _with_bodies(tree, bodies))
    elif isinstance(node, ast.Assign | ast.AnnAssign):
        for value in ("'?'", "-12345.6"):
            yield PlainAnswer(f"{name} is {value}", f"{ast.unparse(tree)}\n{name} = {value}")


def _by_function(kit: Kit, tree: ast.Module, node: ast.stmt) -> Iterator[PlainAnswer]:
    off = {method for task in kit.off_tasks.values() for method in task.methods}
    is_class = isinstance(node, ast.ClassDef)
    for function in node.body if isinstance(node, ast.ClassDef) else [node]:
        if not isinstance(function, ast.FunctionDef) or function.name in off:
            continue
        if is_class and function.name.startswith("_"):  # students need not have it
            continue
        label = f"{name_of(node)}.{function.name}" if is_class else function.name
        yield PlainAnswer(f"{label} does nothing", _with_bodies(tree, {function: "return None"}))
        if (parameters := function.args.args) and gives_a_result(function):
            arguments = [parameter.arg for parameter in parameters[is_class:][:1]]
            for value in dict.fromkeys([*_constants(function), *arguments]):
                source = _with_bodies(tree, {function: f"return {value}"})
                yield PlainAnswer(f"{label} only returns {value[:40]}", source)
        yield from _mutants(tree, function, label)


def _constants(function: ast.FunctionDef) -> Iterator[str]:
    """One of the type that it promises, and the first that its docstring shows."""
    hint = ast.unparse(function.returns).partition("[")[0] if function.returns else "int"
    yield _CONSTANTS.get(hint, "0")
    for example in doctest.DocTestParser().get_examples(ast.get_docstring(function) or ""):
        with suppress(SyntaxError, ValueError):
            yield repr(ast.literal_eval(example.want.strip()))
            return


def _mutants(tree: ast.Module, function: ast.FunctionDef, label: str) -> Iterator[PlainAnswer]:
    """Each has one operator turned into its opposite, or one number made larger."""
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    changes = [(node, changed) for node in nodes if (changed := _mutated(node))]
    for node, changed in changes[:: max(1, len(changes) // MUTANTS)][:MUTANTS]:
        old, new = (ast.unparse(each).partition("\n")[0][:60] for each in (node, changed))
        line = getattr(node, "lineno", 0)
        source = _with(tree, {id(node): changed})
        yield PlainAnswer(f"{label} has `{new}` for `{old}` in line {line}", source, is_mutant=True)


def _mutated(node: ast.AST) -> ast.AST | None:
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) if type(op) in _OPPOSITES:
            return type(node)(**vars(node) | {"op": _OPPOSITES[type(op)]()})
        case ast.Compare(ops=[op]) if type(op) in _OPPOSITES:
            return copy.replace(node, ops=[_OPPOSITES[type(op)]()])
        case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
            return ast.Constant(number + 1)
    return None


def _with_bodies(tree: ast.Module, bodies: dict[ast.FunctionDef, str]) -> str:
    return _with(tree, {id(f.body): ast.parse(body).body for f, body in bodies.items()})


def _with(tree: ast.Module, replacements: dict[int, object]) -> str:
    """`deepcopy` takes what its memo has under a node's `id`, in place of a copy."""
    return ast.unparse(copy.deepcopy(tree, replacements))

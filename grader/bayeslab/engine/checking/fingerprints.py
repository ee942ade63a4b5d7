"""Hashes of what can change the outcome of a check. Points, titles and hints cannot."""

import ast
import doctest
import os
import sys
import sysconfig
from functools import cache
from pathlib import Path

from bayeslab.engine.hashing import digest, digest_files
from bayeslab.engine.kit import PACKAGE, Kit

_RUNS_CHECKS = ("engine/**/*.py", "fairness/**/*.py", "sandbox/*.py", "checks.py", "corpora.py")


def of_kit(kit: Kit) -> str:
    """What every check depends on: the solution and its environment."""
    tasks = (task for part in kit.settings.part.values() for task in part.tasks.values())
    model_answers = {task.names[0] for task in tasks if task.rubric}
    solutions = [_bare(kit.solution(part), model_answers) for part in kit.parts]
    return digest(of_environment(kit), solutions)


def of_environment(kit: Kit) -> str:
    """The grader, its libraries, the probes, the data and the limits."""
    settings = kit.settings
    libraries = sys.version, int(os.path.getmtime(sysconfig.get_path("purelib")))
    parts = {name: (p.forbids, p.warm_up, p.corpora) for name, p in kit.parts.items()}
    rules = settings.seed, settings.limits, settings.packages, settings.tolerance_is_absolute
    grader = digest_files(PACKAGE, (path for each in _RUNS_CHECKS for path in PACKAGE.glob(each)))
    beside_checks = (path for path in kit.checks.rglob("*") if not path.match("test_*.py"))
    data = digest_files(kit.root, [*kit.root.glob("datasets/**/*"), *beside_checks])
    return digest(libraries, parts, rules, grader, data)


def of_check(path: Path, function: str) -> str:
    """Its own code, and all of its file that is not another check."""
    shared, checks = _split(path)
    return digest(shared, checks.get(function))


@cache
def _split(path: Path) -> tuple[list[str], dict[str, str]]:
    source = path.read_text("utf-8-sig")
    shared, checks = [], {}
    for node in _without_wording(ast.parse(source)).body:
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
            is_alone = source.count(node.name) == 1 and "student.shared" not in source
            node.decorator_list = [
                d for d in node.decorator_list if ".weight(" not in ast.unparse(d)
            ]
            checks[node.name] = ast.dump(node)
            shared += [] if is_alone else [checks[node.name]]
        else:
            shared.append(ast.dump(node))
            if isinstance(node, ast.Import | ast.ImportFrom) and "test_" in ast.unparse(node):
                shared += [
                    other.read_text("utf-8-sig")
                    for other in sorted(path.parents[2].rglob("test_*.py"))
                ]
    return shared, checks


def _bare(source: str, model_answers: set[str]) -> list[str]:
    def is_model_answer(node: ast.stmt) -> bool:
        return isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in model_answers

    return [ast.dump(n) for n in _without_wording(ast.parse(source)).body if not is_model_answer(n)]


def _without_wording(tree: ast.Module) -> ast.Module:
    """Of each docstring, only its examples are kept."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            text = ast.get_docstring(node) or ""
            examples = [(e.source, e.want) for e in doctest.DocTestParser().get_examples(text)]
            node.body[: bool(text)] = [ast.Expr(ast.Constant(repr(examples)))]
    return tree

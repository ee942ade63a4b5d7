"""IPython's own syntax, as Python.

IPython translates `%time x = f()` into a call with the code in a string. We put that code back
in its place, so that its names can be looked up. Other magics become calls of `loader.Shell`.
"""

import ast
import re
from collections.abc import Callable
from pathlib import PurePosixPath

from bayeslab.engine.running.protocol import SHELL

RUN_THEIR_BODY = ("time", "capture", "prun")
_RUN_ARGUMENTS = re.compile(r"""(?P<options>(?:-\S+ +)*)(?:["'](?P<quoted>[^"']+)|(?P<bare>\S+))""")
_PYLAB = (
    "import numpy, numpy as np; from numpy import *; "
    "from builtins import abs, bool, max, min, pow, round"
)

Parse = Callable[[str, int], list[ast.stmt]]  # takes source, and the number of lines above it


def translate(source: str) -> str:
    """What IPython makes of a cell. Every line keeps its number."""
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
    try:
        return "\n" * blank_lines + TransformerManager().transform_cell(source)
    except Exception:  # it fails in many ways on text that is not IPython either
        return source


class Inliner(ast.NodeTransformer):
    """Rewrites the calls of `get_ipython()` that `translate` makes."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        method, magic, text = _magic(node.value)
        lines_above = node.lineno - 1
        if magic in RUN_THEIR_BODY:
            if method != "run_line_magic":  # the body starts below `%%time`
                lines_above += 1
            return self.parse(text, lines_above) or ast.copy_location(ast.Pass(), node)
        if magic == "pylab":
            return self.parse(_PYLAB, lines_above)
        if magic == "aimport" and re.fullmatch(r"\w[\w., ]*", text):
            return self.parse(f"import {text}", lines_above)
        if magic == "run" and (run := _RUN_ARGUMENTS.match(text.strip())):
            stem = PurePosixPath(run["quoted"] or run["bare"]).stem
            shares_names = "-i" in run["options"].split()
            return self.parse(f"{SHELL}.run({stem!r}, {shares_names})", lines_above)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        method, magic, text = _magic(node)
        if magic in RUN_THEIR_BODY:  # x = %time f()
            match self.parse(text, node.lineno - 1):
                case [ast.Expr(value)]:
                    return value
        if method:
            node.func = ast.Attribute(ast.Name(SHELL, ast.Load()), method, ast.Load())
        return self.generic_visit(node)


def _magic(node: ast.expr) -> tuple[str, str, str]:
    """("run_line_magic", "time", "f()") for what IPython makes of `%time f()`."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
            texts = [str(part.value) for part in arguments if isinstance(part, ast.Constant)]
            if method.startswith("run_") and len(texts) > 1:
                return method, texts[0], texts[-1]
            return method, "", ""
    return "", "", ""

"""How far a student got with a definition."""

import ast
from enum import IntEnum
from itertools import pairwise


class Progress(IntEnum):
    STUB = 0
    BROKEN = 1  # it has a syntax error
    WRITTEN = 2


def progress(node: ast.stmt) -> Progress:
    match node:
        case ast.ClassDef(bases=[base, *_]) if ast.unparse(base) != "object":
            return max(map(progress, node.body)) or Progress.WRITTEN  # it may inherit it all
        case ast.FunctionDef() | ast.ClassDef():
            return max(map(progress, node.body))
        case ast.Raise(ast.Call(ast.Name("SyntaxError"))):
            return Progress.BROKEN
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return Progress.STUB
        case ast.Assign(value=ast.Constant(value)) | ast.AnnAssign(value=ast.Constant(value)):
            is_blank = value in (None, ...) or (isinstance(value, str) and not value.strip())
            return Progress.STUB if is_blank else Progress.WRITTEN
        case ast.Pass() | ast.Expr(ast.Constant()):
            return Progress.STUB
    return Progress.WRITTEN


def leftover_stub(node: ast.stmt) -> ast.stmt | None:
    """A stub's `raise` that still stands above the code of a function or method."""
    match node:
        case ast.ClassDef(body=body):
            return next(filter(None, map(leftover_stub, body)), None)
        case ast.FunctionDef(body=body):
            for line, below in pairwise(body):
                if isinstance(line, ast.Raise) and not progress(line) and progress(below):
                    return line
    return None

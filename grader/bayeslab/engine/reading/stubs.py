"""Telling a stub from written code."""

import ast
from enum import IntEnum
from itertools import pairwise


class State(IntEnum):
    STUB = 0
    BROKEN = 1  # it had a syntax error, and `syntax.py` has made it raise that
    WRITTEN = 2


def state_of(node: ast.stmt) -> State:
    """A function or a class is as far on as the best statement in it."""
    match node:
        case ast.ClassDef(bases=[base, *_]) if ast.unparse(base) != "object":
            best = max(map(state_of, node.body))
            return State.WRITTEN if best is State.STUB else best  # it may inherit every method
        case ast.FunctionDef() | ast.ClassDef():
            return max(map(state_of, node.body))
        case ast.Raise(ast.Call(ast.Name("SyntaxError"))):
            return State.BROKEN
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return State.STUB
        case ast.Assign(value=ast.Constant(value)) | ast.AnnAssign(value=ast.Constant(value)):
            is_blank = value in (None, ...) or (isinstance(value, str) and not value.strip())
            return State.STUB if is_blank else State.WRITTEN
        case ast.Pass() | ast.Expr(ast.Constant()):
            return State.STUB
    return State.WRITTEN


def leftover_stub(node: ast.stmt) -> ast.stmt | None:
    """A stub's `raise` that still stands above the code of a function or method."""
    match node:
        case ast.ClassDef(body=body):
            return next(filter(None, map(leftover_stub, body)), None)
        case ast.FunctionDef(body=body):
            for line, below in pairwise(body):
                is_stub = isinstance(line, ast.Raise) and state_of(line) is State.STUB
                if is_stub and state_of(below) is not State.STUB:
                    return line
    return None

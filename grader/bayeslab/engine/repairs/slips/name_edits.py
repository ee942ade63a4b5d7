"""Edits of one name: a misspelling, the wrong variable or function, a missing `self` or import."""

import ast
import builtins
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher, get_close_matches

from bayeslab.engine.reading.edit import Edit
from bayeslab.engine.repairs.slips.evidence import Evidence
from bayeslab.engine.repairs.slips.scopes import Node, Scope, scopes

_CONFUSED = [
    set(words.split())
    for words in (
        "min max",
        "argmin argmax",
        "any all",
        "sum len",
        "sum mean",
        "keys values items",
        "append extend add update",
        "log log2 log10 log1p exp",
        "lower upper casefold",
        "strip lstrip rstrip removeprefix removesuffix",
        "startswith endswith",
        "list set tuple",
        "int float",
        "zeros ones",
        "get setdefault pop",
        "sorted reversed",
        "transform fit_transform",
    )
]
_TYPES = {"list": list, "dict": dict, "set": set, "str": str}
_USUAL_IMPORTS = [
    "import numpy as np",
    "import numpy",
    "import scipy.sparse",
    "import scipy.sparse as sp",
    "from scipy import sparse",
    "from collections import Counter, OrderedDict, defaultdict, deque",
    "from dataclasses import dataclass, field",
    "from functools import cache, lru_cache, partial, reduce",
    "from itertools import chain, pairwise",
    "from math import exp, inf, log, log1p, sqrt",
    "from scipy.sparse import coo_matrix, csc_matrix, csr_matrix, dok_matrix, lil_matrix",
]


def edits(scope: Scope, node: Node, parent: ast.AST) -> Iterator[Edit]:
    for start, word in _words_of(scope, node):
        if scope.source[start : start + len(word)] == word:  # in a magic, the places are off
            yield from _respellings(scope, node, start, word)
    yield from _other_variables(scope, node, parent)
    if isinstance(node, ast.Name) and node.id in scope.evidence.error_words:
        yield from _missing_bindings(scope, node)


def misspelt_definitions(evidence: Evidence) -> Iterator[Edit]:
    """`def log_score` where the task, or an error message, asks for `log_scores`."""
    wanted = {*evidence.names, *evidence.error_words, "__init__"}
    for scope in scopes(evidence, evidence.own_statements):
        for node in filter(None, [scope.owner, scope.node]):
            match node:
                case ast.FunctionDef(name) | ast.ClassDef(name):
                    start = scope.source.find(f" {name}", scope.start(node)) + 1
                case ast.Assign([ast.Name(name)]):
                    start = scope.start(node)
                case _:
                    continue
            for meant, likeness in _near(name, wanted, cutoff=0.7):
                end = start + len(name)
                yield scope.edit(start, end, meant, "a misspelt name", 10 * likeness**4)


def _words_of(scope: Scope, node: Node) -> Iterator[tuple[int, str]]:
    """The names that this node itself spells out, each with its place."""
    match node:
        case ast.Name(word) | ast.keyword(str(word)) | ast.arg(word):
            yield scope.start(node), word
        case ast.Attribute(attr=word):
            yield scope.end(node) - len(word), word
        case ast.Import() | ast.ImportFrom():
            for match in re.finditer(r"\b(?!import\b|from\b|as\b)\w+", scope.text(node)):
                yield scope.start(node) + match.start(), match[0]


def _respellings(scope: Scope, node: Node, start: int, word: str) -> Iterator[Edit]:
    evidence, end = scope.evidence, start + len(word)
    # A name that the code uses often, and that no error quotes, is spelt as it was meant.
    if word in evidence.error_words or evidence.own_tokens[word] == 1:
        known = (*evidence.known_tokens, *evidence.attributes, *vars(builtins))
        for meant, likeness in _near(word, known, cutoff=0.72):
            yield scope.edit(start, end, meant, "a misspelt name", 3 * likeness**4)
    if isinstance(node, ast.Attribute) and scope.text(node.value) != "self":
        in_solution = {token for line in evidence.solution_lines for token in line}
        if word not in in_solution:  # a library's method that is nearly the right one
            for other, likeness in _near(word, in_solution, cutoff=0.55):
                yield scope.edit(start, end, other, "a wrong function", 2 * likeness**2)
    owner = _TYPES.get(scope.value_type(node.value)) if isinstance(node, ast.Attribute) else None
    for other in sorted({other for group in _CONFUSED if word in group for other in group}):
        if owner is None or hasattr(owner, other):
            yield scope.edit(start, end, other, "a wrong function", 0.8)


def _other_variables(scope: Scope, node: Node, parent: ast.AST) -> Iterator[Edit]:
    if not isinstance(node, ast.Name | ast.Attribute) or scope.text(node) == "self":
        return
    name = scope.text(node)
    is_called = isinstance(parent, ast.Call) and parent.func is node
    members = [
        m.name for m in (scope.owner.body if scope.owner else []) if isinstance(m, ast.FunctionDef)
    ]
    if f"self.{name}" in scope.variables or name in members:
        yield scope.replace(
            node, f"self.{name}", "a missing self", 0.3 if name in scope.variables else 3
        )
    elif scope.owner and isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield scope.replace(node, f"self.{name}", "a missing self", 0.2)
    if name.startswith("self.") and (name not in scope.variables and name[5:] not in members):
        yield scope.replace(node, name[5:], "a stray self", 1)
    if name in scope.variables and not is_called:
        weight = 0.7 if isinstance(node.ctx, ast.Load) else 0.1
        for other in scope.variables:
            fit = _fit(scope.value_type(name), scope.value_type(other), scope.evidence.crashed)
            likeness = SequenceMatcher(None, name, other).ratio()
            yield scope.replace(node, other, "a wrong variable", weight * fit * (0.7 + likeness))


def _fit(own_type: str, other_type: str, has_crashed: bool) -> float:
    """How well one variable takes another's place. A list for a number mends only a crash."""
    if not (own_type and other_type):
        return 0.4
    if own_type == other_type:
        return 1
    return 0.3 if has_crashed else 0.1


def _missing_bindings(scope: Scope, node: ast.Name) -> Iterator[Edit]:
    """An import goes at the cell's end, so that no line moves. Names are looked up there too."""
    evidence, name, end = scope.evidence, node.id, len(scope.source)
    imports = [
        ast.unparse(n) for n in evidence.solution if isinstance(n, ast.Import | ast.ImportFrom)
    ]
    imports += [f"import {name}"] if name in sys.stdlib_module_names else []
    for line in [*imports, *_USUAL_IMPORTS]:
        source, _, names = line.rpartition("import ")
        if name in re.split(r"\W+", names.rpartition(" as ")[2]):
            new = f"\n{source}import {name if source else names}"
            yield replace(scope.edit(end, end, new, "a missing import", 4), blamed_line=node.lineno)
    if name not in scope.variables:
        for other in scope.variables:
            yield scope.replace(node, other, "a wrong variable", 0.4)


def _near(word: str, known: Iterable[str], cutoff: float) -> Iterator[tuple[str, float]]:
    """The few known words that are most like this one, whatever their case and underscores."""

    def bare(text: str) -> str:
        return text.lower().replace("_", "")

    others = [other for other in sorted(set(known)) if other != word and other.isidentifier()]
    for near in get_close_matches(bare(word), {bare(other) for other in others}, 4, cutoff):
        likeness = SequenceMatcher(None, bare(word), near).ratio()
        yield from ((other, likeness) for other in others if bare(other) == near)

"""What a failed check tells about where a slip may be."""

import ast
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from bayeslab.engine.checking.attempt import Failure
from bayeslab.engine.checking.specification import Specification
from bayeslab.engine.reading.modules import Statement
from bayeslab.engine.reading.reading import Reading

MAX_STATEMENTS = 500
TOKEN = re.compile(
    r"""[rbfRBF]{0,2}(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')"""  # a string on one line
    r"|#.*|\d+\.?\d*(?:e-?\d+)?|\w+|\*\*|//|&&|\|\||\+\+|[-+*/%<>=!]=|=[<>+]|\S"
)

CodeLine = tuple[str, int]  # a cell's origin, and a line of it


@dataclass
class Evidence:
    reading: Reading
    specification: Specification  # on the staff's side, this is the solution
    names: list[str]  # what the failed task is about
    proven_names: set[str]  # functions that passed their own tasks
    failure: Failure
    skipped: dict[str, str]  # top-level statements that failed, and why
    lines: set[CodeLine]  # that ran during the check
    last_lines: set[CodeLine]  # that ran during the call that failed
    value_types: dict[str, str]  # of variables, such as "number" or "dict"
    attributes: list[str]  # of an object that lacked the attribute asked of it

    @cached_property
    def statements(self) -> list[Statement]:
        """The top-level statements that the task needs."""
        needed = self.reading.needed_for(self.names)
        return sorted(needed, key=lambda statement: (statement.path, statement.position))

    @cached_property
    def own_statements(self) -> list[Statement]:
        """What the student wrote, needed or not. Of thousands, first what may be misspelt."""
        own = [s for module in self.reading.modules.values() for s in module.statements if s.is_own]
        if len(own) <= MAX_STATEMENTS:
            return own
        bound = {name for statement in own for name in statement.names.binds}
        wanted = [*self.names, *self.error_words]
        near = {name for word in wanted for name in get_close_matches(word, bound, cutoff=0.7)}
        by_promise = sorted(own, key=lambda s: (not s.names.binds & near, not s.is_definition))
        taken = set(by_promise[:MAX_STATEMENTS])
        return [s for s in own if s in taken or s in self.reading.needed]

    @cached_property
    def given_lines(self) -> set[str]:
        """What the starter has in the definitions that the task needs, but for its placeholders."""
        names = {name for statement in self.statements for name in statement.names.binds}
        stubs = self.reading.starter.definitions
        lines = (code_of(line) for name in names for line in stubs.get(name, []))
        return {line for line in lines if not re.fullmatch(r" *(raise NotImpl.*|\.\.\.|)", line)}

    @cached_property
    def raised_at(self) -> set[CodeLine]:
        own = {statement.where: statement for statement in self.statements}
        places = {(own[at].origin, own[at].node.lineno) for at in self.skipped if at in own}
        if self.failure.place:
            origin, line = self.failure.place
            is_own_raise = ": raise " in self.failure.facts.get("raised at", "")
            places.add((origin, line - 1 if is_own_raise else line))  # then its `if` is suspect
        return places

    @cached_property
    def error_words(self) -> set[str]:
        """The names that error messages quote, such as `np` in "name 'np' is not defined"."""
        texts = " ".join([self.failure.headline, *self.skipped.values()])
        quoted = re.findall(r"'([\w.]+)'", texts)
        return {word for name in quoted for word in name.split(".")}

    @cached_property
    def solution(self) -> list[ast.stmt]:
        return [statement.node for statement in self.specification.module.statements]

    @cached_property
    def solution_lines(self) -> list[list[str]]:
        """The tokens of each line of the solution, without its docstrings."""
        return [tokens(line) for line in _bare_text(self.solution).split("\n")]

    @cached_property
    def known_tokens(self) -> list[str]:
        """Those of the student's code and of the solution."""
        return sorted(
            {*self.own_tokens, *(token for line in self.solution_lines for token in line)}
        )

    @cached_property
    def options(self) -> dict[str, list[tuple[str, str]]]:
        """By a function's name, its optional parameters, each with a value given in some call."""
        found: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for top in [*self.solution, *(statement.node for statement in self.statements)]:
            for node in ast.walk(top):
                match node:
                    case ast.Call(ast.Name(name) | ast.Attribute(attr=name), _, keywords):
                        found[name] += [(k.arg, ast.unparse(k.value)) for k in keywords if k.arg]
                    case ast.FunctionDef(name, ast.arguments(args=all_, defaults=[_, *_] as given)):
                        found[name] += [(optional.arg, "") for optional in all_[-len(given) :]]
        return found

    @property
    def is_missing(self) -> bool:
        """Whether the check reached a stub, or called a method that the class does not have."""
        no_method = r"\w+\.(\w+) raised AttributeError: .* no attribute '\1'"
        is_outside = not self.failure.facts.get("raised at")
        return self.failure.status == "unwritten" or (
            is_outside and re.fullmatch(no_method, self.failure.headline) is not None
        )

    @property
    def crashed(self) -> bool:
        """Whether the code raised or returned the wrong sort of thing, and not a wrong value."""
        failure = self.failure
        return (
            failure.status == "error"
            or "None" in (failure.facts.get("got"), failure.facts.get("returned"))
            or "shape" in failure.headline
        )

    @cached_property
    def own_tokens(self) -> Counter[str]:
        """How often each token occurs in the student's code."""
        given = (statement for statement in self.reading.needed if not statement.is_own)
        return Counter(tokens(_bare_text([s.node for s in (*self.own_statements, *given)])))


def tokens(text: str) -> list[str]:
    """With one kind of quotation mark, and without comments."""
    return [token.replace('"', "'") for token in TOKEN.findall(text) if token[0] != "#"]


def code_of(line: str) -> str:
    """With its indent, and without its comment."""
    return re.sub(r" *(#[^'\"]*)?$", "", line)


def _bare_text(nodes: list[ast.stmt]) -> str:
    return re.sub(r"(?s)(\"\"\"|''').*?\1", "", "\n".join(map(ast.unparse, nodes)))

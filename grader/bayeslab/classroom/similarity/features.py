"""What a piece of work is made of, in forms that renaming and reformatting leave alone."""

import builtins
import keyword
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from bayeslab.engine.result import Result

Kind = Literal["code", "comment", "name", "prose"]

CODE_TOKENS = 24  # a stretch of code is as many whole statements as it takes to reach this
COMMENT_WORDS = 4  # shorter comments, such as "count the words", are anybody's
PROSE_WORDS = 6
_LONG_STRING = 40

# Python's own tokenizer stops at a syntax error, and broken work gets copied too.
_TOKEN = re.compile(
    r"(?P<comment>#[^\n]*)"
    r"|(?P<text>[rRbBfFuU]{0,2}(?:'''.*?(?:'''|\Z)|\"\"\".*?(?:\"\"\"|\Z)))"
    r"|(?P<string>[rRbBfFuU]{0,2}(?:'(?:\\.|[^'\\\n])*+'?|\"(?:\\.|[^\"\\\n])*+\"?))"
    r"|(?P<name>[^\W\d]\w*)|(?P<end>\n)|\d[\w.]*|\S",
    re.S,
)
_FIXED_NAMES = {*keyword.kwlist, *dir(builtins)}


class Document(NamedTuple):
    key: str  # empty for what is from outside the class
    label: str
    code: dict[str, str]
    answers: dict[str, str]
    bugs: dict[str, str]  # the title of each way in which it fails, by id

    @classmethod
    def of(cls, key: str, label: str, result: Result, bugs: dict[str, str]) -> "Document":
        return cls(key, label, result.code, {a.id: a.text for a in result.answers}, bugs)


class Feature(NamedTuple):
    kind: Kind
    text: str
    where: str  # a file or a question
    start: int  # a line of a file, or a character of an answer
    end: int


class _Statement(NamedTuple):
    tokens: list[str]
    first_line: int
    last_line: int


def features(document: Document) -> Iterator[Feature]:
    for file, source in document.code.items():
        yield from _code_features(file, source)
    for question, answer in document.answers.items():
        # Without formulas: there are few ways to write a right one.
        prose = re.sub(r"\$\$.*?\$\$|\$[^$\n]*\$", lambda m: " " * len(m[0]), answer, flags=re.S)
        words = list(re.finditer(r"[^\W\d_]{2,}|[^\W\d_A-Za-z]", prose))
        for first in range(len(words) - PROSE_WORDS + 1):
            run = words[first : first + PROSE_WORDS]
            text = " ".join(word[0] for word in run).casefold()
            yield Feature("prose", text, question, run[0].start(), run[-1].end())


def _code_features(file: str, source: str) -> Iterator[Feature]:
    statements: list[_Statement] = []
    tokens: list[str] = []
    line, first_line, depth = 1, 1, 0
    for match in _TOKEN.finditer(source + "\n"):
        text, kind = match[0], match.lastgroup
        if kind == "comment" or (kind == "text" and not tokens):  # a docstring is a comment
            yield from _comments(text, file, line)
        elif kind != "end":
            first_line = first_line if tokens else line
            tokens.append('""' if len(text) > _LONG_STRING else text.replace("'", '"'))
            depth = max(0, depth + (text in "([{") - (text in ")]}"))
            if kind == "name":
                yield Feature("name", text, file, line, line)
        elif tokens and not depth:
            if tokens[0] not in ("import", "from", "def", "class"):  # the handout dictates these
                statements.append(_Statement(tokens, first_line, line))
            tokens = []
        line += text.count("\n")
    for first, statement in enumerate(statements):
        stretch: list[str] = []
        for last in statements[first : first + CODE_TOKENS]:
            stretch += last.tokens
            if len(stretch) >= CODE_TOKENS:
                yield Feature("code", _shape(stretch), file, statement.first_line, last.last_line)
                break


def _comments(text: str, file: str, first_line: int) -> Iterator[Feature]:
    for number, line in enumerate(text.split("\n"), first_line):
        if len(words := re.findall(r"\w+", line.casefold())) >= COMMENT_WORDS:
            yield Feature("comment", " ".join(words), file, number, number)


def _shape(tokens: list[str]) -> str:
    """`total += counts[w]` and `s += c[word]` both become `v0 + = v1 [ v2 ]`."""
    numbers: dict[str, int] = {}
    shape = []
    for place, token in enumerate(tokens):
        is_attribute = place > 1 and tokens[place - 1] == "." and tokens[place - 2] != "self"
        if token.isidentifier() and token not in _FIXED_NAMES and not is_attribute:
            token = f"v{numbers.setdefault(token, len(numbers))}"
        shape.append(token)
    return " ".join(shape)

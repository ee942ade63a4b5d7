"""Python code as lines of coloured HTML.

Python's own tokenizer stops at a syntax error, and Pygments takes longer than all the rest of a
student's reports.
"""

import builtins
import html
import keyword
import re
from functools import lru_cache

# Either kind of string may be left open.
LONG_STRING = r"[rRbBfFuU]{0,2}(?:'''.*?(?:'''|\Z)|\"\"\".*?(?:\"\"\"|\Z))"
STRING = r"[rRbBfFuU]{0,2}(?:'(?:\\.|[^'\\\n])*+'?|\"(?:\\.|[^\"\\\n])*+\"?)"

# The groups' names are classes in report.css: a comment or docstring, a string, a number, and
# the name of a function or class where it is defined. An attribute, as in `.sum`, has no colour.
_TOKEN = re.compile(
    rf"(?P<c>#[^\n]*|^[ \t]*+{LONG_STRING})|(?P<s>{LONG_STRING}|{STRING})|(?P<n>\d[\w.]*)"
    r"|(?P<f>(?:(?<=\bdef )|(?<=\bclass ))\w+)|\.?\w+",
    re.S | re.M,
)
_WORDS = dict.fromkeys(dir(builtins), "b") | dict.fromkeys(keyword.kwlist, "k")


@lru_cache(maxsize=64)  # a student's code is on two pages
def coloured_lines(source: str) -> tuple[str, ...]:
    escaped = html.escape(source.rstrip("\n"), quote=False)
    return tuple(_TOKEN.sub(_coloured, escaped).split("\n"))


def _coloured(token: re.Match[str]) -> str:
    colour = token.lastgroup or _WORDS.get(token[0])
    if not colour:
        return token[0]
    return "\n".join(f"<i class={colour}>{line}</i>" for line in token[0].split("\n"))

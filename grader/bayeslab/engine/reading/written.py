"""Written answers, as they were typed: in a string, or in the text under their question."""

import re
from collections.abc import Iterator

from bayeslab.engine.reading.cells import Cell

_TOKEN = re.compile(
    r"(?P<prefix>\b[a-zA-Z]{1,2})?(?P<quote>'''|\"\"\"|['\"])"
    r"(?P<text>(?:\\.|(?!(?P=quote))[^\\])*+)(?P=quote)"
    r"|#[^\n]*|\\\n|[][(){}\n]",
    re.S,
)
# Someone who knows Python's escapes writes \\frac, \" and \n, and no other backslash.
_ESCAPED_FOR_PYTHON = re.compile(r"(?:[^\\]|\\{4}|\\\\(?=\S)|\\['\"\n]|\\n(?![a-z]))*+")
_HEADING = re.compile(r"#+ ")


def with_latex_kept(source: str, names: list[str]) -> str:
    r"""Double the backslashes in `answer = "$\frac{a}{b}$"`, where Python would see a form feed."""
    for start, end in reversed(list(_assignments(source, names))):
        source = source[:start] + _TOKEN.sub(_escaped, source[start:end]) + source[end:]
    return source


def typed_value(cells: list[Cell], name: str) -> str:
    """What stands to the right of the last `name =`, for an answer that does not run."""
    sources = (cell.source for cell in cells if cell.is_code)
    values = [s[start:end] for s in sources for start, end in _assignments(s, [name])]
    if not values:
        return ""
    whole = _TOKEN.fullmatch(values[-1].strip())
    return ((whole["text"] or "") if whole else values[-1]).strip()


def text_under_question(cells: list[Cell], task: str, untouched: list[Cell]) -> str | None:
    """What was added to the question's section of the notebook. None if it has no such section."""
    given = _text_lines(untouched)
    headings = {line.strip() for line in given if _HEADING.match(line)}
    section = _section(_text_lines(cells), task, headings)
    if section is None:
        return None
    text = "\n".join(section)
    for line in _section(given, task, headings) or []:
        text = text.replace(line.strip(), "", 1)
    return text.strip()


def has_own_text(cells: list[Cell], untouched: list[Cell]) -> bool:
    given = {line.strip() for line in _text_lines(untouched)} | {""}
    lines = (line for cell in cells if not cell.is_code for line in cell.source.split("\n"))
    return any(line.strip() not in given for line in lines)


def _assignments(source: str, names: list[str]) -> Iterator[tuple[int, int]]:
    """The start and end of the value in each assignment to one of the names."""
    if not names:
        return
    end = 0
    for match in re.finditer(rf"(?m)^[ \t]*({'|'.join(names)}) *(?::[^=\n]*)?\+?=(?!=)", source):
        if match.start() >= end:
            end = _end_of_statement(source, match.end())
            yield match.end(), end


def _end_of_statement(source: str, start: int) -> int:
    open_brackets = 0
    for token in _TOKEN.finditer(source, start):
        open_brackets += (token[0] in "([{") - (token[0] in ")]}")
        if token[0] == "\n" and open_brackets <= 0:
            return token.start()
    return len(source)


def _escaped(token: re.Match[str]) -> str:
    prefix, quote, text = token["prefix"] or "", token["quote"], token["text"]
    if not quote or "r" in prefix.lower() or _ESCAPED_FOR_PYTHON.fullmatch(text):
        return token[0]
    doubled = re.sub(r"(?s)\\.", lambda pair: _doubled(pair[0], quote), text)
    return f"{prefix}{quote}{doubled}{quote}"


def _doubled(pair: str, quote: str) -> str:
    """A backslash before a quote or a line's end keeps the string open, so it stays single."""
    return pair if pair[1] in (quote[0], "\n") else pair.replace("\\", "\\\\")


def _text_lines(cells: list[Cell]) -> list[str]:
    if len(cells) == 1 and cells[0].is_code:
        # In a notebook that was exported to a script, text became comments or bare strings.
        source = re.sub(r'(?m)^r?"""|"""$|^# (?:%%|In\[).*', "", cells[0].source)
        is_commented = re.search(r"(?m)^# #+ ", source)
        return (re.sub(r"(?m)^# ?", "", source) if is_commented else source).split("\n")
    return [line for c in cells if not c.is_code for line in f"{c.source}\n".split("\n")]


def _section(lines: list[str], task: str, headings: set[str]) -> list[str] | None:
    """The lines from a heading such as "### Task 2: `task`" up to the handout's next heading."""
    starts = (i for i, line in enumerate(lines) if _HEADING.match(line) and f"`{task}`" in line)
    if (start := next(starts, None)) is None:
        return None
    for end in range(start + 1, len(lines)):
        is_another_task = re.match(r"#+ .*`\w+` \(\d+ points?\)", lines[end])
        if is_another_task or lines[end].strip() in headings:
            return lines[start + 1 : end]
    return lines[start + 1 :]

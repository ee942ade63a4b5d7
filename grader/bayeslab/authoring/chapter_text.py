"""A chapter's Markdown, filled in from the kit: its figures, tasks, points and images."""

import base64
import mimetypes
import re
from urllib.parse import unquote

import jinja2

from bayeslab.authoring.figures import figures
from bayeslab.authoring.python_names import defined, needed, parse_cell
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.text import decode

# "### Task 1: `word_features`". Another word than Task needs "(15 points)" to mark the heading.
TASK_HEADING = re.compile(
    r"(#+ (?:Task\b|(?=.*` \(\d+ points?\)))[^`\n]*)`(\w+)`(?: \(\d+ points?\))?"
)
_FENCE = r"^```.*?^```[^\n]*"
_CELL = re.compile(r"^```python\n(.*?)^```", re.M | re.S)
_NUMBER = re.compile(r"(?<= )(\w+) (\d+)(?=:? $)")  # in "### Task 1: "
_IMAGE = re.compile(
    rf"(?s:{_FENCE})|`[^`\n]*`"  # code is matched only to be passed over
    r"|(?:!\[[^\]]*\]\(\s*|<img\b[^>]*\bsrc=[\"']|^\[[^\]]+\]: +(?=\S+\.(?:png|jpe?g|gif|svg)))"
    r"(?P<path><[^>\n]+>|[^\s)\"']+)",
    re.M | re.I,
)
_KEPT_CELL = "Later cells need what this one defines, so run it."

# Each opening mark ends in a space, so that LaTeX's `x^{{2}}` stays as it is.
_templates = jinja2.Environment(
    variable_start_string="{{ ",
    block_start_string="{% ",
    comment_start_string="{# ",
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
    finalize=lambda value: f"{value:,}" if type(value) is int else value,
)


def read_chapter(kit: Kit, part: str) -> str:
    name = f"assignment/{part}.md"
    if not (kit.root / name).is_file():
        raise UsageError(f"{name} is missing")
    source = decode((kit.root / name).read_bytes()).replace("\r\n", "\n")
    sections = _sections(_with_figures(kit, part, source))
    headings = [match for section in sections if (match := TASK_HEADING.match(section))]
    headed, tasks = [m[2] for m in headings if m[2] not in kit.off_tasks], kit.parts[part].tasks
    if headed != list(tasks):
        raise UsageError(
            f'{name} needs a heading like "### Task 1: `id`" for each of {", ".join(tasks)}, '
            f"in that order, but has {', '.join(headed) or 'none'}"
        )
    text = _numbered(kit, name, _without_off_tasks(kit, sections), headings)
    return _IMAGE.sub(lambda match: _embedded(kit, name, match), text)


def cells(text: str) -> list[str]:
    """The code of each fenced python block."""
    return _CELL.findall(text)


def course_line(kit: Kit) -> str:
    """Such as "CS 114. Due on Friday 5 March 2027 at 23:59.", or empty if neither is set."""
    course = kit.settings.course
    name = course.name and f"{course.name.rstrip('.')}."
    due = course.due and f"Due on {course.due:%A} {course.due.day} {course.due:%B %Y at %H:%M %Z}"
    return f"{name} {due.strip()}.".strip() if due else name


def _with_figures(kit: Kit, part: str, source: str) -> str:
    values = {
        "course": kit.settings.course,
        "limits": kit.settings.limits,
        "tasks": kit.parts[part].tasks,
        "points": sum(task.points for task in kit.parts[part].tasks.values() if not task.rubric),
        **figures(kit, part),
    }
    # A {% tag %} alone on its line takes the line's end inside, and so leaves no blank line.
    source = re.sub(r"(?m)^(\{% (?:(?!%\}).)*) %\}\n", "\\1\n %}", source)
    try:
        return _templates.from_string(source).render(values)
    except jinja2.TemplateSyntaxError as error:
        raise UsageError(f"assignment/{part}.md, line {error.lineno}: {error.message}") from None
    except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError) as error:
        raise UsageError(f"assignment/{part}.md: a {{{{ figure }}}} fails: {error}") from None


def _sections(text: str) -> list[str]:
    """Cut before each heading. A `# comment` in a fenced block is none."""
    marks = re.finditer(rf"{_FENCE}|^(?=#+ )", text, re.M | re.S)
    starts = [0, *(mark.start() for mark in marks if not mark[0] and mark.start())]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _without_off_tasks(kit: Kit, sections: list[str]) -> list[str]:
    """Of such a task's section, only the cells that later cells depend on are left."""
    is_off, off_level = [], None
    for section in sections:
        level = len(section) - len(section.lstrip("#"))
        if heading := TASK_HEADING.match(section):
            off_level = level if heading[2] in kit.off_tasks else None
        elif off_level and level <= off_level:
            off_level = None
        is_off.append(off_level is not None)
    kept: list[str] = []
    wanted: set[str] = set()  # by the later cells that stay
    for section, off in reversed(list(zip(sections, is_off, strict=True))):
        for code in reversed(cells(section)):
            tree = parse_cell(code)
            if off and not defined(tree) & wanted:
                continue
            wanted = (wanted - defined(tree)) | needed(tree)
            if off:
                kept.append(f"{_KEPT_CELL}\n\n```python\n{code}```\n\n")
        if not off:
            kept.append(section)
    return kept[::-1]


def _numbered(kit: Kit, name: str, sections: list[str], headings: list[re.Match[str]]) -> str:
    """Count the tasks that are on, and make the text's "Task 6" follow that task's heading."""
    written = {m[2]: number for m in headings if (number := _NUMBER.search(m[1]))}
    first = min((int(number[2]) for number in written.values()), default=1)
    numbers = {task: n for n, task in enumerate((t for t in written if t in kit.tasks), first)}
    word = next((number[1] for number in written.values()), "Task")

    def reference(match: re.Match[str]) -> str:
        meant = [int(number) for number in re.findall(r"\d+", match[1])]
        if "to" in match[1]:
            meant = list(range(meant[0], meant[-1] + 1))
        found = [task for task in written if int(written[task][2]) in meant]
        if len(found) > len({written[task][2] for task in found}):
            raise UsageError(f'{name}: "{match[0]}" is unclear, as two headings share a number')
        on = [str(numbers[task]) for task in found if task in numbers]
        if len(found) < len(meant) or on == list(map(str, meant)):
            return match[0]
        if not on:
            return f"{' and '.join(f'`{task}`' for task in found)} (not set this time)"
        if len(on) == 1:
            return f"{word} {on[0]}"
        before = f"{on[0]} to" if "to" in match[1] else f"{', '.join(on[:-1])} and"
        return f"{word}s {before} {on[-1]}"

    # "Task 6", "Tasks 1, 3 and 4" or "Tasks 1 to 6"
    references = re.compile(rf"\b{word}(\s+\d+|s\s+\d+(?:,\s+\d+)*\s+(?:and|to)\s+\d+)\b")
    text = ""
    for section in sections:
        if heading := TASK_HEADING.match(section):
            task, points = heading[2], kit.tasks[heading[2]].points
            title = _NUMBER.sub(rf"\1 {numbers.get(task)}", heading[1])
            text += f"{title}`{task}` ({points} point{'s' * (points != 1)})"
        text += references.sub(reference, section[heading.end() if heading else 0 :])
    return text


def _embedded(kit: Kit, name: str, match: re.Match[str]) -> str:
    """An image goes inside the page and the notebook, since either can be moved alone."""
    if not match["path"] or re.match(r"<?(https?|data):", match["path"]):
        return match[0]
    path = kit.root / "assignment" / unquote(match["path"].strip("<>"))
    kind = mimetypes.guess_type(path)[0] or ""
    if not path.is_file() or not kind.startswith("image/"):
        raise UsageError(f"{name} shows {match['path']}, but there is no such image in assignment/")
    address = f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    return match[0].removesuffix(match["path"]) + address

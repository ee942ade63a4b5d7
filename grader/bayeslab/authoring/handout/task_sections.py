"""The tasks' sections of a chapter: leaving out those that are off, and numbering the rest."""

import re
from functools import partial

from bayeslab.authoring.python_names import cells, defined, needed, parse_cell
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit

# "### Task 1: `word_features`". Another word than Task needs "(15 points)" to mark the heading.
TASK_HEADING = re.compile(
    r"(?P<title>#+ (?:Task\b|(?=.*` \(\d+ points?\)))[^`\n]*)`(?P<task>\w+)`(?: \(\d+ points?\))?"
)
FENCE = r"^```.*?^```[^\n]*"
_NUMBER = re.compile(r"(?<= )(?P<word>\w+) (?P<number>\d+)(?=:? $)")  # in "### Task 1: "
_KEPT_CELL = "Later cells need what this one defines, so run it."


def with_tasks_that_are_on(kit: Kit, part: str, text: str) -> str:
    name, sections = f"assignment/{part}.md", _with_questions(kit, part, sections_of(text))
    headings = [match for section in sections if (match := TASK_HEADING.match(section))]
    headed = [heading["task"] for heading in headings if heading["task"] not in kit.off_tasks]
    if headed != list(tasks := kit.parts[part].tasks):
        raise UsageError(
            f'{name} needs a heading like "### Task 1: `id`" for each of {", ".join(tasks)}, '
            f"in that order, but has {', '.join(headed) or 'none'}"
        )
    return _numbered(kit, name, _without_off_tasks(kit, sections), headings)


def sections_of(text: str) -> list[str]:
    """Cut before each heading. A `# comment` in a fenced block is none."""
    marks = re.finditer(rf"{FENCE}|^(?=#+ )", text, re.M | re.S)
    starts = [0, *(mark.start() for mark in marks if not mark[0] and mark.start())]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _with_questions(kit: Kit, part: str, sections: list[str]) -> list[str]:
    """A question with an `answer` needs no section: its title then asks it."""
    place = len(sections)
    for name, task in reversed(kit.parts[part].tasks.items()):
        headings = map(TASK_HEADING.match, sections)
        found = (n for n, heading in enumerate(headings) if heading and heading["task"] == name)
        if (own := next(found, None)) is not None:
            place = own
        elif task.answers:
            sections[place - 1] = f"{sections[place - 1].rstrip()}\n\n"
            sections.insert(place, f"### Question: `{name}` (0 points)\n\n{task.title}\n\n")
    return sections


def _without_off_tasks(kit: Kit, sections: list[str]) -> list[str]:
    """Of such a task's section, only the cells that later cells depend on are left."""
    is_off, off_level = [], None
    for section in sections:
        level = len(section) - len(section.lstrip("#"))
        if heading := TASK_HEADING.match(section):
            off_level = level if heading["task"] in kit.off_tasks else None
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
    found = {h["task"]: match for h in headings if (match := _NUMBER.search(h["title"]))}
    word = next((match["word"] for match in found.values()), "Task")
    old = {task: int(match["number"]) for task, match in found.items()}
    on = [task for task in old if task in kit.tasks]
    new = {task: number for number, task in enumerate(on, min(old.values(), default=1))}
    # "Task 6", "Tasks 1, 3 and 4" or "Tasks 1 to 6"
    mention = re.compile(rf"\b({word})(\s+\d+|s\s+\d+(?:,\s+\d+)*\s+(?:and|to)\s+\d+)\b")
    text = ""
    for section in sections:
        if heading := TASK_HEADING.match(section):
            task, points = heading["task"], kit.tasks[heading["task"]].points
            title = _NUMBER.sub(rf"\g<word> {new.get(task)}", heading["title"])
            text += f"{title}`{task}` ({points} {'point' if points == 1 else 'points'})"
            section = section[heading.end() :]
        text += mention.sub(partial(_renumbered, name, old, new), section)
    return text


def _renumbered(name: str, old: dict[str, int], new: dict[str, int], mention: re.Match[str]) -> str:
    """With Task 2 off, "Tasks 1, 3 and 4" becomes "Tasks 1, 2 and 3"."""
    word, is_range = mention[1], "to" in mention[2]
    meant = [int(number) for number in re.findall(r"\d+", mention[2])]
    if is_range:
        meant = list(range(meant[0], meant[-1] + 1))
    tasks = [task for task in old if old[task] in meant]
    if len(tasks) > len({old[task] for task in tasks}):
        raise UsageError(f'{name}: "{mention[0]}" is unclear, as two headings share a number')
    numbers = [new[task] for task in tasks if task in new]
    if len(tasks) < len(meant) or numbers == meant:
        return mention[0]
    if not numbers:
        return " and ".join(f"`{task}`" for task in tasks) + " (not set this time)"
    *others, last = map(str, numbers)
    if not others:
        return f"{word} {last}"
    if is_range:
        return f"{word}s {others[0]} to {last}"
    return f"{word}s {', '.join(others)} and {last}"

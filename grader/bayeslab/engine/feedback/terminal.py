"""A result as text, for a terminal, a notebook cell or a log."""

import textwrap

from bayeslab.engine.feedback.advice import Advice, advise, awaiting_marks, headline, standing
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Result, Task
from bayeslab.engine.text import inert

FINISHED = ("done", "answered")
_BOLD, _RED, _GREEN, _YELLOW = 1, 31, 32, 33


def render(result: Result, *, colour: bool = False) -> str:
    def paint(text: str, code: int) -> str:
        return f"\x1b[{code}m{inert(text)}\x1b[0m" if colour else inert(text)

    lines = [paint(f"{result.submission}: {headline(result)}", _BOLD)]
    if result.fault:
        return "\n".join([*lines, paint(result.fault, _RED)])
    lines.append("")
    width = max((len(task.id) for task in result.tasks), default=0)
    for task in result.tasks:
        state = standing(task)
        code = _GREEN if state in FINISHED else _RED if "fail" in state else _YELLOW
        row = f"  {task.id:<{width}}  {task.score:>2}/{task.max_score:<2}  "
        lines.append(row + paint(state, code) + inert(_remarks(task)))
    for number, advice in enumerate(advise(result), 1):
        lines += ["", paint(f"{number}. {advice.heading}", _BOLD), inert(_explain(advice))]
    notes = [*result.notes, *filter(None, [awaiting_marks(result)])]
    notes = [f"Note: {note}" for note in notes]
    notes += [f"For the instructor: {flag}" for flag in result.flags if flag not in result.notes]
    return "\n".join([*lines, *([""] if notes else []), *map(inert, notes)])


def render_progress(result: Result, kit: Kit, *, colour: bool = False) -> str:
    """For a student at work, who has run the public checks only."""
    hidden = sum(kit.points(task.id, hidden=True) for task in result.tasks)
    lines = [
        render(result, colour=colour),
        "",
        f"So far: {headline(result)} public points. Hidden checks hold {hidden} more.",
    ]
    done = [task.id for task in result.tasks if standing(task) in FINISHED]
    unfinished = [task.id for task in result.tasks if task.id not in done]
    later = list(kit.tasks)[list(kit.tasks).index(done[-1]) + 1 :] if done else []
    if upcoming := unfinished or [task for task in later if not kit.tasks[task].rubric]:
        which = "Next task" if unfinished else "Next in the handout"
        lines.append(f"{which}: {upcoming[0]} ({kit.tasks[upcoming[0]].title}).")
    else:
        lines.append("Hidden checks try other inputs: hold your code against each docstring.")
    return "\n".join(lines)


def _remarks(task: Task) -> str:
    passed = (check for check in task.checks if check.status == "passed")
    remarks = [check.message for check in passed if check.message]
    unwritten = [check for check in task.checks if check.status == "unwritten"]
    if 0 < len(unwritten) < len(task.checks) and not task.waits_for:
        first = unwritten[0]
        remarks.append(f"Not written: {first.title}" if first.hidden else first.message)
    return "".join(f"  {remark}" for remark in remarks)


def _explain(advice: Advice) -> str:
    lines = []
    if mistake := advice.mistake:
        lines += textwrap.wrap(f'{mistake.lesson} Reread "{mistake.reread}".', 90)
        lines.append(f"check:    {advice.check.title}")
    lines.append(advice.check.message)
    if advice.check.detail:
        lines += ["For the instructor:", advice.check.detail]
    if mistake and advice.others:
        lines.append(f"The same cause fails {len(advice.others)} more of the checks.")
    elif advice.others:
        lines.append("Also failing:")
        lines += [f"- {c.title}{' (hidden)' if c.hidden else ''}" for c in advice.others[:6]]
        lines += [f"- and {len(advice.others) - 6} more"] if len(advice.others) > 6 else []
    return textwrap.indent("\n".join(lines), "   ")

"""A result as text, for a terminal or a log."""

import textwrap

from bayeslab.engine.feedback.advice import (
    FINISHED,
    Advice,
    advise,
    headline,
    notes_on,
    remarks_on,
    standing,
)
from bayeslab.engine.feedback.progress import Progress
from bayeslab.engine.result import Result
from bayeslab.engine.text import inert

_BOLD, _RED, _GREEN, _YELLOW = 1, 31, 32, 33


def render(result: Result, *, colour: bool = False) -> str:
    return _render(result, [(advice, "") for advice in advise(result)], colour)


def render_progress(progress: Progress, *, colour: bool = False) -> str:
    """For a student at work, who has run public checks only."""
    advice = [(each, progress.rerun(each.check)) for each in progress.advice]
    report = _render(progress.result, advice, colour)
    return "\n".join([report, "", progress.total, progress.next_step])


def _render(result: Result, advice: list[tuple[Advice, str]], colour: bool) -> str:
    """Each piece of advice comes with the line that runs its check again, if there is one."""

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
        lines.append(row + paint(state, code) + inert("  ".join(["", *remarks_on(task)])))
    for number, (each, rerun) in enumerate(advice, 1):
        lines += ["", paint(f"{number}. {each.heading}", _BOLD), inert(_explain(each, rerun))]
    notes = [f"Note: {note}" for note in notes_on(result)]
    notes += [f"For the instructor: {flag}" for flag in result.flags if flag not in result.notes]
    return "\n".join([*lines, *([""] if notes else []), *map(inert, notes)])


def _explain(advice: Advice, rerun: str) -> str:
    lines = []
    if mistake := advice.mistake:
        lines += textwrap.wrap(f'{mistake.lesson} Reread "{mistake.reread}".', 90)
        lines.append(f"check:    {advice.check.title}")
    lines.append(advice.check.message)
    if rerun:
        lines.append(f"rerun:    {rerun}")
    if advice.check.detail:
        lines += ["For the instructor:", advice.check.detail]
    if mistake and advice.others:
        lines.append(f"The same cause fails {len(advice.others)} more of the checks.")
    elif advice.others:
        lines.append("Also failing:")
        lines += [f"- {c.title}{' (hidden)' if c.hidden else ''}" for c in advice.others[:6]]
        lines += [f"- and {len(advice.others) - 6} more"] if len(advice.others) > 6 else []
    return textwrap.indent("\n".join(lines), "   ")

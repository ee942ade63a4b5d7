"""A result as text, for a terminal or a log."""

import textwrap

from bayeslab.engine.feedback.advice import (
    Advice,
    advise,
    colour_of,
    headline,
    lesson,
    notes_on,
    remarks_on,
    state_in_words,
)
from bayeslab.engine.feedback.progress import Progress
from bayeslab.engine.result import Result
from bayeslab.engine.text import inert

_ANSI_CODES = {"bold": 1, "red": 31, "green": 32, "amber": 33}
_MAX_OTHERS = 6  # of the checks that also fail


def render(result: Result, *, colour: bool = False) -> str:
    return _render(result, [(advice, "") for advice in advise(result)], colour)


def render_progress(progress: Progress, *, colour: bool = False) -> str:
    """For a student at work, who has run public checks only."""
    advice = [(each, progress.rerun(each.check)) for each in progress.advice]
    report = _render(progress.result, advice, colour)
    return "\n".join([report, "", progress.total, progress.next_step])


def _render(result: Result, advice: list[tuple[Advice, str]], colour: bool) -> str:
    """Each piece of advice comes with the line that runs its check again, if there is one."""

    def paint(text: str, style: str) -> str:
        return f"\x1b[{_ANSI_CODES[style]}m{inert(text)}\x1b[0m" if colour else inert(text)

    lines = [paint(f"{result.submission}: {headline(result)}", "bold")]
    if result.fault:
        return "\n".join([*lines, paint(result.fault, "red")])
    lines.append("")
    width = max((len(task.id) for task in result.tasks), default=0)
    for task in result.tasks:
        points = f"{task.score:>2}/{task.max_score:<2}"
        state = paint(state_in_words(task), colour_of(task))
        remarks = inert("".join(f"  {remark}" for remark in remarks_on(task)))
        lines.append(f"  {task.id:<{width}}  {points}  {state}{remarks}")
    for number, (each, rerun) in enumerate(advice, 1):
        lines += ["", paint(f"{number}. {each.heading}", "bold"), inert(_explain(each, rerun))]
    notes = [f"Note: {note}" for note in notes_on(result)]
    notes += [f"For the instructor: {flag}" for flag in result.flags if flag not in result.notes]
    if notes:
        lines += ["", *map(inert, notes)]
    return "\n".join(lines)


def _explain(advice: Advice, rerun: str) -> str:
    lines = []
    if mistake := advice.mistake:
        lines += textwrap.wrap(lesson(mistake), 90)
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
        for check in advice.others[:_MAX_OTHERS]:
            lines.append(f"- {check.title} (hidden)" if check.hidden else f"- {check.title}")
        if len(advice.others) > _MAX_OTHERS:
            lines.append(f"- and {len(advice.others) - _MAX_OTHERS} more")
    return textwrap.indent("\n".join(lines), "   ")

"""The HTML pages. The marking desk shows the staff's pages too, with its own links and controls."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

import jinja2
from msgspec.structs import replace

from bayeslab.engine.feedback import advice, terminal
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Result
from bayeslab.reports.losses import losses
from bayeslab.reports.markup import Markup
from bayeslab.reports.standing import Comment, Place, Standing


def _bars(standing: Standing) -> str:
    """A small bar for each task, as high as its share of the points."""
    shares = (standing.task_scores[t.id] / (t.max_score or 1) for t in standing.result.tasks)
    return "".join("▁▂▃▄▅▆▇"[min(int(6 * share), 6)] for share in shares)


templates = jinja2.Environment(
    loader=jinja2.PackageLoader("bayeslab.reports"),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals |= {"advice": advice, "enumerate": enumerate}
templates.filters |= {"g": "{:g}".format, "bars": _bars}


class Site:
    """Where the staff's pages lie in a graded folder, and what they call each student."""

    layout = "staff.html"
    shows_names = True

    def __init__(self, names: Mapping[str, str], root: str = "") -> None:
        self.names = names
        self.root = root  # from the page at hand to the folder

    def name(self, key: str) -> str:
        return self.names[key]

    def overview(self) -> str:
        return f"{self.root}index.html"

    def student(self, key: str) -> str:
        return f"{self.root}instructor-only/{quote(key)}.html"

    def question(self, question: str) -> str:
        return f"{self.root}questions/{quote(question)}.html"

    def pair(self, pair: str) -> str:
        return f"{self.root}instructor-only/pairs/{pair}.html"


def render(template: str, **values: Any) -> bytes:
    return templates.get_template(template).render(values).encode()


def feedback(result: Result, kit: Kit) -> str:
    """Safe to hand back."""
    return class_feedback(Standing.of(result), Markup.of(result), kit)


def class_feedback(standing: Standing, markup: Markup, kit: Kit) -> str:
    """Safe to hand back: of what only the staff's view holds, it shows the student's own code."""
    values = report(standing, standing.result.for_student(), markup)
    return templates.get_template("feedback.html").render(values, kit=kit)


def feedback_text(standing: Standing) -> str:
    """For an LMS that would hand the page back under the name of a script or a notebook."""
    result = replace(standing.result.for_student(), submission=standing.name)
    lines = [terminal.render(result), ""]
    lines += [f"Regraded on {m.on}: from {m.before} to {m.after}." for m in standing.moves]
    for answer in result.answers:
        if answer.score is not None:
            lines.append(f"{answer.title}: {answer.score:g}/{answer.max_score}")
        for item, ticked in standing.rubrics.get(answer.id, []):
            if ticked or item.points > 0:
                lines.append(f"  [{'x' if ticked else ' '}] {item.points:g}: {item.text}")
    lines += result.comments
    places = dict.fromkeys(comment.place for comment in standing.comments if comment.place)
    lines += [f"Line {place.line} of {place.file} is: {place.code.strip()}" for place in places]
    return "\n".join(lines).strip() + "\n"


def report(standing: Standing, result: Result, markup: Markup) -> dict[str, Any]:
    """What the macros of report.html need. `result` is the view that the reader may see."""
    at_line: dict[tuple[str, int], list[Comment]] = defaultdict(list)
    for comment in standing.comments:
        if comment.place and (found := find_again(comment.place, standing.result.code)):
            at_line[found].append(comment)
    return {
        "standing": standing,
        "result": result,
        "markup": markup,
        "losses": losses(standing, result),
        "line_comments": dict(at_line),
    }


def find_again(place: Place, code: Mapping[str, str]) -> tuple[str, int] | None:
    """The nearest line that still reads the same, since a resubmission can move it."""
    same = [
        (file != place.file, abs(number - place.line), file, number)
        for file, source in code.items()
        for number, line in enumerate(source.split("\n"), 1)
        if line.strip() == place.code.strip()
    ]
    return min(same)[2:] if same else None


def neighbours(keys: Sequence[str], index: int) -> tuple[str | None, str | None]:
    return keys[index - 1] if index else None, keys[index + 1] if index + 1 < len(keys) else None

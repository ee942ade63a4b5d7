"""The HTML pages. The marking desk shows the staff's pages too, with its own links and controls."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

import jinja2
from msgspec.structs import replace

from bayeslab.engine.feedback import terminal
from bayeslab.engine.feedback.advice import headline, restoration
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Result
from bayeslab.reports.final_grade import Comment, FinalGrade, losses
from bayeslab.reports.markup import answer_html, coloured_lines


class Neighbours(NamedTuple):
    previous: str | None = None
    next: str | None = None


def neighbours(keys: Sequence[str], index: int) -> Neighbours:
    previous = keys[index - 1] if index else None
    return Neighbours(previous, keys[index + 1] if index + 1 < len(keys) else None)


def _bars(final: FinalGrade) -> str:
    """A small bar for each task, as high as its share of the points."""
    shares = (final.task_scores[t.id] / (t.max_score or 1) for t in final.result.tasks)
    return "".join("▁▂▃▄▅▆▇"[min(int(6 * share), 6)] for share in shares)


def _line_comments(final: FinalGrade) -> dict[str, dict[int, list[Comment]]]:
    """By file and line. A resubmission can move a line, so the nearest with its text is taken."""
    found: dict[str, dict[int, list[Comment]]] = defaultdict(dict)
    for comment in final.comments:
        if not (place := comment.place):
            continue
        same = [
            (file != place.file, abs(number - place.line), file, number)
            for file, source in final.result.code.items()
            for number, line in enumerate(source.split("\n"), 1)
            if line.strip() == place.code.strip()
        ]
        if same:
            *_, file, number = min(same)
            found[file].setdefault(number, []).append(comment)
    return found


templates = jinja2.Environment(
    loader=jinja2.PackageLoader("bayeslab.reports"),
    autoescape=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals |= {"headline": headline, "losses": losses, "line_comments": _line_comments}
templates.globals |= {"enumerate": enumerate, "restoration": restoration}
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


def typeset(result: Result) -> dict[str, str]:
    """The written answers as HTML, by question."""
    return {answer.id: answer_html(answer.text) for answer in result.answers}


def student_values(final: FinalGrade, answers: dict[str, str]) -> dict[str, Any]:
    """What both the student's page and the staff's page on them show."""
    code = {file: coloured_lines(source) for file, source in final.result.code.items()}
    return {"final": final, "typeset": answers, "coloured_code": code}


def feedback(result: Result, kit: Kit) -> str:
    """Safe to hand back."""
    return class_feedback(student_values(FinalGrade.of(result), typeset(result)), kit)


def class_feedback(values: dict[str, Any], kit: Kit) -> str:
    """Safe to hand back: of what only the staff's view holds, it shows the student's own code."""
    result = values["final"].result.for_student()
    return templates.get_template("feedback.html").render(values, result=result, kit=kit)


def feedback_text(final: FinalGrade) -> str:
    """For an LMS that would hand the page back under the name of a script or a notebook."""
    result = replace(final.result.for_student(), submission=final.name)
    lines = [terminal.render(result), ""]
    lines += [f"Regraded on {m.on}: from {m.before} to {m.after}." for m in final.moves]
    for answer in result.answers:
        if answer.score is not None:
            lines.append(f"{answer.title}: {answer.score:g}/{answer.max_score}")
        for item, ticked in final.rubrics.get(answer.id, []):
            if ticked or item.points > 0:
                lines.append(f"  [{'x' if ticked else ' '}] {item.points:g}: {item.text}")
    lines += result.comments
    places = dict.fromkeys(comment.place for comment in final.comments if comment.place)
    lines += [f"Line {place.line} of {place.file} is: {place.code.strip()}" for place in places]
    return "\n".join(lines).strip() + "\n"

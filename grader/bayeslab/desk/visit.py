"""One marker's request: who they are, whose work they see, and what its pages link to."""

import re
import secrets
from collections.abc import Mapping
from datetime import datetime
from typing import Any
from urllib.parse import quote, unquote

import jinja2
from flask import abort

from bayeslab.classroom.decisions.decision import Decision
from bayeslab.desk.workspace import Workspace
from bayeslab.reports import pages

MARKER, SHARE, HIDE = "bayeslab-marker", "bayeslab-share", "bayeslab-hide-names"  # cookies

_templates = pages.templates.overlay(
    loader=jinja2.ChoiceLoader(
        [jinja2.PackageLoader("bayeslab.desk"), jinja2.PackageLoader("bayeslab.reports")]
    )
)


class Visit(pages.Site):
    layout = "desk/layout.html"

    def __init__(self, workspace: Workspace, cookies: Mapping[str, str]) -> None:
        self.workspace, self.graded = workspace, workspace.graded
        self.nonce = secrets.token_urlsafe()
        self.marker = unquote(cookies.get(MARKER, ""))
        self.shows_names = not cookies.get(HIDE)
        share = re.fullmatch(r"([1-9]\d?)of([1-9]\d?)", cookies.get(SHARE, ""))
        self.share, self.shares = map(int, share.groups()) if share else (1, 1)

    def my_students(self) -> list[str]:
        """The keys of this marker's share, which late work does not reshuffle."""
        aliases = self.workspace.aliases
        keys = [key for key in self.graded.students if self.graded.has_grade(key)]
        mine = [key for key in keys if int(aliases[key], 16) % self.shares == self.share - 1]
        return mine if self.shows_names else sorted(mine, key=aliases.__getitem__)

    def key_of(self, reference: str) -> str:
        """An address or a form refers to a student by their key or by their alias."""
        if reference not in self.workspace.keys:
            abort(404, "No such student is in this class.")
        return self.workspace.keys[reference]

    def reference(self, key: str) -> str:
        return key if self.shows_names else self.workspace.aliases[key]

    def name(self, key: str) -> str:
        if key not in self.graded.students:
            return key if self.shows_names else "A former student"
        hidden = f"Student {self.workspace.aliases[key][:5]}"
        return self.graded.students[key].name if self.shows_names else hidden

    def overview(self) -> str:
        return "/class"

    def student(self, key: str) -> str:
        return f"/student/{quote(self.reference(key))}"

    def question(self, question: str) -> str:
        return f"/question/{quote(question)}"

    def answer(self, question: str, key: str) -> str:
        return f"{self.question(question)}/{quote(self.reference(key))}"

    def group(self, group: str) -> str:
        return f"/group/{group}"

    def pair(self, pair: str) -> str:
        return f"/pair/{pair}"

    def signature(self, decision: Decision) -> str:
        if decision.is_row:
            return decision.by
        time = datetime.fromisoformat(decision.at).astimezone()
        return f"{decision.by}, {time.day} {time:%b %H:%M}"

    def describe(self, decision: Decision) -> str:
        """As in "merge_pair: +3"."""
        points = decision.points or 0
        match decision.kind:
            case "score" if decision.points is None:
                rubric = self.graded.rubrics.get(decision.question)
                numbers = {name: n for n, name in enumerate(rubric.items if rubric else (), 1)}
                text = f"ticked {', '.join(str(numbers.get(t, t)) for t in decision.ticks)}"
            case "score":
                text = f"{'score' if decision.question else 'total'} {points:g}"
            case "adjust":
                text = f"{points:+g}{'%' if decision.percent else ' points'}"
            case "due":
                text = f"extension to {decision.text.replace('T', ' ')}"
            case "partner":
                text = f"shares the grade of {self.name(decision.text)}"
            case "comment":
                text = f"line {decision.place.line}: " if decision.place else ""
                text += f"“{decision.text}”"
            case "seen":
                text = f"looked into “{decision.text}”"
            case "item":
                text = f"rubric item worth {points:g}: “{decision.text}”"
            case "remove" | "undo":
                text = "took a decision back"
        return f"{decision.question}: {text}" if decision.question else text

    def render(self, template: str, **values: Any) -> str:
        return _templates.get_template(template).render(values, site=self, kit=self.graded.kit)

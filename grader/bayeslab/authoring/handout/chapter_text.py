"""A chapter's Markdown, filled in from the kit: its figures, tasks, points and images."""

import base64
import mimetypes
import re
from urllib.parse import unquote

import jinja2

from bayeslab.authoring.handout.figures import figures
from bayeslab.authoring.handout.markers import refuse_marks
from bayeslab.authoring.handout.task_sections import FENCE, with_tasks_that_are_on
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.text import decode

_IMAGE = re.compile(
    rf"(?s:{FENCE})|`[^`\n]*`"  # code is matched only to be passed over
    r"|(?:!\[[^\]]*\]\(\s*|<img\b[^>]*\bsrc=[\"']|^\[[^\]]+\]: +(?=\S+\.(?:png|jpe?g|gif|svg)))"
    r"(?P<path><[^>\n]+>|[^\s)\"']+)",
    re.M | re.I,
)
# Its author takes a comment for private, but a notebook's cell would hold it.
_COMMENT = re.compile(rf"(?P<code>{FENCE}|`[^`\n]*`)|<!--.*?-->", re.M | re.S)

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
    refuse_marks(f"{name}, ", source)
    text = _COMMENT.sub(lambda match: match["code"] or "", _with_figures(kit, part, source))
    text = with_tasks_that_are_on(kit, part, text)
    return _IMAGE.sub(lambda match: _embedded(kit, name, match), text)


def course_line(kit: Kit) -> str:
    """Such as "CS 114. Due on Friday 5 March 2027 at 23:59.", or empty if neither is set."""
    course = kit.settings.course
    sentences = [course.name.rstrip(".")] if course.name else []
    if due := course.due:
        sentences.append(f"Due on {due:%A} {due.day} {due:%B %Y at %H:%M %Z}".strip())
    return " ".join(f"{sentence}." for sentence in sentences)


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

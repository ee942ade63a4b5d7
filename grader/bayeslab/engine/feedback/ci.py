"""A student's view of a result, in the formats of GitHub, GitLab and Classroom 50."""

import html
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any
from xml.etree import ElementTree

from bayeslab.engine.feedback.advice import advise, headline, lesson, state_in_words
from bayeslab.engine.result import Result, Task, Verdict
from bayeslab.engine.text import printable

MAX_ANNOTATIONS = 10  # GitHub shows no more


def explained(result: Result) -> Iterator[tuple[Task, Verdict, str, str]]:
    """Each check with its name and its text. A lesson is told once, where it shows best."""
    mistakes = {advice.check.id: advice.mistake for advice in advise(result)}
    for task in result.tasks:
        for check in task.checks:
            name, text = f"{task.id}: {check.title}", check.message
            if mistake := mistakes.get(check.id):
                text = f"{mistake.title}. {lesson(mistake)}\n{text}"
            yield task, check, f"{name} (hidden)" if check.hidden else name, text


def classroom50(result: Result, environment: Mapping[str, str]) -> dict[str, Any]:
    """The runner overwrites the owner, the type and the time, but its schema wants them."""
    variables = {
        "classroom": "CLASSROOM",
        "assignment": "ASSIGNMENT",
        "submission": "SUBMISSION_TAG",
        "commit": "COMMIT_URL",
        "release": "RELEASE_URL",
    }
    fields = {key: environment.get(name, "") for key, name in variables.items()}
    return {
        "schema": "classroom50/result/v1",
        **fields,
        "review": environment.get("REVIEW_URL") or fields["commit"],
        "owner": environment.get("OWNER") or environment.get("USERNAME", ""),
        "assignment_type": environment.get("ASSIGNMENT_TYPE") or "individual",
        "datetime": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "score": result.score,
        "max-score": result.max_score,
        "tests": [
            {
                "test-name": name,
                "passed": check.status == "passed",
                "score": check.score,
                "max-score": check.max_score,
                "output": text,
            }
            for _, check, name, text in explained(result)
        ],
    }


def junit(result: Result) -> bytes:
    """GitLab reads no properties, so the points go in the names."""
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(suites, "testsuite", name=f"bayeslab: {headline(result)}")
    for task, check, name, text in explained(result):
        name = f"{name} [{check.score}/{check.max_score}]"
        case = ElementTree.SubElement(suite, "testcase", classname=task.id, name=name)
        if check.file:
            case.set("file", printable(check.file))
        if check.status != "passed":
            ElementTree.SubElement(case, "failure").text = printable(text)
    data: bytes = ElementTree.tostring(suites, "utf-8", xml_declaration=True)
    return data


def markdown(result: Result) -> str:
    """For a step summary or a release. Whatever the student made goes inside a <pre>."""

    def verbatim(text: str) -> str:
        return f"<pre>{html.escape(printable(text))}</pre>".replace("\n", "&#10;")

    lines = [f"## Public checks: {headline(result)}", "", "| Task | Points | |", "|---|--:|---|"]
    lines += [f"| `{t.id}` | {t.score}/{t.max_score} | {state_in_words(t)} |" for t in result.tasks]
    for advice in advise(result):
        lines += ["", f"### {advice.heading}", "", advice.mistake.lesson if advice.mistake else ""]
        lines += ["", verbatim(advice.check.message)]
    if result.notes:
        lines += ["", verbatim("\n".join(result.notes))]
    return "\n".join([*lines, "", "Hidden checks hold the remaining points.", ""])


def annotations(result: Result) -> list[str]:
    """GitHub's workflow commands, which mark the student's own lines."""

    def escaped(text: str, special: str) -> str:
        return re.sub(f"[%\r\n{special}]", lambda m: f"%{ord(m[0]):02X}", printable(text))

    commands = []
    for advice in advise(result)[:MAX_ANNOTATIONS]:
        check = advice.check
        values = {"file": check.file, "line": check.line, "title": advice.heading}
        named = ",".join(f"{key}={escaped(str(v), ':,')}" for key, v in values.items() if v)
        text = f"{advice.mistake.lesson}\n{check.message}" if advice.mistake else check.message
        commands.append(f"::error {named}::{escaped(text[:3000].replace('##[', '## ['), '')}")
    return commands

"""The instructor's own file of scores, marks and comments. It is read, and never written."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from bayeslab.classroom.download import Work
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Result
from bayeslab.engine.text import printable
from bayeslab.tables import Row, number, plain_id, read_table, simplified

HEADER = "student,question,score,comment\n"
_OUT_OF = re.compile(r"(/| out of | of )")  # a spreadsheet takes 8/15 for a date

Bases = dict[str, str]  # for each score in the file, what it was out of when it was first read


class Override(NamedTuple):
    question: str  # a task's id, or empty for the total
    score: float | None
    comment: str


def read_overrides(
    path: Path, works: list[Work], kit: Kit, earlier_bases: Bases
) -> tuple[dict[str, list[Override]], Bases]:
    """By the key of each work. A row that cannot be applied stops the run: it is a grade."""
    overrides: dict[str, list[Override]] = defaultdict(list)
    bases: Bases = {}
    if not path.exists() or not path.read_bytes().strip():
        return overrides, bases
    if not (table := read_table(path, _is_header)):
        raise UsageError(f"{path} needs the headings {HEADER.strip()}")
    student, question = table.column("student"), table.column("question", "task")
    score, comment = table.column("score"), table.column("comment", "comments")
    known = {student, question, score, comment}
    odd = [heading for i, heading in enumerate(table.header.cells) if heading and i not in known]
    if odd and None in known:  # perhaps a misspelling, whose column would be ignored
        raise UsageError(f"{path}: `{odd[0]}` is not one of the headings {HEADER.strip()}")
    called: dict[str, dict[str, Work]] = defaultdict(dict)
    for work in works:
        for alias in (work, *work.formerly):
            for name in (alias.student, alias.name, alias.key, *alias.ids):
                called[_folded(name)][work.key] = work
    for row in table.rows:
        where = f"{path}, line {row.line}"
        if any(row.cells[len(table.header.cells) :]):
            raise UsageError(f"{where}: more cells than headings: put quotes around the comment")
        both = f"{row.cell(score)}{table.separator}{row.cell(comment)}"
        if re.fullmatch(r"\d+,\d\d?", both):
            raise UsageError(f"{where}: if `{both}` is one score, write it with a decimal point")
        work = _whose(row.cell(student), called, where)
        override = _override(row.cell(question), row.cell(score), row.cell(comment), kit, where)
        if override.score is not None:
            bases |= _basis(row.cell(student), row.cell(score), override, kit, earlier_bases, where)
        scored = {o.question for o in overrides[work.key] if o.score not in (None, override.score)}
        if override.score is not None and override.question in scored:
            raise UsageError(f"{where}: {work.student} already has another score for this")
        if override not in overrides[work.key]:
            overrides[work.key].append(override)
    return overrides, bases


def _basis(
    student: str, text: str, override: Override, kit: Kit, earlier: Bases, where: str
) -> Bases:
    """What this score is out of, which must be what it was out of before."""
    score, most = f"{override.score:g}", _out_of(override.question, kit)
    out_of = "".join(_OUT_OF.split(text, 1)[1:])
    entry = f"{_folded(student)}, {override.question}: {score}{out_of}"
    basis = f"{most} for {override.question or ', '.join(kit.parts)}"
    if earlier.get(entry, basis) != basis:
        anew = f"{score} out of {most}" if out_of == f" of {most}" else f"{score} of {most}"
        raise UsageError(
            f"{where}: {score} was given out of {earlier[entry]}, and it is now {basis}. Write "
            f"the score anew, as in `{anew}`, or use another --out if this is another homework"
        )
    return {entry: basis}


def _is_header(row: Row, below: list[Row]) -> bool:
    return len(row.cells) > 1 and "student" in map(simplified, row.cells)


def _folded(name: str) -> str:
    return plain_id(" ".join(unicodedata.normalize("NFC", name).lstrip("'").split()))


def _whose(name: str, called: dict[str, dict[str, Work]], where: str) -> Work:
    matches = list(called.get(_folded(name), {}).values())
    exact = [w for w in matches if any(alias.student == name for alias in (w, *w.formerly))]
    matches = exact or matches
    if len(matches) > 1:
        raise UsageError(f"{where}: `{name}` could be {' or '.join(w.key for w in matches)}")
    if not matches:
        raise UsageError(
            f"{where}: no student in the download is called `{name}`. Use a name or id from "
            "grades.csv, and enter a grade for work that is not in the download in the LMS itself"
        )
    return matches[0]


def _out_of(task: str, kit: Kit) -> int:
    return kit.tasks[task].points if task else kit.max_score


def _override(question: str, text: str, comment: str, kit: Kit, where: str) -> Override:
    tasks = {simplified(task): task for task in kit.tasks} | {"": "", "total": ""}
    if (task := tasks.get(simplified(question))) is None:
        raise UsageError(f"{where}: `{question}` is none of {', '.join(kit.tasks)}")
    earned, *out_of = _OUT_OF.split(text, 1)
    score, most = number(earned, where), _out_of(task, kit)
    with_written = most if task else sum(t.points for t in kit.tasks.values())
    if out_of and number(out_of[1], where) not in (most, with_written):
        raise UsageError(f"{where}: the score `{text}` is not out of {most}")
    most = most if task else with_written * 5 // 4  # room for extra credit
    if text and (score is None or text[0] == "+" or not 0 <= score <= most):
        raise UsageError(f"{where}: the score `{text}` is not a number from 0 to {most}")
    return Override(task, score, printable(comment.replace("\r", "")))


def with_overrides(result: Result, overrides: list[Override]) -> Result:
    """A total replaces everything else. The grader's own score stays beside it."""
    if not overrides:
        return result
    scores = {o.question: o.score for o in overrides if o.score is not None}
    answers = [replace(answer, score=scores.get(answer.id)) for answer in result.answers]
    marked = [answer for answer in answers if answer.score is not None]
    total = result.score
    if total is not None:
        total = sum(scores.get(task.id, task.score) for task in result.tasks)
        total += sum(answer.score or 0 for answer in marked)
    comments = [
        f"{task.id}: changed from {task.score} to {scores[task.id]:g}."
        for task in result.tasks
        if task.id in scores
    ]
    comments += [f"{o.question}: {o.comment}".removeprefix(": ") for o in overrides if o.comment]
    earned = {"": total or 0} | {task.id: task.score for task in result.tasks}
    flags = [  # as after a resubmission that has put the matter right
        f"An override gives {score:g} where the grader now gives {earned[question]:g}."
        for question, score in scores.items()
        if score < earned.get(question, 0)
    ]
    if "" in scores and marked:
        flags.append("The overridden total replaces the marks for written answers too.")
    total = scores.get("", total)
    return replace(
        result,
        score=None if total is None else round(total, 4),
        max_score=result.max_score + sum(answer.max_score for answer in marked),
        raw_score=result.score if scores else None,
        answers=answers,
        comments=comments,
        flags=[*result.flags, *flags],
    )

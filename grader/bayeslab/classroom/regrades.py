"""The lasting record of whose final grade a regrade moved."""

from datetime import date

from msgspec import Struct

from bayeslab.engine.feedback.advice import headline
from bayeslab.reports.standing import Move, Standing


class Published(Struct):
    """A student's grade as the reports last gave it, and the moves up to then."""

    grade: str
    earned: str = ""  # changes when the grader's own verdict does, and not with a decision
    moves: list[Move] = []


def published_now(standing: Standing, before: Published | None) -> Published | None:
    result = standing.result
    if result.score is None:
        return before
    scores = [f"{task.score}/{task.max_score}" for task in result.tasks]
    answered = [f"{answer.id}={bool(answer.text)}" for answer in result.answers]
    now = Published(headline(result), " ".join([*scores, *answered, standing.submitted]))
    if before:
        now.moves += before.moves
        if now.earned != before.earned and now.grade != before.grade:
            now.moves.append(Move(date.today().isoformat(), before.grade, now.grade))
    return now

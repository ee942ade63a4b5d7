"""Whether work is late, and what the kit's late policy takes for that."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

from bayeslab.classroom.lms.hand_in import HandIn
from bayeslab.engine.errors import UsageError
from bayeslab.engine.settings import Settings


class Lateness(NamedTuple):
    label: str = ""  # empty for work that is on time
    share: float = 0  # of the grade that is lost


def lateness(work: HandIn, settings: Settings, extension: datetime | None) -> Lateness:
    due, handed_in, policy = extension or settings.course.due, work.submitted_at, settings.late
    if not due or not handed_in:  # as in Canvas, which says only whether work was late
        return Lateness("late" if work.late and not extension else "")
    if not due.tzinfo and settings.course.due:
        due = due.replace(tzinfo=settings.course.due.tzinfo)
    if not (due.tzinfo and handed_in.tzinfo):  # both are taken as times on the LMS's clock
        due, handed_in = due.replace(tzinfo=None), handed_in.replace(tzinfo=None)
    # A deadline of 23:59 takes in all of that minute.
    overdue = handed_in.replace(second=0, microsecond=0) - due
    if overdue <= timedelta(minutes=policy.grace_minutes if policy else 0):
        return Lateness()
    days = math.ceil(overdue / timedelta(days=1))
    percent = min(days * policy.percent_per_day, policy.max_percent) if policy else 0
    return Lateness("1 day late" if days == 1 else f"{days} days late", percent / 100)


def require_comparable(works: list[HandIn], settings: Settings) -> None:
    """A time in UTC against a deadline in no zone could be wrong by a day's penalty."""
    zoned = any(work.submitted_at and work.submitted_at.tzinfo for work in works)
    if zoned and settings.late and settings.course.due and not settings.course.due.tzinfo:
        raise UsageError(
            "the download's times have a zone, so the deadline needs one too: write "
            f"`due = {settings.course.due.isoformat()}-05:00` in assignment.toml, with your offset"
        )

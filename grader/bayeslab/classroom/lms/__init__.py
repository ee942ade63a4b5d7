"""A module for each learning management system (LMS), with all that is known of it."""

from bayeslab.classroom.lms.work import HandIn


def feedback_file(work: HandIn, page: str, text: str) -> tuple[str, bytes] | None:
    """The path and content of this student's member of feedback.zip, if their LMS takes one."""
    return (f"{work.route}feedback.html", page.encode()) if work.route else None

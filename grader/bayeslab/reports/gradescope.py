"""A student's view of a result, as Gradescope's results.json."""

from typing import Any

from bayeslab.engine.feedback.advice import awaiting_marks, restoration
from bayeslab.engine.feedback.ci import explained
from bayeslab.engine.result import Result, Task


def gradescope(result: Result) -> dict[str, Any]:
    if result.score is None:  # the format has no way to say "no score"
        return {
            "score": 0,
            "output": f"NOT GRADED: grader fault. {result.fault} Please tell the course staff.",
            "output_format": "text",
            "extra_data": {"grader_fault": True},
        }
    checks = [check for task in result.tasks for check in task.checks]
    public = [check for check in checks if not check.hidden]
    most = sum(check.max_score for check in public)
    summary = (
        f"Public checks: {sum(check.score for check in public)}/{most}. Hidden checks hold "
        f"{result.max_score - most} more points, and show when grades are published."
    )
    return {
        "score": result.score,
        "output": "\n".join([summary, *result.notes, awaiting_marks(result)]).strip(),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": [
            {
                "name": name,
                "score": check.score,
                "max_score": check.max_score,
                "status": "passed" if check.status == "passed" else "failed",
                "output": text,
                "tags": [task.id],
                "visibility": "after_published" if check.hidden else "visible",
            }
            for task, check, name, text in explained(result)
        ]
        + [_points_given_back(task) for task in result.tasks if task.restored],
        "leaderboard": [
            {"name": name, "value": value} for name, value in result.leaderboard.items()
        ],
    }


def _points_given_back(task: Task) -> dict[str, Any]:
    """A row of its own, so that the rows add up to the score."""
    return {
        "name": f"{task.id}: {restoration(task)}",
        "score": task.restored,
        "max_score": 0,
        "status": "passed",
        "tags": [task.id],
        "visibility": "after_published",
    }

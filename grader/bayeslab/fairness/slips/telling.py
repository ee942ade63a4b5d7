"""What a student is told of a slip: its line, and never the edit."""

from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.checking.checker import CodeUnderTest
from bayeslab.engine.result import Slip, Task
from bayeslab.fairness.slips.edit import Edit


def point_at(slip: Slip, edit: Edit, task: Task) -> None:
    """In a failed check's own message, so that the line shows only where that verdict does."""
    check = next(check for check in task.checks if check.status != "passed")
    check.message += (
        f"\nLook at {slip.file}, line {slip.line}: one small change there puts this task right."
    )
    if not check.hidden and edit.origin == edit.path:  # a notebook has no lines to point at
        check.file, check.line = edit.path, slip.line


def keep_edit_secret(
    slip: Slip,
    task: Task,
    functions: list[CheckFunction],
    original: CodeUnderTest,
    edited: CodeUnderTest,
) -> None:
    """For a later task that fails too. Edited code could print a name from the solution."""
    for function, check in zip(functions, task.checks, strict=True):
        if check.status == "passed" or check.hidden:
            continue
        own = original.attempts.get(function.id)
        if own and own.packed_symptoms == edited.attempt(function).packed_symptoms:
            check.message = own.message
        else:
            check.detail, check.file, check.line = check.message, None, None
            check.message = (
                f"This fails for a reason other than {slip.file}, line {slip.line}. "
                "Put that line right, and run the check again to see why."
            )

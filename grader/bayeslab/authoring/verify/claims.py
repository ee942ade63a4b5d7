"""What `verify` grades, and what it must then find."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from bayeslab.corpora import OWN_CORPUS
from bayeslab.engine.checking.catalogue import Wrong
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result


class Claim(NamedTuple):
    """Some code, and what grading it must show: see `problems_with`."""

    kind: Literal["solution", "starter", "wrong", "right"]
    name: str
    submission: Submission
    mistake: Wrong | None = None  # of a wrong variant


def problems_with(claim: Claim, result: Result, kit: Kit) -> Iterator[str]:
    if result.fault:
        yield result.fault
    elif claim.mistake:
        yield from _wrongly_charged(claim.mistake, result, kit)
    elif claim.kind == "starter":
        yield from (f"earns points in {task.id}" for task in result.tasks if task.score)
    else:
        for task in result.tasks:
            if verdict := next((v for v in task.checks if v.status != "passed"), None):
                yield f"fails {verdict.id}:\n{verdict.detail or verdict.message}"
        yield from (f"{answer.id} has no answer" for answer in result.answers if not answer.text)


def _wrongly_charged(wrong: Wrong, result: Result, kit: Kit) -> Iterator[str]:
    first = next(task for task in result.tasks if task.id == wrong.tasks[0])
    named = [mistake.id for mistake in result.mistakes]
    may_get_through = has_weakened_checks(kit, first.id)
    if first.is_passed:
        if may_get_through:
            return
        yield f"loses no points in {first.id}"
    elif named and named != [wrong.id]:
        yield f"is named {', '.join(named)}"
    elif not named and not may_get_through:
        yield "is named nothing: another mistake behaves the same"
    for task in result.tasks:
        if not task.is_passed and task.id not in wrong.tasks:
            yield f"also loses points in {task.id}"


def has_weakened_checks(kit: Kit, task: str) -> bool:
    """One of them is off, or they read an own corpus, which the catalogue was not written for."""
    paths = (kit.check_file(task, hidden=hidden) for hidden in (False, True))
    reads_corpus = any(path.exists() and b"corpora" in path.read_bytes() for path in paths)
    has_own_corpus = (kit.root / "datasets" / OWN_CORPUS).exists()
    has_one_off = any(name.startswith(f"{task}.") for name in kit.settings.off)
    return has_one_off or (reads_corpus and has_own_corpus)

"""Proving an assignment: the checks pass what is right, and catch and name what is wrong."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from bayeslab.authoring.chapter_text import read_chapter
from bayeslab.authoring.derived import stale_files
from bayeslab.authoring.starter import starter_files
from bayeslab.engine.errors import UsageError
from bayeslab.engine.feedback.advice import headline
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.fairness.catalogue import Edit, Wrong, apply, read_catalogue
from bayeslab.sandbox.workers import Workers


class Trial(NamedTuple):
    kind: str
    name: str
    submission: Callable[[], Submission]
    objection: Callable[[Result], str | None]
    tasks: list[str] | None = None  # by default, all


def verify_part(kit: Kit, jobs: int, say: Callable[[str], None]) -> bool:
    """`kit` has one part on. Says a line per trial, and returns whether all went as they must."""
    (part,) = kit.parts
    problems = list(_stale(kit))
    trials = list(_trials(kit, part))
    caught_by: list[set[str]] = []
    titles: dict[str, str] = {}
    say(f"Part {part}")
    with Workers(kit, jobs) as graders:

        def run(trial: Trial) -> Result | UsageError:
            try:
                return graders.grade(trial.submission(), trial.tasks, trusted=True)
            except UsageError as error:  # an edit that no longer fits the solution
                return error

        for trial, result in zip(trials, ThreadPoolExecutor(jobs).map(run, trials), strict=True):
            if isinstance(result, UsageError):
                problem, score = str(result), ""
            else:
                problem, score = result.fault or trial.objection(result) or "", headline(result)
                checks = [check for task in result.tasks for check in task.checks]
                titles |= {check.id: check.title for check in checks}
                if trial.kind == "wrong":
                    caught_by.append({check.id for check in checks if check.status != "passed"})
            say(f"  {'FAIL' if problem else 'ok':<4} {trial.kind:<8} {trial.name:<36} {score:>7}")
            problems += [f"{trial.name}: {problem}"] if problem else []
            if problem and trial.kind == "solution":
                break  # nothing else can be judged
        else:
            _say_redundant(titles, caught_by, say)
    for problem in problems:
        say(f"Problem: {problem}")
    kinds = [trial.kind for trial in trials]
    counts = f"{kinds.count('wrong')} wrong and {kinds.count('right')} right variants"
    say(f"{part}: {'NOT verified' if problems else 'verified'}, with {counts}.")
    return not problems


def _say_redundant(
    titles: dict[str, str], caught_by: list[set[str]], say: Callable[[str], None]
) -> None:
    """A hidden check is held against hidden ones only: its job is to repeat a public one unseen."""
    alone: set[str] = set()
    for checks in caught_by:
        for side in (".public.", ".hidden."):
            if len(same_side := {check for check in checks if side in check}) == 1:
                alone |= same_side
    say("Checks that catch nothing in the catalogue that others on their side do not:")
    for check in titles:
        if check not in alone:
            say(f"  {check} (catches {sum(check in checks for checks in caught_by)})")


def _stale(kit: Kit) -> Iterator[str]:
    for name in stale_files(kit):
        yield f"{name} is stale: run `bayeslab starter`"


def _trials(kit: Kit, part: str) -> Iterator[Trial]:
    yield Trial("solution", f"{part}.py", partial(apply, kit, part, "solution", Edit()), _not_full)
    for path, text in starter_files(kit).items():
        if True:
            starter = partial(Submission, path, {path: text.encode()})
            yield Trial("starter", path.removeprefix("starter/"), starter, _not_zero)
    catalogue = read_catalogue(kit, part)
    headings = [line for line in read_chapter(kit, part).splitlines() if line.startswith("#")]
    for wrong in catalogue.wrong:
        objection = partial(_mischarged, wrong, headings)
        # A slow task in which it may lose points anyway could not change the verdict.
        tasks = [
            task for task in kit.tasks if not (task in wrong.tasks[1:] and _is_slow(kit, task))
        ]
        yield Trial("wrong", wrong.id, partial(apply, kit, part, wrong.id, wrong), objection, tasks)
        for number, edit in enumerate(wrong.also, 2):  # these are there to be recognised
            name, tasks = f"{wrong.id} ({number})", kit.with_helpers({wrong.tasks[0]})
            yield Trial("wrong", name, partial(apply, kit, part, name, edit), objection, tasks)
    for right in catalogue.right:
        yield Trial("right", right.id, partial(apply, kit, part, right.id, right), _not_full)


def _is_slow(kit: Kit, task: str) -> bool:
    paths = (kit.check_file(task, hidden=hidden) for hidden in (False, True))
    return any(b"mark.slow" in path.read_bytes() for path in paths if path.exists())


def _not_full(result: Result) -> str | None:
    failed = (c for task in result.tasks for c in task.checks if c.status != "passed")
    blank = (f"{answer.id} has no answer" for answer in result.answers if not answer.text)
    return next((f"fails {c.id}:\n{c.detail or c.message}" for c in failed), next(blank, None))


def _not_zero(result: Result) -> str | None:
    earning = [task.id for task in result.tasks if task.score]
    return f"earns points in {', '.join(earning)}" if earning else None


def _mischarged(wrong: Wrong, headings: list[str], result: Result) -> str | None:
    charged = [task.id for task in result.tasks if task.score < task.max_score]
    named = [mistake.id for mistake in result.mistakes]
    if wrong.tasks[0] not in charged:
        return f"loses no points in {wrong.tasks[0]}"
    if undeclared := [task for task in charged if task not in wrong.tasks]:
        return f"also loses points in {', '.join(undeclared)}"
    if named != [wrong.id]:
        return f"is named {', '.join(named) or 'nothing: another mistake behaves the same'}"
    if not any(wrong.reread in heading for heading in headings):
        return f'sends the student to "{wrong.reread}", which is no heading of the handout'
    return None

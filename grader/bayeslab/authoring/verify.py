"""Proving a part: its checks pass what is right and name what is wrong, and its release works."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from tqdm import tqdm

from bayeslab.authoring import release_trial, student
from bayeslab.authoring.chapter_text import read_chapter
from bayeslab.authoring.derived import stale_files
from bayeslab.authoring.proofs import Outcome, read_proofs, write_proofs
from bayeslab.authoring.starter import starter_files
from bayeslab.authoring.stubs import stub_problems
from bayeslab.authoring.trials import Kind, Planner, Trial
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Result
from bayeslab.engine.text import decode
from bayeslab.fairness.catalogue import Catalogue, Edit, read_catalogue
from bayeslab.sandbox.workers import Workers


class Candidate(NamedTuple):
    """The solution, a starter or a variant."""

    kind: Kind
    name: str
    file: str  # where it is written
    trials: list[Trial]


def verify_part(kit: Kit, jobs: int, say: Callable[[str], None]) -> list[str]:
    """`kit` has one part on. Says a line for each candidate, and returns every problem."""
    (part,) = kit.parts
    say(f"Part {part}")
    problems: list[str] = []
    candidates = plan(kit, problems)
    release = _release(kit, problems)
    keys = {trial.key for candidate in candidates for trial in candidate.trials}
    keys |= {release.key} if release else set()
    outcomes = {key: outcome for key, outcome in read_proofs(kit).items() if key in keys}
    reused = len(outcomes)
    try:
        with _noting(problems):
            if candidates and reused < len(keys):
                _run(kit, jobs, candidates, release, outcomes)
    finally:
        write_proofs(kit, outcomes)
    problems += _report(candidates, outcomes, say)
    if release and (outcome := outcomes.get(release.key)):
        say(f"  {'FAIL' if outcome.problems else 'ok':<4} release  for students")
        problems += outcome.problems
    if not problems:
        _say_redundant(candidates, outcomes, say)
    kinds = [candidate.kind for candidate in candidates]
    counts = f"{kinds.count('wrong')} wrong and {kinds.count('right')} right variants"
    again = f" {reused} of {len(keys)} trials were unchanged since the last run." * bool(reused)
    say(f"{part}: {'NOT verified' if problems else 'verified'}, with {counts}.{again}")
    return list(dict.fromkeys(problems))


def _release(kit: Kit, problems: list[str]) -> release_trial.Release | None:
    """Building stops at the first problem, so its ingredients are first tried one by one."""
    (part,) = kit.parts
    problems += _missing_packages(kit)
    for read in (partial(read_chapter, part=part), student.data_files, student.public_checks):
        with _noting(problems):
            read(kit)
    with _noting(problems):
        problems += [f"{name} is stale: run `bayeslab starter`" for name in stale_files(kit)]
        return release_trial.build(kit)
    return None


@contextmanager
def _noting(problems: list[str], prefix: str = "") -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        problems.append(f"{prefix}{error}")


def _missing_packages(kit: Kit) -> Iterator[str]:
    for name in kit.settings.packages:
        if not find_spec(name.partition(".")[0]):
            yield (
                f"assignment/assignment.toml: `packages` allows `import {name}`, which fails here. "
                "Install it, or give the name by which it is imported"
            )


def plan(kit: Kit, problems: list[str]) -> list[Candidate]:
    """The candidates that can be made. What stops the others is added to `problems`."""
    try:
        planner = Planner.of(kit)
        problems += stub_problems(kit, planner.part)
    except UsageError as error:
        problems.append(str(error))
        return []
    part, catalogue = planner.part, Catalogue()
    source, file = f"solution/{part}.py", f"grader/mistakes/{part}.toml"
    found = [Candidate("solution", f"{part}.py", source, planner.right("solution", Edit()))]
    with _noting(problems):
        for name, text in starter_files(kit).items():
            found.append(Candidate("starter", name, source, planner.starter(name, text)))
    with _noting(problems):
        catalogue = read_catalogue(kit, part)
    headings = _headings(kit, part)
    for wrong in catalogue.wrong:
        if headings and not any(wrong.reread in heading for heading in headings):
            problems.append(f'{file}: {wrong.id}: "{wrong.reread}" is no heading of the handout')
        for number, edit in enumerate([wrong, *wrong.also], 1):
            name = wrong.id + f" ({number})" * (number > 1)
            with _noting(problems, f"{file}: "):
                trials = planner.wrong(name, edit, wrong, catalogue.wrong)
                found.append(Candidate("wrong", name, file, trials))
    for right in catalogue.right:
        with _noting(problems, f"{file}: "):
            found.append(Candidate("right", right.id, file, planner.right(right.id, right)))
    return found


def _headings(kit: Kit, part: str) -> list[str]:
    """As shown, and as written: a mistake may point to the section of a task that is off."""
    try:
        text = read_chapter(kit, part) + decode((kit.root / f"assignment/{part}.md").read_bytes())
    except UsageError:  # reported already
        return []
    return [line for line in text.splitlines() if line.startswith("#")]


def _run(
    kit: Kit,
    jobs: int,
    candidates: list[Candidate],
    release: release_trial.Release | None,
    outcomes: dict[str, Outcome],
) -> None:
    """Add to `outcomes` what it lacks. Where the solution fails, nothing else can be judged."""
    pool = ThreadPoolExecutor(jobs)
    with Workers(kit, jobs) as graders:

        def run_all(trials: list[Trial]) -> None:
            new = {trial.key: trial for trial in trials if trial.key not in outcomes}
            # By key, which shuffles them: workers that began on one task would each work out
            # how all its mistakes behave.
            done = pool.map(partial(_outcome, graders), (new[key] for key in sorted(new)))
            outcomes.update(iter(tqdm(done, total=len(new), leave=False, disable=None)))

        try:
            solution, *others = candidates
            run_all(solution.trials)
            broken = {t.tasks[0] for t in solution.trials if outcomes[t.key].problems}
            trials = [trial for candidate in others for trial in candidate.trials]
            run_all([trial for trial in trials if not broken.intersection(trial.tasks)])
            if release and not broken and release.key not in outcomes:
                outcomes[release.key] = release_trial.run(kit, release.files, graders, pool)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)  # so that Ctrl-C need not wait


def _outcome(graders: Workers, trial: Trial) -> tuple[str, Outcome]:
    grade = partial(graders.grade, trial.submission, trusted=True, repair=False)
    result = grade(trial.tasks)
    if len(trial.after_crashes) > len(trial.tasks) and _only_crashes(result):
        result = grade(trial.after_crashes)
    checks = [check for task in result.tasks for check in task.checks]
    return trial.key, Outcome(
        [result.fault] if result.fault else list(trial.objections(result)),
        [check.id for check in checks if check.status == "passed"],
        [check.id for check in checks if check.status != "passed"],
    )


def _only_crashes(result: Result) -> bool:
    answered = ("passed", "failed")
    return any(all(check.status not in answered for check in task.checks) for task in result.tasks)


def _report(
    candidates: list[Candidate], outcomes: dict[str, Outcome], say: Callable[[str], None]
) -> list[str]:
    """A right variant shares trials with the solution, but not the blame for them."""
    problems = []
    solutions = {trial.key for candidate in candidates[:1] for trial in candidate.trials}
    for kind, name, file, trials in candidates:
        if any(trial.key not in outcomes for trial in trials):
            continue
        own = [outcomes[t.key] for t in trials if kind == "solution" or t.key not in solutions]
        found = [f"{file}: {name}: {problem}" for outcome in own for problem in outcome.problems]
        uncaught = kind == "wrong" and not found and not own[0].failed
        note = "gets through, because of `off` or your corpus" * uncaught
        say(f"  {'FAIL' if found else 'ok':<4} {kind:<8} {name:<36} {note}".rstrip())
        problems += found
    return problems


def _say_redundant(
    candidates: list[Candidate], outcomes: dict[str, Outcome], say: Callable[[str], None]
) -> None:
    """A hidden check is held against hidden ones only: its job is to repeat a public one unseen."""
    caught_by = [outcomes[c.trials[0].key].failed for c in candidates if c.kind == "wrong"]
    alone: set[str] = set()
    for checks in caught_by:
        for side in (".public.", ".hidden."):
            if len(same_side := {check for check in checks if side in check}) == 1:
                alone |= same_side
    every = (check for trial in candidates[0].trials for check in outcomes[trial.key].passed)
    if caught_by and (redundant := [check for check in every if check not in alone]):
        say("Checks that catch nothing in the catalogue that others on their side do not:")
        for check in redundant:
            say(f"  {check} (catches {sum(check in checks for checks in caught_by)})")

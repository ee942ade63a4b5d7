"""Proving a part: its checks pass what is right and name what is wrong, and its release works."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from itertools import groupby

from tqdm import tqdm

from bayeslab.authoring import release_trial, student_release
from bayeslab.authoring.bundle import Files
from bayeslab.authoring.chapter_text import read_chapter
from bayeslab.authoring.derived import stale_files
from bayeslab.authoring.proofs import Outcome, read_proofs, runs_folder, write_proofs
from bayeslab.authoring.starter import starter_files
from bayeslab.authoring.trials import Planner, Trial
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.result import Task
from bayeslab.engine.text import decode
from bayeslab.fairness.catalogue import Catalogue, read_catalogue
from bayeslab.sandbox.workers import Workers

Say = Callable[[str], None]


def verify_part(kit: Kit, jobs: int, say: Say) -> list[str]:
    """`kit` has one part on. Says a line for each variant, and returns every problem."""
    (part,) = kit.parts
    say(f"Part {part}")
    problems: list[str] = []
    trials = plan(kit, problems)
    release = _build_release(kit, part, problems)
    release_key = release_trial.key(kit, release) if release else ""
    keys = {release_key, *(trial.key for trial in trials)} - {""}
    outcomes = {key: outcome for key, outcome in read_proofs(kit).items() if key in keys}
    reused = len(outcomes)
    if trials and reused < len(keys):
        with _noting(problems), Workers(kit, jobs, memory=runs_folder(kit)) as graders:
            try:
                solution_passes = _run_trials(graders, trials, outcomes)
                if solution_passes and release and release_key not in outcomes:
                    found = release_trial.problems_in(kit, release, graders)
                    outcomes[release_key] = Outcome(found)
            finally:
                write_proofs(kit, outcomes)
    problems += _report(part, trials, outcomes, say)
    if outcome := outcomes.get(release_key):
        say(_line(outcome.problems, "release", "for students"))
        problems += outcome.problems
    wrong, right = (sum(trial.kind == kind for trial in trials) for kind in ("wrong", "right"))
    verdict = "NOT verified" if problems else "verified"
    summary = f"{part}: {verdict}, with {wrong} wrong and {right} right variants."
    if reused:
        summary += f" {reused} of {len(keys)} trials were unchanged since the last run."
    say(summary)
    return list(dict.fromkeys(problems))


@contextmanager
def _noting(problems: list[str], prefix: str = "") -> Iterator[None]:
    """An error ends only this block, so that one run finds all the problems."""
    try:
        yield
    except UsageError as error:
        problems.append(f"{prefix}{error}")


def plan(kit: Kit, problems: list[str]) -> list[Trial]:
    """The trials that can be made. What stops the others is added to `problems`."""
    try:
        planner = Planner(kit)
    except UsageError as error:
        problems.append(str(error))
        return []
    part, trials, catalogue = planner.part, planner.solution(), Catalogue()
    with _noting(problems):
        trials += [planner.starter(name, text) for name, text in starter_files(kit).items()]
    with _noting(problems):
        catalogue = read_catalogue(kit, part)
    file, headings = f"grader/mistakes/{part}.toml", _headings(kit, part)
    for wrong in catalogue.wrong:
        if headings and not any(wrong.reread in heading for heading in headings):
            problems.append(f'{file}: {wrong.id}: "{wrong.reread}" is no heading of the handout')
        for number, edit in enumerate([wrong, *wrong.also], 1):
            name = wrong.id if edit is wrong else f"{wrong.id} ({number})"
            with _noting(problems, f"{file}: "):
                trials.append(planner.wrong(name, edit, wrong, catalogue.wrong))
    for right in catalogue.right:
        with _noting(problems, f"{file}: "):
            trials.append(planner.right(right))
    return trials


def _headings(kit: Kit, part: str) -> list[str]:
    """As shown, and as written: a mistake may point to the section of a task that is off."""
    try:
        text = read_chapter(kit, part) + decode((kit.root / f"assignment/{part}.md").read_bytes())
    except UsageError:  # building the release reports it
        return []
    return [line for line in text.splitlines() if line.startswith("#")]


def _build_release(kit: Kit, part: str, problems: list[str]) -> Files | None:
    for name in kit.settings.packages:
        if not find_spec(name.partition(".")[0]):
            problems.append(
                f"assignment/assignment.toml: `packages` allows `import {name}`, which fails here. "
                "Install it, or give the name by which it is imported"
            )
    # The build stops at its first problem, so its ingredients are first tried one by one.
    with _noting(problems):
        read_chapter(kit, part)
    with _noting(problems):
        student_release.data_files(kit)
    with _noting(problems):
        student_release.public_checks(kit)
    with _noting(problems):
        problems += [f"{name} is stale: run `bayeslab starter`" for name in stale_files(kit)]
        return student_release.without_answer_key(kit)
    return None


def _run_trials(graders: Workers, trials: list[Trial], outcomes: dict[str, Outcome]) -> bool:
    """Add to `outcomes` what it lacks, and return whether the solution passes."""
    pool = ThreadPoolExecutor(graders.jobs)

    def run(trials: list[Trial]) -> None:
        new = [trial for trial in trials if trial.key not in outcomes]
        done = pool.map(partial(_outcome, graders), new)
        for trial, outcome in zip(tqdm(new, leave=False, disable=None), done, strict=True):
            outcomes[trial.key] = outcome

    try:
        solution = [trial for trial in trials if trial.kind == "solution"]
        run(solution)
        # In a task that the solution fails, nothing else can be judged.
        failed = {trial.tasks[0] for trial in solution if outcomes[trial.key].problems}
        others = [trial for trial in trials if failed.isdisjoint(trial.tasks)]
        # Naming a wrong variant takes the answer key. One worker makes it, or each would.
        answer_key = pool.submit(graders.public_key)
        run([trial for trial in others if trial.kind != "wrong"])
        wait([answer_key])
        run(others)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # so that Ctrl-C need not wait
    return not failed


def _outcome(graders: Workers, trial: Trial) -> Outcome:
    grade = partial(graders.grade, trial.submission, trusted=True, repair=False)
    result = grade(trial.tasks)
    if len(trial.tasks_after_crashes) > len(trial.tasks) and any(map(_only_crashes, result.tasks)):
        result = grade(trial.tasks_after_crashes)
    if result.fault:
        return Outcome([result.fault])
    return Outcome(
        list(trial.problems_in(result)),
        has_full_marks=result.score == result.max_score,
        has_timeout=any(c.status == "timeout" for task in result.tasks for c in task.checks),
    )


def _only_crashes(task: Task) -> bool:
    return not any(check.status in ("passed", "failed") for check in task.checks)


def _report(part: str, trials: list[Trial], outcomes: dict[str, Outcome], say: Say) -> list[str]:
    problems = []
    for (kind, name), group in groupby(trials, lambda trial: (trial.kind, trial.submission.name)):
        keys = [trial.key for trial in group]
        if not all(key in outcomes for key in keys):
            continue
        is_variant = kind in ("wrong", "right")
        where = f"grader/mistakes/{part}.toml: {name}" if is_variant else f"{kind}/{name}"
        found = [f"{where}: {problem}" for key in keys for problem in outcomes[key].problems]
        if kind == "wrong" and not found and outcomes[keys[0]].has_full_marks:
            name = f"{name:<36} gets through, because of `off` or your corpus"
        say(_line(found, kind, name))
        problems += found
    return problems


def _line(problems: list[str], kind: str, name: str) -> str:
    return f"  {'FAIL' if problems else 'ok':<4} {kind:<8} {name}"

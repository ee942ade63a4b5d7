"""Proving a part: its checks pass what is right and name what is wrong, and its release works."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from itertools import chain

from tqdm import tqdm

from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.authoring.handout.starter import script, stale_files, starter_files
from bayeslab.authoring.homework import Files
from bayeslab.authoring.python_names import parse
from bayeslab.authoring.release import student_release
from bayeslab.authoring.verify import release_trial
from bayeslab.authoring.verify.claims import Claim, problems_with
from bayeslab.authoring.verify.plain_answers import try_plain_answers
from bayeslab.engine.checking.catalogue import Catalogue, Variant, Wrong, read_catalogue, source_of
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.engine.text import decode
from bayeslab.workers.pool import Workers

Say = Callable[[str], None]


def verify_part(kit: Kit, jobs: int, say: Say, only_task: str | None = None) -> list[str]:
    """`kit` has one part on. Says a line for each variant, and returns every problem."""
    (part,) = kit.parts
    say(f"Part {part}")
    problems: list[str] = []
    with _noting(problems), Workers(kit, jobs) as workers:
        parse(kit.root, f"solution/{part}.py")  # without it there is nothing to prove
        claims = _claims(kit, part, only_task, problems)
        release = None if only_task else _build_release(kit, part, problems)
        tasks = list(kit.tasks)
        if only_task:  # a class's methods may be checked in any of its tasks
            names = set(kit.tasks[only_task].names)
            tasks = kit.with_helpers({t for t in tasks if names.intersection(kit.tasks[t].names)})
        solution_passes = _prove(workers, claims, tasks, only_task, problems, say)
        if release and solution_passes:
            found = release_trial.problems_in(kit, release, workers)
            say(_line(found, "release", "for students"))
            problems += found
        wrong, right = (sum(claim.kind == kind for claim in claims) for kind in ("wrong", "right"))
        verdict = "NOT verified" if problems else "verified"
        say(f"{only_task or part}: {verdict}, with {wrong} wrong and {right} right variants.")
    return list(dict.fromkeys(problems))


@contextmanager
def _noting(problems: list[str], prefix: str = "") -> Iterator[None]:
    """An error ends only this block, so that one run finds all the problems."""
    try:
        yield
    except UsageError as error:
        problems.append(f"{prefix}{error}")


def _claims(kit: Kit, part: str, only_task: str | None, problems: list[str]) -> list[Claim]:
    """Those about the starter and the variants. What stops one being made goes in `problems`."""
    claims, catalogue, file = [], Catalogue(), f"grader/mistakes/{part}.toml"
    with _noting(problems):
        # The notebook takes the chapter's figures, which are too slow to measure for one task.
        starters = {f"{part}.py": script(kit, part).encode()} if only_task else starter_files(kit)
        for name, data in starters.items():
            claims.append(Claim("starter", name, Submission(name, {name: data})))
    with _noting(problems):
        catalogue = read_catalogue(kit, part)

    def add(name: str, variant: Variant, mistake: Wrong | None) -> None:
        with _noting(problems, f"{file}: "):
            submission = Submission(name, {f"{part}.py": source_of(variant, name, kit, part)})
            claims.append(Claim("wrong" if mistake else "right", name, submission, mistake))

    for wrong in (wrong for wrong in catalogue.wrong if only_task in (None, wrong.tasks[0])):
        if _lacks_heading(kit, part, wrong.reread):
            problems.append(f'{file}: {wrong.id}: "{wrong.reread}" is no heading of the handout')
        for number, form in enumerate(wrong.forms, 1):
            add(wrong.id if form is wrong else f"{wrong.id} ({number})", form, wrong)
    for right in catalogue.right:
        add(right.id, right, None)
    return claims


def _lacks_heading(kit: Kit, part: str, words: str) -> bool:
    """As written and as shown: a mistake may point to the section of a task that is off."""
    heading = re.compile(rf"(?m)^#.*{re.escape(words)}")
    try:
        written = decode((kit.root / f"assignment/{part}.md").read_bytes())
        return not (heading.search(written) or heading.search(read_chapter(kit, part)))
    except UsageError, FileNotFoundError:  # building the release reports it
        return False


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


def _prove(
    workers: Workers,
    claims: list[Claim],
    tasks: list[str],
    only_task: str | None,
    problems: list[str],
    say: Say,
) -> bool:
    """Adds to `problems`, and returns whether the solution passes."""
    kit = workers.kit
    (part,) = kit.parts
    grade = partial(workers.grade, trusted=True, find_slips=False)
    name = f"{part}.py"
    solution = Claim("solution", name, Submission(name, {name: kit.solution(part).encode()}))
    threads = ThreadPoolExecutor(workers.jobs)
    try:
        # A task at a time, since a check that the solution fails stops the whole grading.
        results = threads.map(lambda task: grade(solution.submission, [task]), tasks)
        found = {
            t: list(problems_with(solution, r, kit)) for t, r in zip(tasks, results, strict=True)
        }
        problems += _report(solution, list(chain(*found.values())), part, say)
        # In a task that the solution fails, nothing else can be judged.
        sound = [task for task in tasks if not found[task]]
        claims = [c for c in claims if sound and (not c.mistake or c.mistake.tasks[0] in sound)]
        results = threads.map(lambda claim: grade(claim.submission, sound), claims)
        for claim, result in zip(tqdm(claims, leave=False, disable=None), results, strict=True):
            own = list(problems_with(claim, result, kit))
            if claim.mistake and not own and result.score == result.max_score:
                claim = claim._replace(
                    name=f"{claim.name:<36} gets through, because of `off` or your corpus"
                )
            with tqdm.external_write_mode():
                problems += _report(claim, own, part, say)

        def grade_source(source: str, task: str) -> Result:
            return grade(Submission(name, {name: source.encode()}), [task])

        chosen = [t for t in sound if only_task in (None, t) and not kit.tasks[t].rubric]
        plain = threads.map(lambda t: try_plain_answers(kit, t, sound, grade_source), chosen)
        for task, findings in zip(tqdm(chosen, leave=False, disable=None), plain, strict=True):
            with tqdm.external_write_mode():
                say(_line(findings.problems, "plain", f"{findings.tried} wrong answers to {task}"))
                for words in findings.passing:
                    say(f"       The checks pass if {words}. If that is wrong, add one.")
            problems += [f"grader/checks: {task}: {problem}" for problem in findings.problems]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)  # so that Ctrl-C need not wait
    return sound == tasks


def _report(claim: Claim, problems: list[str], part: str, say: Say) -> list[str]:
    """Say the claim's line, and return its problems, each with its file."""
    say(_line(problems, claim.kind, claim.name))
    where = f"{claim.kind}/{claim.name}"
    if claim.kind in ("wrong", "right"):
        where = f"grader/mistakes/{part}.toml: {claim.name}"
    return [f"{where}: {problem}" for problem in problems]


def _line(problems: list[str], kind: str, name: str) -> str:
    return f"  {'FAIL' if problems else 'ok':<4} {kind:<8} {name}"

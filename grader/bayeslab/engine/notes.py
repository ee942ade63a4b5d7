"""What a result says beside its verdicts: notes for the student, and flags for the instructor.

A flag puts the submission in the instructor's queue. One that can be told from the code's text
belongs in `reading/remarks.py`, and one that takes running the code belongs here.
"""

import ast
from collections.abc import Iterable, Iterator

from bayeslab.engine.checking.solution import corpora_read
from bayeslab.engine.checking.version import Version
from bayeslab.engine.reading import remarks
from bayeslab.engine.reading.reading import Reading
from bayeslab.engine.reading.statements import State, state_of
from bayeslab.engine.result import Result
from bayeslab.engine.running.protocol import DataRead, Refusal, Refused
from bayeslab.engine.text import printable

MAX_NOTES = 10  # of each kind
MAX_CODE_CHARACTERS = 200_000

# Fixed words, since a refusal's details may have been made from hidden input.
_TRIED_TO: dict[Refusal, str] = {
    "process": "start or signal another process",
    "shell": "run a shell command",
    "network": "use the network",
    "read": "read a file that was not handed in",
    "write": "change a file outside its own folder",
    "other": "use a function of the operating system",
}


def note_what_ran(version: Version, result: Result) -> None:
    """On one part's result: what its code did, or was kept from doing."""
    log, budget = version.log, version.budget
    out_of_time = []
    if budget.seconds_left <= 0:
        limit = (
            f"{budget.seconds_allowed:g} s for a whole submission's work on {version.suite.part}"
        )
        out_of_time = [f"Grading stopped at the limit of {limit}."]
    failures = (log.skipped | log.stopped).items()
    skipped = _tidy(f"{where} was skipped: {reason}" for where, reason in failures)
    refusals = _explained([notice for notice in log.notices if isinstance(notice, Refused)])
    not_allowed = _tidy(
        f"Your code tried to {_TRIED_TO[refusal.kind]}, which the grader does not allow."
        for refusal in refusals
    )
    unwritten = _unwritten_methods(version) if result.failed_tasks else []
    result.notes[:0] = [*out_of_time, *skipped, *not_allowed, *unwritten]
    result.flags[:0] = [
        *out_of_time,
        *(skipped if result.failed_tasks else []),
        *_tidy(
            f"{refusal.where[:200]}: the code was not allowed to {_TRIED_TO[refusal.kind]} "
            f"({refusal.detail[:200]})."
            for refusal in refusals
        ),
        *_tidy(_unexpected_data_reads(version)),
    ]


def note_what_was_read(reading: Reading, result: Result) -> None:
    """On the whole submission's result: remarks on its files, and their code."""
    something_ran = any(v.status == "passed" for task in result.tasks for v in task.checks)
    alerts = _tidy(remarks.alerts(reading, something_ran=something_ran))
    causes = _tidy(remarks.likely_causes(reading)) if result.failed_tasks else []
    result.notes[:0] = [*alerts, *causes]
    result.flags[:0] = [*alerts, *_tidy(remarks.flags(reading))]
    room = MAX_CODE_CHARACTERS
    for origin, source in reading.sources.items():
        if room > 0:
            result.code[origin] = printable(source[:room]) + "\n[cut]" * (len(source) > room)
        room -= len(source)


def note_stand_ins(result: Result) -> None:
    if replaced := {name for task in result.tasks for v in task.checks for name in v.stand_ins}:
        result.notes.append(
            f"The reference stood in for your {', '.join(sorted(replaced))} in the tasks "
            "that build on it, so that one bug costs points only once."
        )


def _unwritten_methods(version: Version) -> Iterator[str]:
    """Of a class that has been begun. A check stops at the first, and so names only that one."""
    suite = version.suite
    off = {method for task in suite.kit.off_tasks.values() for method in task.methods}
    for name in sorted(suite.specification.classes):
        found = version.reading.graded.get(name)
        if found and isinstance(found.node, ast.ClassDef) and name not in version.unwritten:
            own = {m.name: m for m in found.node.body if isinstance(m, ast.FunctionDef)}
            # Otherwise a method may come from a base class, or be another name for one.
            is_all_there = not found.node.bases and not any(
                isinstance(member, ast.Assign) for member in found.node.body
            )
            missing = [
                method
                for method in suite.specification.methods(name)
                if method not in off and method != "__init__"
                if (state_of(own[method]) is State.STUB if method in own else is_all_there)
            ]
            if missing:
                yield f"Not written yet in {name}: {', '.join(missing)}."


def _explained(refusals: list[Refused]) -> list[Refused]:
    """A refusal that ends in an exception is seen twice, and the second time says less."""
    places = {refusal.where for refusal in refusals if refusal.kind != "other"}
    return [r for r in refusals if r.kind != "other" or r.where not in places]


def _unexpected_data_reads(version: Version) -> Iterator[str]:
    """Code that reads a corpus can look its labels up. One that the solution reads is fine."""
    if reads := [notice for notice in version.log.notices if isinstance(notice, DataRead)]:
        usual = corpora_read(version.suite, version.host)
        for read in reads:
            if read.name not in usual:
                yield f"{read.where[:200]}: graded code reads {read.name[:80]}, labels and all."


def _tidy(lines: Iterable[str]) -> list[str]:
    return [printable(line) for line in dict.fromkeys(lines)][:MAX_NOTES]

"""What a result says beside its verdicts: notes for the student, and flags for the instructor."""

from collections.abc import Iterable, Iterator

from bayeslab.engine.checking.checker import CodeUnderTest
from bayeslab.engine.reading import remarks
from bayeslab.engine.result import Result
from bayeslab.engine.running.protocol import Refusal, Refused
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


def add_notes(code: CodeUnderTest, result: Result, *, lost_points: bool) -> None:
    account = code.account
    alerts = _tidy(remarks.alerts(code.reading))
    if account.seconds_left <= 0:
        seconds = account.seconds_allowed
        alerts.append(f"Grading stopped at the limit of {seconds:g} s for a whole submission.")
    failures = (code.history.skipped | account.history.stopped).items()
    skipped = _tidy(f"{where} was skipped: {reason}" for where, reason in failures)
    hints = _tidy(remarks.hints(code.reading)) if lost_points else []
    refusals = _explained(account.history.refusals)
    not_allowed = _tidy(
        f"Your code tried to {_TRIED_TO[refusal.kind]}, which the grader does not allow."
        for refusal in refusals
    )
    result.notes[:0] = [*alerts, *hints, *skipped, *not_allowed]
    result.flags[:0] = [
        *alerts,
        *(skipped if lost_points else []),
        *_tidy(
            f"{refusal.where[:200]}: the code was not allowed to {_TRIED_TO[refusal.kind]} "
            f"({refusal.detail[:200]})."
            for refusal in refusals
        ),
        *_tidy(_unexpected_data_reads(code)),
    ]
    room = MAX_CODE_CHARACTERS
    for origin, source in code.reading.code.sources.items():
        if room > 0:
            result.code[origin] = printable(source[:room]) + "\n[cut]" * (len(source) > room)
        room -= len(source)


def _explained(refusals: list[Refused]) -> list[Refused]:
    """A refusal that ends in an exception is seen twice, and the second time says less."""
    places = {refusal.where for refusal in refusals if refusal.kind != "other"}
    return [r for r in refusals if r.kind != "other" or r.where not in places]


def _unexpected_data_reads(code: CodeUnderTest) -> Iterator[str]:
    """Code that reads a corpus can look its labels up. One that the solution reads is fine."""
    if reads := code.account.history.data_reads:
        checker = code.checker
        usual = {name for check in checker.checks for name in checker.expected(check).data_read}
        for read in reads:
            if read.name not in usual:
                yield f"{read.where[:200]}: graded code reads {read.name[:80]}, labels and all."


def _tidy(lines: Iterable[str]) -> list[str]:
    return [printable(line) for line in dict.fromkeys(lines)][:MAX_NOTES]

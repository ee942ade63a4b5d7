"""Recognising a known mistake, and forgiving the later checks that only it makes fail."""

from collections import defaultdict
from typing import Any

from bayeslab.engine.checking.catalogue import Wrong
from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.solution import Signature, symptoms
from bayeslab.engine.checking.version import Version
from bayeslab.engine.marking import matching_mistakes


def recognise(version: Version, task: str) -> list[Signature]:
    """Of the mistakes that fit on the public inputs, those that fit best on the hidden ones too."""
    hidden = version.suite.checks_of(task, hidden=True)
    failed = [bool(version.attempt(check).failures) for check in hidden]
    by_misses = defaultdict(list)
    for known in matching_mistakes(version, task):
        alike = _goes_alike(version, known, hidden)
        fail_alike = sum(same and fails for same, fails in zip(alike, failed, strict=True))
        # An odd input can tell two spellings of one mistake apart, so a few may differ.
        if fail_alike >= 3 * alike.count(False):
            by_misses[alike.count(False)].append(known)
    return by_misses[min(by_misses)] if by_misses else []


def skips_work(version: Version, known: Signature) -> bool:
    return _variant(version, known).skips_work


def is_constant(version: Version, task: str) -> bool:
    """`return None` behaves just like a forgotten `return`, and has none of the work in it."""
    symptoms = _symptoms(version, task)
    values = {repr(symptom) for symptom in symptoms if symptom and symptom[0] == "gave"}
    return len(values) == 1 and 2 * symptoms.count(None) < len(symptoms)


def gives_values(version: Version, task: str) -> bool:
    """Code that only ever crashes is like a variant without proving anything else of it right."""
    return any(symptom is None or symptom[0] == "gave" for symptom in _symptoms(version, task))


def is_all_that_is_wrong(version: Version, task: str, known: Signature) -> bool:
    return all(_goes_alike(version, known, version.suite.checks_of(task, hidden=True)))


def explains(known: Signature, paid_in: str, version: Version, check: Check) -> bool:
    """Whether the mistake that the task `paid_in` paid for fails this check in just this way."""
    tasks = version.suite.tasks
    has_crashed = any(failure.status != "failed" for failure in version.attempt(check).failures)
    # A crash in a helper shows nothing of the code that called it, which may be a stub.
    if has_crashed and not set(tasks[check.task].names) & set(tasks[paid_in].names):
        return False
    return _goes_alike(version, known, [check])[0]


def _goes_alike(version: Version, known: Signature, checks: list[Check]) -> list[bool]:
    """For each of some checks of one file, whether it goes just as it does for the variant."""
    suite, wrong = version.suite, _variant(version, known)
    pairs = zip(checks, symptoms(suite, wrong, known.form, checks, version.host), strict=True)
    return [version.attempt(check).goes_like(expected) for check, expected in pairs]


def _variant(version: Version, known: Signature) -> Wrong:
    return next(wrong for wrong in version.suite.known_mistakes if wrong.id == known.mistake.id)


def _symptoms(version: Version, task: str) -> list[Any]:
    attempts = map(version.attempt, version.suite.checks_of(task))
    return [symptom for attempt in attempts for symptom in attempt.symptoms()]

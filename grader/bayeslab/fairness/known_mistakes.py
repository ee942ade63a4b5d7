"""How the catalogue's wrong variants behave. It is found by running them, and kept in the key."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import msgspec

from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.checker import Checker, CodeUnderTest
from bayeslab.engine.checking.mistakes import Signature, behaves_like
from bayeslab.engine.checking.suite import CheckFunction
from bayeslab.engine.errors import UsageError
from bayeslab.fairness.catalogue import Wrong, apply, read_catalogue


def signatures(checker: Checker, task: str) -> list[Any]:
    """Of every form of every mistake that is recognised in this task."""
    checks = checker.checks_of(task, hidden=False)
    return [
        [msgspec.to_builtins(wrong.mistake), form, _run(checker, task, source, checks)]
        for wrong, form, source in _variants(checker, task)
        if wrong.tasks[0] == task
    ]


def confirmed(candidates: list[Signature], task: str, code: CodeUnderTest) -> list[Signature]:
    """Of the mistakes that fit on the public inputs, those that fit best on the hidden ones too."""
    hidden = code.checker.checks_of(task, hidden=True)
    attempts = [code.attempt(check) for check in hidden]
    by_misses = defaultdict(list)
    for signature in candidates:
        alike = is_matched_in(code.checker, signature, hidden, attempts)
        fail_alike = sum(same and bool(a.failures) for same, a in zip(alike, attempts, strict=True))
        # An odd input can tell two spellings of one mistake apart, so a few may differ.
        if fail_alike >= 3 * alike.count(False):
            by_misses[alike.count(False)].append(signature)
    return by_misses[min(by_misses)] if by_misses else []


def is_matched_in(
    checker: Checker, signature: Signature, checks: list[CheckFunction], attempts: list[Attempt]
) -> list[bool]:
    """For each of some checks of one task, whether the attempt went just as the variant's does."""
    if not checks:
        return []
    task = checks[0].task

    def work_out() -> list[Any]:
        wanted = signature.mistake.id, signature.form
        source = next(
            s for wrong, form, s in _variants(checker, task) if (wrong.id, form) == wanted
        )
        return _run(checker, task, source, checks)

    entry = f"{signature.mistake.id} {signature.form} in {' '.join(check.id for check in checks)}"
    pairs = zip(checker.key.get(entry, work_out), attempts, strict=True)
    return [behaves_like([symptoms], [attempt]) for symptoms, attempt in pairs]


def _variants(checker: Checker, task: str) -> Iterator[tuple[Wrong, int, bytes]]:
    """A variant that no longer fits the solution is left out. `verify` reports it."""
    kit, part = checker.kit, checker.kit.part_of(task)
    try:
        catalogue = read_catalogue(kit, part)
    except UsageError:
        return
    for wrong in catalogue.wrong:
        for form, edit in enumerate([wrong, *wrong.also]):
            try:
                yield wrong, form, apply(kit, part, wrong.id, edit).files[f"{part}.py"]
            except UsageError:
                continue


def _run(checker: Checker, task: str, source: bytes, checks: list[CheckFunction]) -> list[Any]:
    with closing(checker.own_code(checker.kit.part_of(task), source)) as variant:
        return [variant.attempt(check).symptoms() for check in checks]

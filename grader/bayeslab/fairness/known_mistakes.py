"""How the catalogue's wrong variants behave. It is found by running them, and kept in the key."""

from collections import defaultdict
from contextlib import ExitStack, closing, suppress
from functools import cache, partial
from typing import Any

from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.check_function import CheckFunction
from bayeslab.engine.checking.checker import Checker, CodeUnderTest
from bayeslab.engine.checking.mistakes import Signature, behaves_like
from bayeslab.engine.errors import UsageError
from bayeslab.engine.hashing import digest
from bayeslab.fairness.catalogue import Wrong, apply, read_catalogue


def signatures(checker: Checker, task: str) -> list[Signature]:
    """Of every form of every mistake that is recognised in this task."""
    checks = checker.checks_of(task, hidden=False)
    return [
        Signature(wrong.mistake, form, _symptoms(checker, source, checks))
        for wrong, form, source in _variants(checker, checker.kit.part_of(task))
        if wrong.tasks[0] == task
    ]


def confirmed(candidates: list[Signature], task: str, code: CodeUnderTest) -> list[Signature]:
    """Of the mistakes that fit on the public inputs, those that fit best on the hidden ones too."""
    hidden = code.checker.checks_of(task, hidden=True)
    attempts = [code.attempt(check) for check in hidden]
    by_misses = defaultdict(list)
    for signature in candidates:
        source = _source(code.checker, code.checker.kit.part_of(task), signature)
        if list(code.reading.code.sources.values()) == [source.decode()]:
            by_misses[0].append(signature)  # it is that variant, as in `verify`
            continue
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
    source = _source(checker, checks[0].part, signature)
    pairs = zip(_symptoms(checker, source, checks), attempts, strict=True)
    return [behaves_like([symptoms], [attempt]) for symptoms, attempt in pairs]


def _source(checker: Checker, part: str, signature: Signature) -> bytes:
    wanted = signature.mistake.id, signature.form
    return next(s for wrong, form, s in _variants(checker, part) if (wrong.id, form) == wanted)


@cache
def _variants(checker: Checker, part: str) -> list[tuple[Wrong, int, bytes]]:
    """A variant that no longer fits the solution is left out. `verify` reports it."""
    found = []
    with suppress(UsageError):
        for wrong in read_catalogue(checker.kit, part).wrong:
            for form, edit in enumerate([wrong, *wrong.also]):
                with suppress(UsageError):
                    variant = apply(checker.kit, part, wrong.id, edit)
                    found.append((wrong, form, variant.files[f"{part}.py"]))
    return found


def _symptoms(checker: Checker, source: bytes, checks: list[CheckFunction]) -> list[Any]:
    with ExitStack() as stack:
        start = cache(
            lambda: stack.enter_context(closing(checker.own_code(checks[0].part, source)))
        )

        def run(check: CheckFunction) -> list[Any]:
            return start().attempt(check).symptoms()

        name = digest(source)
        return [checker.key.get(f"{name} {c.fingerprint}", partial(run, c)) for c in checks]

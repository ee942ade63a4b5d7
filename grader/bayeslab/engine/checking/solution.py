"""Filling the answer key, by running the solution and the catalogue's wrong variants.

Each entry comes from a process of its own, which runs one check file from top to bottom. So an
entry is the same whichever student's work first asks for it.
"""

import traceback
from contextlib import closing, suppress
from typing import Any

import msgspec
from msgspec import Struct

from bayeslab.engine.checking.answer_key import KeyEntry, file_of_entry
from bayeslab.engine.checking.catalogue import Wrong, source_of
from bayeslab.engine.checking.check import Check
from bayeslab.engine.checking.runner import Host
from bayeslab.engine.checking.suite import Suite
from bayeslab.engine.checking.version import Version
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.fingerprint import digest
from bayeslab.engine.result import Mistake
from bayeslab.engine.running import wire
from bayeslab.engine.running.protocol import DataRead

_DATA_READ = "data read"  # in an entry, beside the checks: the corpora that the solution reads


class Signature(Struct, array_like=True):
    """How one form of a known mistake behaves in the public checks of its task."""

    mistake: Mistake
    form: int  # 0 is the variant itself, and the others are its `also` forms
    symptoms: list[Any]  # for each check


def record_expected(suite: Suite, task: str, host: Host) -> None:
    """Give each of the task's checks the solution's values."""
    for check in suite.checks_of(task):
        entry = _solution_entry(suite, task, check.hidden, host)
        if check.id not in entry:
            raise GraderError(
                f"{suite.key.folder} is out of step with the checks: download it again"
            )
        check.expected = entry[check.id]


def corpora_read(suite: Suite, host: Host) -> set[str]:
    """Those that the solution itself reads."""
    entries = (_solution_entry(suite, check.task, check.hidden, host) for check in suite.checks)
    return {name for entry in entries for name in wire.decode(entry[_DATA_READ])}


def signatures(suite: Suite, task: str, host: Host) -> list[Signature]:
    """Of every form of every mistake that is recognised in this task."""
    if suite.key.is_released:
        entry = suite.key.get(f"{task}.mistakes") or {}
        return [msgspec.convert(wire.decode(packed), Signature) for packed in entry.values()]
    found, checks = [], suite.checks_of(task, hidden=False)
    for wrong in (wrong for wrong in suite.known_mistakes if wrong.tasks[0] == task):
        for form in range(len(wrong.forms)):
            with suppress(UsageError):  # it no longer fits the solution, as `verify` will say
                found.append(
                    Signature(wrong.mistake, form, symptoms(suite, wrong, form, checks, host))
                )
    return found


def symptoms(suite: Suite, wrong: Wrong, form: int, checks: list[Check], host: Host) -> list[Any]:
    """How a wrong variant behaves in each of some checks of one file."""
    source = source_of(wrong.forms[form], wrong.id, suite.kit, suite.part)
    if not checks:
        return []
    task, hidden = checks[0].task, checks[0].hidden
    name = f"{_entry_name(task, hidden)}.{digest(source)}"
    if (entry := suite.key.get(name)) is None:
        with closing(Version.of_kit_code(suite, source, host)) as variant:
            attempts = {c.id: variant.attempt(c) for c in suite.checks_of(task, hidden=hidden)}
        entry = {id_: msgspec.msgpack.encode(a.packed_symptoms) for id_, a in attempts.items()}
        suite.key.put(name, entry)
    return [list(map(wire.decode, msgspec.msgpack.decode(entry[check.id]))) for check in checks]


def public_key(suite: Suite, host: Host) -> dict[str, bytes]:
    """A release's files: all that the public checks ask of the key, and nothing of a hidden one."""
    entries = {}
    for task in dict.fromkeys(check.task for check in suite.checks if not check.hidden):
        record_expected(suite, task, host)
        entries[_entry_name(task, False)] = _solution_entry(suite, task, False, host)
        entries[f"{task}.mistakes"] = {
            str(number): wire.encode(
                [msgspec.to_builtins(known.mistake), known.form, known.symptoms]
            )
            for number, known in enumerate(signatures(suite, task, host))
        }
    return {file_of_entry(name): msgspec.msgpack.encode(entry) for name, entry in entries.items()}


def _entry_name(task: str, hidden: bool) -> str:
    return f"{task}.{'hidden' if hidden else 'public'}"


def _solution_entry(suite: Suite, task: str, hidden: bool, host: Host) -> KeyEntry:
    name = _entry_name(task, hidden)
    if (entry := suite.key.get(name)) is None:
        source = suite.kit.solution(suite.part).encode()
        with closing(Version.of_kit_code(suite, source, host)) as solution:
            entry = {c.id: _record(solution, c) for c in suite.checks_of(task, hidden=hidden)}
        read = {notice.name for notice in solution.log.notices if isinstance(notice, DataRead)}
        entry[_DATA_READ] = wire.encode(sorted(read))
        suite.key.put(name, entry)
    return entry


def _record(solution: Version, check: Check) -> bytes:
    """A check that the solution does not pass can be held against nobody."""
    try:
        attempt = solution.run(check, is_solution=True)
    except GraderError:
        raise
    except Exception as error:
        trace = "".join(traceback.format_exception(error)[-3:])
        raise GraderError(f"check {check.id} is broken:\n{trace}") from None
    if attempt.failures:
        raise GraderError(f"the solution fails check {check.id}:\n{attempt.failures[0].message}")
    return wire.encode(attempt.recorded)

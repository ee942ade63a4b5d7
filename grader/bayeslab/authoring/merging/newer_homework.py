"""Merging the installed homework into a kit that began as a copy of an older one."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from bayeslab.authoring import homework
from bayeslab.authoring.homework import (
    BASE,
    SETTINGS,
    Files,
    in_brief,
    is_well_formed,
    replace_file,
)
from bayeslab.authoring.merging.merge import merge
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import UNFINISHED_MERGE, installed_root
from bayeslab.engine.settings import read_settings
from bayeslab.engine.storage import write_if_changed

CLASHES = "upgrade/clashes"
_POINTS = re.compile(rb"(?m)^(#+ Task .*`) \(\d+ points?\)")


def merge_homework(root: Path, say: Callable[[str], None]) -> None:
    if not (root / BASE).exists():
        raise UsageError(
            f"{root} has no {BASE}, so it did not start as a copy of the homework, "
            "and there is none to merge. Run `bayeslab upgrade` without --homework"
        )
    journal = root / UNFINISHED_MERGE
    if not journal.exists():
        read_settings(root / SETTINGS)  # refuses a newer format
    base, newer = homework.read_base(root / BASE), homework.read_homework(installed_root())
    yours = homework.read_homework(root)
    # What an interrupted run has merged already must not be merged again.
    written = json.loads(journal.read_bytes()) if journal.exists() else {}
    changes: dict[str, bytes | None] = {}  # None deletes
    for name in sorted(base.keys() | newer.keys()):
        if name not in yours or written.get(name) != _sha256(yours[name]):
            changes |= _merged(name, base.get(name), yours.get(name), newer.get(name), say)
    hashes = {name: _sha256(data) for name, data in changes.items() if data is not None}
    write_if_changed(journal, json.dumps(written | hashes).encode())
    for name, data in changes.items():
        replace_file(root, name, data)
    briefs: Files = {name: in_brief(name, data) for name, data in newer.items()}
    write_if_changed(root / BASE, homework.pack_base(briefs))
    journal.unlink()
    taken = sum(not name.startswith(CLASHES) for name in changes)
    say(f"Took the newer homework into {taken} files.")


def _merged(
    name: str,
    base: bytes | None,
    yours: bytes | None,
    newer: bytes | None,
    say: Callable[[str], None],
) -> Mapping[str, bytes | None]:
    """What to write for one file. Each version is None where the file does not exist."""
    mine, theirs = (None if data is None else in_brief(name, data) for data in (yours, newer))
    if name.endswith(".md"):  # an older `starter` wrote the points there, which is nobody's edit
        base, mine, theirs = (text and _POINTS.sub(rb"\1", text) for text in (base, mine, theirs))
    if theirs in (base, mine):
        return {}
    if mine == base:
        return {name: newer}
    if mine is None:
        say(f"{name} stays deleted, although the newer homework has changed it.")
        return {}
    if theirs is None:
        say(f"{name} stays, since you edited it, although the newer homework has dropped it.")
        return {}
    is_binary = name.endswith(".gz") or b"\0" in mine + theirs
    if is_binary or base is None:  # without a base, both have added a file of this name
        return {f"{CLASHES}/{name}": newer}
    text, has_clashes = merge(base, mine, theirs)
    if not has_clashes and is_well_formed(name, text):
        return {name: text}
    for clash in re.finditer(rb"(?ms)^<<<<<<< yours\n.*?^>>>>>>> [^\n]*", text):
        say(f"In {name}:\n{clash[0].decode(errors='replace')}")
    return {f"{CLASHES}/{name}": text}


def unsettled_clashes(root: Path) -> Iterator[str]:
    for path in sorted(filter(Path.is_file, (root / CLASHES).rglob("*"))):
        name = path.relative_to(root / CLASHES).as_posix()
        yield (
            f"{name} clashes with the newer homework, and is as you left it. Settle "
            f"{CLASHES}/{name} and move it there, or delete that to keep yours"
        )


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

"""Bringing a kit up to today's engine and, when asked, up to today's homework.

Each step can be run again, so an interrupted upgrade is finished by the same command. A file is
copied to upgrade/before/ before it is changed.
"""

import ast
import hashlib
import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from pathlib import Path

from bayeslab.authoring import homework
from bayeslab.authoring.bundle import Files
from bayeslab.authoring.derived import derived_files, write_derived
from bayeslab.authoring.homework import BASE, SETTINGS, in_brief
from bayeslab.authoring.merge import merge
from bayeslab.authoring.old_imports import lost_names, with_new_imports
from bayeslab.corpora import OWN_CORPUS
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import UNFINISHED_MERGE, Kit, installed_root
from bayeslab.engine.settings import FORMAT, read_settings, read_toml
from bayeslab.engine.storage import write_if_changed
from bayeslab.own_files import OwnFiles

BEFORE = "upgrade/before"
CLASHES = "upgrade/clashes"
FORMAT_1 = homework.HOMEWORKS / "format-1.tar.xz"  # what `init` wrote then; such a kit has no base
_POINTS = re.compile(rb"(?m)^(#+ Task .*`) \(\d+ points?\)")

Say = Callable[[str], None]


def upgrade(root: Path, say: Say, *, newer_homework: bool) -> list[str]:
    """Returns what is left for a person to do."""
    if not (root / SETTINGS).is_file():
        raise UsageError(f"{root} is not a kit: it has no {SETTINGS}")
    if read_toml(root / SETTINGS).get("format", 1) == 1:
        _from_format_1(root, say)
    if newer_homework:
        _merge_homework(root, say)
    elif (root / UNFINISHED_MERGE).exists():
        raise UsageError(f"{root} is half upgraded: run the command again with --homework")
    read_settings(root / SETTINGS)  # refuses a newer format
    write_if_changed(root / SETTINGS, homework.with_version((root / SETTINGS).read_bytes()))
    left = [*_unmigrated(root), *unsettled_clashes(root)]
    try:
        _derive_starter(Kit.open(root, "all"), say)
    except UsageError as error:
        left.append(f"The starter could not be derived: {error}")
    return left


def unsettled_clashes(root: Path) -> Iterator[str]:
    for path in sorted(filter(Path.is_file, (root / CLASHES).rglob("*"))):
        name = path.relative_to(root / CLASHES).as_posix()
        yield (
            f"{name} clashes with the newer homework, and is as you left it. Settle "
            f"{CLASHES}/{name} and move it there, or delete that to keep yours"
        )


def _from_format_1(root: Path, say: Say) -> None:
    if not (root / BASE).exists():
        shipped = homework.read_base(FORMAT_1).items()
        base = {name: _migrated(name, data) for name, data in shipped if "starter/" not in name}
        write_if_changed(root / BASE, homework.pack_base(base))
    if (corpus := root / "datasets" / OWN_CORPUS).exists():  # so that `corpus` may replace it
        OwnFiles(corpus.parent).write({OWN_CORPUS: corpus.read_bytes()}, "")
    files = homework.read_homework(root)
    for name in sorted(files, key=SETTINGS.__eq__):  # last, as its format says that all is done
        if (migrated := _migrated(name, files[name])) != files[name]:
            _replace(root, name, migrated)
            say(f"Migrated {name}")


def _migrated(name: str, data: bytes) -> bytes:
    if name == SETTINGS:
        end = b"\r\n" if b"\r\n" in data else b"\n"
        lines = b"format = %d%s" % (FORMAT, end)
        lines += b"tolerance_is_absolute = true  # as this kit's checks were written" + end
        return lines + re.sub(
            rb"(?m)^ *format *= *1\b.*\n", b"", data.removeprefix(b"\xef\xbb\xbf")
        )
    if name == "grader/checks/pytest.ini" and b"bayeslab.plugin" not in data:
        data = data.replace(b"bayeslab.options", b"bayeslab.plugin")
        return re.sub(rb"(?m)^addopts *=(?!.*bayeslab)", rb"\g<0> -p bayeslab.plugin", data)
    if re.fullmatch(r"assignment/[^/]*\.md", name):  # `{{ ` now opens a figure
        return re.sub(rb"\{(?=[{%#] )(?!\{ '\{' \}\})", b"{{ '{' }}", data)
    if name.endswith(".py") and _is_well_formed(name, data):
        return with_new_imports(data)
    return data


def _unmigrated(root: Path) -> Iterator[str]:
    for name, data in homework.read_homework(root).items():
        if not name.endswith(".py") or b"bayeslab" not in data:
            continue
        if not _is_well_formed(name, data):
            yield f"{name} is not valid Python: mend it, and import from bayeslab.checks there"
            continue
        for line, path in sorted(set(lost_names(data))):
            yield f"{name}, line {line}: there is no {path} now. Checks can use bayeslab.checks"


def _merge_homework(root: Path, say: Say) -> None:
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
    written = json.loads(journal.read_bytes()) if journal.exists() else {}
    changes: dict[str, bytes | None] = {}  # None deletes
    for name in sorted(base.keys() | newer.keys()):
        if name not in yours or written.get(name) != _hash(yours[name]):
            changes |= _merged(name, base.get(name), yours.get(name), newer.get(name), say)
    hashes = {name: _hash(data) for name, data in changes.items() if data is not None}
    write_if_changed(journal, json.dumps(written | hashes).encode())
    for name, data in changes.items():
        _replace(root, name, data)
    briefs: Files = {name: in_brief(name, data) for name, data in newer.items()}
    write_if_changed(root / BASE, homework.pack_base(briefs))
    journal.unlink()
    taken = sum(not name.startswith(CLASHES) for name in changes)
    say(f"Took the newer homework into {taken} files.")


def _merged(
    name: str, base: bytes | None, yours: bytes | None, newer: bytes | None, say: Say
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
    if name.endswith(".gz") or b"\0" in mine + theirs:
        return {f"{CLASHES}/{name}": newer}
    text, clashes = merge(base or b"", mine, theirs)
    if not clashes and base is not None and _is_well_formed(name, text):
        return {name: text}
    if base is None:  # both have added a file of this name
        return {f"{CLASHES}/{name}": newer}
    for clash in re.finditer(rb"(?ms)^<<<<<<< yours\n.*?^>>>>>>> [^\n]*", text):
        say(f"In {name}:\n{clash[0].decode(errors='replace')}")
    return {f"{CLASHES}/{name}": text}


def _is_well_formed(name: str, data: bytes) -> bool:
    try:
        if name.endswith(".py"):
            ast.parse(data)
        elif name.endswith(".toml"):
            tomllib.loads(data.decode())
    except (SyntaxError, ValueError):
        return False
    return True


def _derive_starter(kit: Kit, say: Say) -> None:
    """Format 1 kept no ledger, so nothing tells a derived starter from one edited by hand."""
    ledger, shipped = OwnFiles(kit.root / "starter").ledger(), homework.read_base(FORMAT_1)
    for file, derived in derived_files(kit).items():
        name = f"starter/{file}"
        if file in ledger or not (kit.root / name).is_file():
            continue
        if (found := (kit.root / name).read_bytes()) == shipped.get(name):
            (kit.root / name).unlink()
        elif found != derived:
            _replace(kit.root, name, None)
            say(f"{name} is derived afresh. If you edited it by hand, yours is in {BEFORE}/.")
    write_derived(kit)


def _replace(root: Path, name: str, data: bytes | None) -> None:
    path = root / name
    if path.is_file() and (old := path.read_bytes()) != data:
        copies = (root / BEFORE / (f"{name}.{n}" if n > 1 else name) for n in count(1))
        write_if_changed(next(c for c in copies if not c.exists() or c.read_bytes() == old), old)
    if data is None:
        path.unlink(missing_ok=True)
    else:
        write_if_changed(path, data)


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

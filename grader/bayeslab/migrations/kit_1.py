"""Migrating a kit of format 1, which bayeslab 1 made."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from pathlib import Path

from bayeslab.authoring import homework
from bayeslab.authoring.handout.starter import starter_files, write_starter
from bayeslab.authoring.homework import BASE, BEFORE, SETTINGS, is_well_formed, replace_file
from bayeslab.corpora import OWN_CORPUS
from bayeslab.engine.kit import Kit
from bayeslab.engine.settings import FORMAT
from bayeslab.engine.storage import write_if_changed
from bayeslab.migrations.kit_1_imports import lost_names, with_new_imports
from bayeslab.own_files import OwnFiles

FORMAT_1 = Path(__file__).with_name("kit-1.tar.xz")  # what `init` wrote then, as its base


def migrate(root: Path, say: Callable[[str], None]) -> None:
    if not (root / BASE).exists():
        shipped = homework.read_base(FORMAT_1).items()
        base = {name: _migrated(name, data) for name, data in shipped if "starter/" not in name}
        write_if_changed(root / BASE, homework.pack_base(base))
    if (corpus := root / "datasets" / OWN_CORPUS).exists():  # so that `corpus` may replace it
        OwnFiles(corpus.parent).write({OWN_CORPUS: corpus.read_bytes()}, "")
    files = homework.read_homework(root)
    # The settings go last, since their `format` says that all is done.
    for name in [*sorted(files.keys() - {SETTINGS}), SETTINGS]:
        if (migrated := _migrated(name, files[name])) != files[name]:
            replace_file(root, name, migrated)
            say(f"Migrated {name}")


def _migrated(name: str, data: bytes) -> bytes:
    if name == SETTINGS:
        end = b"\r\n" if b"\r\n" in data else b"\n"
        lines = b"format = %d%s" % (FORMAT, end)
        lines += b"tolerance_is_absolute = true  # as this kit's checks were written" + end
        return lines + re.sub(rb"(?m)^ *format *= *1\b.*\n", b"", data.removeprefix(BOM_UTF8))
    if name == "grader/checks/pytest.ini" and b"bayeslab.plugin" not in data:
        data = data.replace(b"bayeslab.options", b"bayeslab.plugin")
        return re.sub(rb"(?m)^addopts *=(?!.*bayeslab)", rb"\g<0> -p bayeslab.plugin", data)
    if re.fullmatch(r"assignment/[^/]*\.md", name):  # escape `{{ `, which opens a figure
        return re.sub(rb"\{(?=[{%#] )(?!\{ '\{' \}\})", b"{{ '{' }}", data)
    if name.endswith(".py") and is_well_formed(name, data):
        return with_new_imports(data)
    return data


def unmigrated(root: Path) -> Iterator[str]:
    for name, data in homework.read_homework(root).items():
        if not name.endswith(".py") or b"bayeslab" not in data:
            continue
        if not is_well_formed(name, data):
            yield f"{name} is not valid Python: mend it, and import from bayeslab.checks there"
            continue
        for line, path in sorted(set(lost_names(data))):
            yield f"{name}, line {line}: there is no {path} now. Checks can use bayeslab.checks"


def derive_starter(kit: Kit, say: Callable[[str], None]) -> None:
    """Format 1 kept no ledger, so nothing tells a derived starter from one edited by hand."""
    ledger, shipped = OwnFiles(kit.root / "starter").ledger(), homework.read_base(FORMAT_1)
    for file, derived in starter_files(kit).items():
        name = f"starter/{file}"
        if file in ledger or not (kit.root / name).is_file():
            continue
        if (found := (kit.root / name).read_bytes()) == shipped.get(name):
            (kit.root / name).unlink()
        elif found != derived:
            replace_file(kit.root, name, None)
            say(f"{name} is derived afresh. If you edited it by hand, yours is in {BEFORE}/.")
    write_starter(kit)

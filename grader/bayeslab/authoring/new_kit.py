"""A new kit for an instructor to edit, with a hidden seed of its own."""

import re
import secrets
from pathlib import Path

from bayeslab.authoring import homework
from bayeslab.authoring.handout.starter import write_starter
from bayeslab.authoring.homework import Files, matching
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit, installed_root
from bayeslab.engine.storage import write_if_changed
from bayeslab.own_files import LEDGER, OwnFiles

# What every homework's checks need, or may import.
_SHARED = ["conftest.py", "pytest.ini", "hidden/awkward.py"]
_SHARED += ["probes/__init__.py", "probes/common.py", "probes/numeric.py"]


def write_copy(folder: Path) -> None:
    """Of the homework that came with this package."""
    files = homework.read_homework(installed_root())
    base = {name: homework.in_brief(name, data) for name, data in files.items()}
    _write(folder, files | {homework.BASE: homework.pack_base(base)})
    derived = (installed_root() / "starter").iterdir()
    starter = {path.name: path.read_bytes() for path in derived if path.is_file()}
    starter.pop(LEDGER, None)
    OwnFiles(folder / "starter").write(starter, "use an empty folder")


def write_blank(folder: Path) -> None:
    files = homework.read_homework(homework.HOMEWORKS / "blank")
    _write(folder, files | matching(installed_root(), [f"grader/checks/{n}" for n in _SHARED]))
    write_starter(Kit.open(folder))


def _write(folder: Path, files: Files) -> None:
    harmless = {".git", ".DS_Store"}
    if folder.is_file() or (folder.exists() and {p.name for p in folder.iterdir()} - harmless):
        raise UsageError(f"{folder} is not an empty folder")
    seed = b"seed = %d" % (10**14 + secrets.randbelow(9 * 10**14))
    settings = re.sub(rb"(?m)^seed *= *[-+\w]+", seed, files[homework.SETTINGS])
    for name, data in (files | {homework.SETTINGS: homework.with_version(settings)}).items():
        write_if_changed(folder / name, data)

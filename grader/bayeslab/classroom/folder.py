"""The folder of a graded class: where things lie in it, and the notes that runs leave there."""

from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from bayeslab.classroom.download import RECORDS
from bayeslab.classroom.roster import Student
from bayeslab.classroom.store import Record, Store
from bayeslab.engine.kit import Kit, installed_root
from bayeslab.engine.storage import write_if_changed
from bayeslab.own_files import OwnFiles

T = TypeVar("T")

# The notes, which lie beside the stored results.
LAST_RUN = "last-run"
OVERRIDE_BASES = "override-bases"
GRADEBOOK_ENTRIES = "gradebook-entries"
REGRADES = "regrades"
SIMILARITY = "similarity"
WRITTEN = "written"


class Homework(Struct):
    """What a folder's grades are for."""

    parts: list[str]
    tasks: list[str]
    title: str = ""
    kit: str = ""  # its folder; empty for the kit that came with the package
    fingerprint: str = ""
    seed: int | None = None

    @classmethod
    def of(cls, kit: Kit) -> "Homework":
        root = "" if kit.root == installed_root() else str(kit.root)
        tasks = [*kit.tasks, *kit.off_tasks]
        title, seed = kit.settings.title, kit.settings.seed
        return cls(list(kit.parts), tasks, title, root, kit.fingerprint, seed)


class LastRun(Struct, kw_only=True):
    """All that `grade-class` was given, so that the desk can write the same reports without it."""

    homework: Homework
    students: list[Student]
    finished: bool = False
    faults: dict[str, Record] = {}  # by key. The store never has them, so a rerun tries again
    lists: dict[str, list[str]] = {}  # what the instructor must know about the download
    gradebook: str = ""  # the name of the export's copy among the notes; empty if none was given
    column: str | None = None
    download_title: str = ""
    overwrite: bool = False


class GradedFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.added = path / "added"
        self.decisions = path / "decisions"
        self.notes = path / RECORDS
        self.store = Store(self.notes)
        self.own_files = OwnFiles(path)

    def recall(self, name: str, shape: type[T]) -> T | None:
        """A note that an earlier run left. Without it, a run only knows less."""
        with suppress(FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
            return msgspec.json.decode((self.notes / name).read_bytes(), type=shape)
        return None

    def remember(self, name: str, note: object) -> None:
        write_if_changed(self.notes / name, msgspec.json.encode(note))

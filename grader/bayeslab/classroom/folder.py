"""The folder of a graded class: its raw results, and the notes that runs leave there."""

import dataclasses
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bayeslab.classroom import STAFF_ONLY
from bayeslab.classroom.enrolment.students import Student
from bayeslab.engine.kit import Kit, installed_root
from bayeslab.engine.result import Result
from bayeslab.engine.storage import write_if_changed
from bayeslab.own_files import OwnFiles
from bayeslab.reports.final_grade import Move

# The notes' names. They lie beside the raw results, which alone end in .json.
LAST_RUN = "last-run"
OVERRIDE_BASES = "override-bases"
GRADEBOOK_ENTRIES = "gradebook-entries"
REGRADES = "regrades"
SIMILARITY = "similarity"


class StoredResult(Struct):
    """A student's Result as the last run gave it, for the desk. It holds no decision."""

    ids: list[str]  # the student's, by which they are known again under another name
    result: Result


class Homework(Struct):
    """What a folder's grades are for."""

    parts: list[str]
    tasks: list[str]
    title: str = ""
    kit: str = ""  # its folder; empty for the kit that came with the package
    checksum: str = ""
    seed: int | None = None

    @classmethod
    def of(cls, kit: Kit) -> Homework:
        return cls(
            parts=list(kit.parts),
            tasks=[*kit.tasks, *kit.off_tasks],
            title=kit.settings.title,
            kit="" if kit.root == installed_root() else str(kit.root),
            checksum=kit.checksum,
            seed=kit.settings.seed,
        )


class LastRun(Struct, kw_only=True):
    """All that `grade-class` was given, so that the desk can write the same reports without it."""

    homework: Homework
    students: list[Student]
    finished: bool = False
    faults: dict[
        str, StoredResult
    ] = {}  # by key. They are not saved as results, so a rerun tries again
    lists: dict[str, list[str]] = {}  # what the instructor must know about the download
    gradebook: str = ""  # the name of the export's copy among the notes; empty if none was given
    column: str | None = None
    download_title: str = ""
    overwrite: bool = False


class GradeHistory(Struct):
    """A student's grade as the reports last gave it, and how regrades have moved it until then."""

    grade: str
    earned: str = ""  # changes when the grader's own verdict does, and not with a decision
    moves: list[Move] = []


class GradedFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.added = path / "added"
        self.decisions = path / "decisions"
        self.staff_only = path / STAFF_ONLY
        self.own_files = OwnFiles(path)

    def recall[T](self, name: str, shape: type[T]) -> T | None:
        """A note that an earlier run left. Without it, a run only knows less."""
        return read_json(self.staff_only / name, shape)

    def remember(self, name: str, note: object) -> None:
        write_if_changed(self.staff_only / name, msgspec.json.encode(note))

    def save_run(self, run: LastRun) -> None:
        """Without the students' files, which stay in the download."""
        students = [
            replace(s, hand_in=dataclasses.replace(s.hand_in, entries=[])) for s in run.students
        ]
        self.remember(LAST_RUN, replace(run, students=students))

    def part_results(self, key: str) -> dict[str, Result]:
        """What `Workers.regrade` asked to have remembered of a student's submission."""
        return self.recall(f"parts/{key}", dict[str, Result]) or {}

    def save_part_results(self, key: str, results: dict[str, Result]) -> None:
        self.remember(f"parts/{key}", results)

    def graded_keys(self) -> list[str]:
        """The key of each student who has a raw result here."""
        return sorted(path.stem for path in self.staff_only.glob("*.json"))

    def load(self, key: str) -> StoredResult | None:
        return self.recall(f"{key}.json", StoredResult)

    def save(self, key: str, record: StoredResult) -> None:
        self.remember(f"{key}.json", record)


def read_json[T](path: Path, shape: type[T]) -> T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except FileNotFoundError, NotADirectoryError, msgspec.DecodeError:
        return None

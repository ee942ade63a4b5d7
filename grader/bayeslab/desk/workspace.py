"""The graded class as the desk has it open, kept in step with the files on the disk."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from bayeslab.classroom import marker_files, older_folders, publishing
from bayeslab.classroom.behaviour import Behaviour
from bayeslab.classroom.folder import LAST_RUN, GradedFolder, LastRun
from bayeslab.classroom.graded_class import GradedClass
from bayeslab.classroom.overrides import override_files
from bayeslab.classroom.similarity.evidence import noted_pairs, without_partners
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.reports.overview import Overview
from bayeslab.reports.pairs import Pair

Stamps = list[tuple[Path, int, int]]  # each file's time and size


def handle(key: str) -> str:
    """Stands for a student where names are hidden, and puts them in a marker's share."""
    return hashlib.sha256(key.encode()).hexdigest()[:10]


class Workspace:
    """Call `refresh` first, and hold `lock` while reading or deciding."""

    graded: GradedClass

    def __init__(self, path: Path, kit_root: Path | None) -> None:
        self.folder = GradedFolder(path)
        self.kit_root = kit_root
        self.lock = threading.Lock()
        self.handles: dict[str, str] = {}  # by key
        self.keys: dict[str, str] = {}  # by key or handle
        self.open_answers: dict[str, tuple[str, str]] = {}  # by marker, a question and a key
        self.written: Overview | None = None  # what the button last wrote, while that still holds
        self._pairs: list[Pair] = []
        self._writing = threading.Lock()
        self._read: dict[str, Stamps] = {}

    def refresh(self) -> None:
        """Read again what a regrade, an editor or another marker's desk has changed."""
        folder = self.folder
        if not self._read or self._read["class"] != self._class_stamps():
            self._read, self.graded = {}, self._open()
            self.handles = {key: handle(key) for key in self.graded.students}
            self.keys = {
                name: key for key, hidden in self.handles.items() for name in (key, hidden)
            }
            self._pairs = noted_pairs(self.graded)
        now = {
            "class": self._class_stamps(),
            "overrides": _stamps(override_files(folder.path)),
            "markers": _stamps(marker_files.paths(folder.decisions)),
        }
        if now != self._read:
            overrides = now["overrides"] != self._read.get("overrides")
            self.graded.read_decisions(overrides=overrides)
            if overrides:
                self.graded.note_bases()
            self._read, self.written = now, None

    def _class_stamps(self) -> Stamps:
        settings = self.graded.kit.root / "assignment" / "assignment.toml"
        return _stamps([self.folder.notes / LAST_RUN, settings])

    def _open(self) -> GradedClass:
        run = self.folder.recall(LAST_RUN, LastRun) or older_folders.last_run(self.folder)
        if not run:
            raise UsageError(f"{self.folder.path} is not a folder that grade-class wrote")
        root = self.kit_root or (Path(run.homework.kit) if run.homework.kit else None)
        try:
            kit = Kit.open(root, ",".join(run.homework.parts))
        except UsageError as error:
            raise UsageError(f"{error}. Name this class's kit with --kit") from None
        return GradedClass(self.folder, kit, run)

    def pairs(self) -> list[Pair]:
        return without_partners(self._pairs, self.graded)

    def is_seen(self, pair: Pair) -> bool:
        decisions = self.graded.decisions.get(pair.one.key, [])
        return any(d.kind == "seen" and d.text == pair.concern for d in decisions)

    def groups(self, keys: Sequence[str]) -> dict[Behaviour, list[str]]:
        """The largest first."""
        members: dict[Behaviour, list[str]] = defaultdict(list)
        for key in keys:
            if self.graded.author(key) == key:  # a partner follows whatever this student is given
                for behaviour in self.graded.summary(key).behaviours:
                    members[behaviour].append(key)
        return dict(sorted(members.items(), key=lambda item: (-len(item[1]), item[0].task)))

    def write_reports(self) -> None:
        """From the files and not from memory, as grade-class does. Marking goes on meanwhile."""
        with self._writing:
            as_read, graded = self._read, self._open()
            if not graded.run.finished or graded.run.homework.fingerprint != graded.kit.fingerprint:
                raise UsageError(
                    "Run grade-class on this folder first: its last run did not finish, or the kit "
                    "or bayeslab has changed since. Every decision is kept"
                )
            graded.read_decisions()
            graded.note_bases()
            publishing.require_unedited(graded)
            overview = publishing.publish(graded)
            with self.lock:
                self.written = overview if as_read == self._read else None


def _stamps(paths: list[Path]) -> Stamps:
    found = ((path, path.stat()) for path in paths if path.exists())
    return [(path, status.st_mtime_ns, status.st_size) for path, status in found]

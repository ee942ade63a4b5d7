"""The graded class as the desk has it open, kept in step with the files on the disk."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from bayeslab.classroom.decisions import marker_files
from bayeslab.classroom.decisions.decision import lasting_hash
from bayeslab.classroom.decisions.overrides import override_files
from bayeslab.classroom.folder import LAST_RUN, GradedFolder, LastRun
from bayeslab.classroom.grades.behaviour import Behaviour
from bayeslab.classroom.grades.graded_class import GradedClass
from bayeslab.classroom.publishing.publish import publish, require_unedited
from bayeslab.classroom.similarity.evidence import noted_pairs, without_partners
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.reports.overview import Overview
from bayeslab.reports.pairs import Pair

Stamps = list[tuple[Path, int, int]]  # each file's time and size


class Workspace:
    def __init__(self, path: Path, kit_root: Path | None) -> None:
        self.folder = GradedFolder(path)
        self.kit_root = kit_root
        self.open_answers: dict[str, tuple[str, str]] = {}  # by marker, a question and a key
        self.written: Overview | None = None  # what the button last wrote, while that still holds
        self._open()

    def _open(self) -> None:
        run = self.folder.recall(LAST_RUN, LastRun)
        if not run:
            raise UsageError(f"{self.folder.path} is not a folder that grade-class wrote")
        root = self.kit_root or (Path(run.homework.kit) if run.homework.kit else None)
        try:
            kit = Kit.open(root, ",".join(run.homework.parts))
        except UsageError as error:
            raise UsageError(f"{error}. Name this class's kit with --kit") from None
        stamps = self._class_stamps(kit), self._marker_stamps()  # before the files are read
        self.graded = GradedClass(self.folder, kit, run)
        self.graded.note_each_basis()
        self._pairs = noted_pairs(self.graded)
        # An alias stands for a student where names are hidden, and puts them in a marker's share.
        self.aliases = {key: lasting_hash(key, 10) for key in self.graded.students}
        self.keys = {name: key for key, alias in self.aliases.items() for name in (key, alias)}
        self._class_as_read, self._markers_as_read = stamps
        self.written = None

    def refresh(self) -> None:
        """Read again what a regrade, an editor or a marker has changed."""
        markers = self._marker_stamps()
        if self._class_stamps(self.graded.kit) != self._class_as_read:
            self._open()
        elif markers != self._markers_as_read:
            self.graded.read_marker_files()
            self._markers_as_read, self.written = markers, None

    def _class_stamps(self, kit: Kit) -> Stamps:
        settings = kit.root / "assignment" / "assignment.toml"
        return _stamps(
            [self.folder.staff_only / LAST_RUN, settings, *override_files(self.folder.path)]
        )

    def _marker_stamps(self) -> Stamps:
        return _stamps(marker_files.paths(self.folder.decisions))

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
        self._open()  # from the files and not from memory, as grade-class does
        run = self.graded.run
        if not run.finished or run.homework.checksum != self.graded.kit.checksum:
            raise UsageError(
                "Run grade-class on this folder first: its last run did not finish, or the kit "
                "or bayeslab has changed since. Every decision is kept"
            )
        require_unedited(self.graded)
        self.written = publish(self.graded)


def _stamps(paths: list[Path]) -> Stamps:
    found = ((path, path.stat()) for path in paths if path.exists())
    return [(path, status.st_mtime_ns, status.st_size) for path, status in found]

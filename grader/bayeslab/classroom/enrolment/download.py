"""An LMS download or a plain folder, sorted into each student's work."""

import io
import os
import re
import unicodedata
import zipfile
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from bayeslab.classroom import STAFF_ONLY
from bayeslab.classroom.lms import FOLDER, SYSTEMS
from bayeslab.classroom.lms.base import Contents, Lms, StudentFiles
from bayeslab.classroom.lms.hand_in import Download, HandIn, PathFacts, key_for
from bayeslab.engine.errors import UsageError
from bayeslab.engine.reading.entries import (
    Entry,
    folder_entries,
    is_clutter,
    member_name,
    zip_entries,
)
from bayeslab.engine.reading.files import require_readable
from bayeslab.engine.storage import numbered
from bayeslab.engine.text import printable

_RUNNABLE = re.compile(r"\.(py|ipynb|zip|tar|tgz)(\.\w+)?$", re.I)


def read_download(path: Path, out: Path, known_ids: Collection[str] = ()) -> Download:
    """`known_ids`, from a gradebook, settle file names that can be read in two ways."""
    entries = _unwrapped(_entries(path, out), on_disk=path.is_dir())
    if path.is_dir() and len(entries) == 1 and _is_zip(path, entries[0]):
        inside = _unwrapped(_entries(path / entries[0].path, out), on_disk=False)
        if _system(inside) is not FOLDER:  # the download itself, and not a lone student's zip
            entries = inside
    download = _sorted_out(_system(entries), entries, known_ids)
    if not download.works:
        raise UsageError(f"{path} holds no student's work")
    return download


def read_added(folder: Path) -> Download:
    """Work that came another way: an entry per student, named by a name or an id."""
    entries = folder_entries(folder, empty_folders=True) if folder.is_dir() else ()
    return _sorted_out(FOLDER, list(entries), ())


def _sorted_out(lms: Lms, entries: list[Entry], known_ids: Collection[str]) -> Download:
    owners: dict[tuple[str, str], StudentFiles] = defaultdict(list)
    others = []
    for entry in entries:
        if label := lms.label(entry.path, known_ids):
            owners[lms.owner(label)].append((label, entry))
        elif not entry.path.endswith("/"):
            others.append(entry)
    works = [_work(lms, files) for files in owners.values()]
    download = Download(works, [printable(entry.path) for entry in others])
    lms.complete(download, Contents(list(owners.values()), others, known_ids))
    _make_unique(download.works)
    download.works.sort(key=lambda work: (work.student.casefold(), work.key))
    return download


def _is_zip(folder: Path, entry: Entry) -> bool:
    return entry.regular and zipfile.is_zipfile(folder / entry.path)


def _entries(path: Path, out: Path) -> list[Entry]:
    """The files and empty folders. A student whose folder holds only clutter must be seen too, so
    each folder near the top is added, as an entry that is not `regular`.
    """
    require_readable(path)
    if path.is_dir():
        if path.resolve() == out.resolve():
            raise UsageError("--out must not be the download's own folder")
        entries = list(folder_entries(path, empty_folders=True))
        inside = (p for pattern in ("*/", "*/*/") for p in path.glob(pattern))
        real = (p for p in inside if not p.is_symlink() and not p.parent.is_symlink())
        folders = {f"{p.relative_to(path).as_posix()}/" for p in real if p.is_dir()}
    else:
        try:
            archive = zipfile.ZipFile(path)
        except zipfile.BadZipFile:
            raise UsageError(f"{path} is neither a folder nor a whole zip file") from None
        entries = list(zip_entries(archive, empty_folders=True))
        folders = set()
        for member in archive.infolist():
            if start := re.match(r"([^/]+/)([^/]+/)?", member_name(member)):
                folders |= {start[0], start[1]}  # of a/b/c/d, these are a/b/ and a/
    added = sorted(name for name in folders - {e.path for e in entries} if not is_clutter(name))
    entries += [Entry(name, 0, io.BytesIO, regular=False) for name in added]
    if path.is_dir():
        entries = _without_results(entries, path, out)
    return [entry._replace(path=unicodedata.normalize("NFC", entry.path)) for entry in entries]


def _without_results(entries: list[Entry], folder: Path, out: Path) -> list[Entry]:
    """Leave out this run's output and earlier ones, with the folders on the way to them."""
    marked = (folder / entry.path for entry in entries if entry.path.endswith("/overrides.csv"))
    outputs = [out, *(path.parent for path in marked if path.with_name(STAFF_ONLY).is_dir())]
    ours = tuple(f"{Path(os.path.relpath(path, folder)).as_posix()}/" for path in outputs)
    return [
        entry
        for entry in entries
        if not entry.path.startswith(ours)
        and not (entry.path.endswith("/") and any(o.startswith(entry.path) for o in ours))
    ]


def _unwrapped(entries: list[Entry], on_disk: bool) -> list[Entry]:
    """Look inside a folder that merely wraps the class, unless it is a lone student's."""
    while len({entry.path.partition("/")[0] for entry in entries}) == 1:
        inner = [e._replace(path=e.path.partition("/")[2]) for e in entries]
        inner = [entry for entry in inner if entry.path]
        has_code = any("/" not in e.path and _RUNNABLE.search(e.path) for e in inner)
        is_student = on_disk and has_code and _system(inner) is FOLDER
        if not inner or is_student or _system(entries) is not FOLDER:
            break
        entries, on_disk = inner, True  # only a zip is expected to have a wrapper
    return entries


def _system(entries: list[Entry]) -> Lms:
    """The first whose pattern fits at least half of what could be students' entries."""
    tops = {entry.path.partition("/")[0]: entry.path for entry in entries}.values()
    students = sum(bool(FOLDER.label(path, ())) for path in tops)
    for lms in SYSTEMS:
        labels = [label for path in tops if (label := lms.label(path, ()))]
        if labels and 2 * len(labels) >= students and lms.could_have_made(labels):
            return lms
    return FOLDER


def _work(lms: Lms, files: StudentFiles) -> HandIn:
    """Of several attempts, the latest that holds code is graded."""
    attempts = list(dict.fromkeys(label.attempt for label, _ in files))
    if all(re.fullmatch(r"\d{4}-\d\d-\d\d [\d:]+", attempt) for attempt in attempts):
        attempts.sort()
    code = {
        (label.attempt, label.file)
        for label, entry in files
        if len(attempts) > 1 and _holds_code(label, entry)
    }
    with_code = {attempt for attempt, _ in code}
    chosen = [attempt for attempt in attempts if attempt in with_code or not with_code][-1]
    graded = sorted((f for f in files if f[0].attempt == chosen), key=lambda f: f[0].version)
    latest = {
        label.file: entry
        for label, entry in graded
        if label.file and (entry.regular or not label.file.endswith("/"))
    }
    last = graded[-1][0]
    work = HandIn(
        name=last.name,
        ids=[last.id] if last.id else [],
        entries=[entry._replace(path=file) for file, entry in latest.items()],
        lms=lms.name,
        submitted=chosen,
        submitted_at=last.time,
        late=any(label.late for label, _ in graded),
        route=last.route,
    )
    if len(attempts) > 1:
        work.notes.append(f"Of {len(attempts)} attempts, that of {chosen} was graded.")
        if not all(label.time for label, _ in files):
            work.flags.append("The attempts' dates are unclear, so this may not be the latest.")
        if others := sorted({file for _, file in code} - latest.keys()):
            work.flags.append(f"Only an earlier attempt holds {', '.join(others)}.")
    return work


def _holds_code(label: PathFacts, entry: Entry) -> bool:
    with suppress(OSError, zipfile.BadZipFile):  # a damaged zip counts, and is then reported
        if label.file.lower().endswith(".zip") and entry.regular:
            with entry.open() as file:
                return any(map(_RUNNABLE.search, zipfile.ZipFile(file).namelist()))
    return bool(_RUNNABLE.search(label.file))


def _make_unique(works: list[HandIn]) -> None:
    for work in works:
        work.name = " ".join(printable(work.name).split())
        work.ids = [printable(known) for known in work.ids]
    namesakes = Counter(work.name for work in works)
    students: Counter[str] = Counter()
    keys: Counter[str] = Counter()
    for work in sorted(works, key=lambda work: (work.name, work.ids)):
        needs_id = namesakes[work.name] > 1 and work.ids
        work.student = numbered(f"{work.name} ({work.ids[0]})" if needs_id else work.name, students)
        work.key = numbered(key_for(work), keys)

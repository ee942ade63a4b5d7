"""An LMS download or a plain folder, sorted into each student's work."""

import io
import os
import re
import unicodedata
import zipfile
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from bayeslab.classroom import names
from bayeslab.classroom.lms.work import HandIn as HandIn
from bayeslab.classroom.lms.work import Work as Work
from bayeslab.classroom.names import Label
from bayeslab.engine.errors import UsageError
from bayeslab.engine.reading.files import (
    Entry,
    folder_entries,
    is_clutter,
    member_name,
    require_readable,
    zip_entries,
)
from bayeslab.engine.storage import file_name, numbered
from bayeslab.engine.text import decode, printable

RECORDS, OVERRIDES = "instructor-only", "overrides.csv"  # in each folder of results
_RUNNABLE = re.compile(r"\.(py|ipynb|zip)(\.\w+)?$", re.I)
_GRADESCOPE_LIST = "submission_metadata.yml"
_MAX_LIST_BYTES = 500 * 2**20


@dataclass
class Download:
    lms: str
    works: list[Work]
    unassigned: list[str]  # files that belong to no student
    title: str = ""  # the assignment's, if the download tells it


def read_download(path: Path, out: Path, known_ids: Collection[str] = ()) -> Download:
    """`known_ids`, from a gradebook, settle file names that can be read in two ways."""
    entries = _unwrapped(_entries(path, out), path.is_dir())
    if path.is_dir() and len(entries) == 1 and _is_zip(path, entries[0]):
        inside = _unwrapped(_entries(path / entries[0].path, out), False)
        # The download itself, unless it is a lone student's zip.
        entries = entries if _reader(inside) is names.folder else inside
    reader = _reader(entries)
    groups: dict[tuple[str, str], list[tuple[Label, Entry]]] = defaultdict(list)
    download = Download(reader.__name__, [], [])
    for entry in entries:
        if label := reader(entry.path, known_ids):
            # A name can change between attempts, but Canvas's pattern also fits other files.
            name = label.name if reader is names.canvas or not label.id else ""
            groups[label.id, name].append((label, entry))
        elif not entry.path.endswith("/"):
            download.unassigned.append(entry.path)
    download.works = [_work(files) for files in groups.values()]
    if reader is names.blackboard:
        _name_from_receipts(download, list(groups.values()))
    if reader is names.gradescope:
        _name_from_list(download, entries)
    if reader is names.brightspace:
        _separate_usernames(download, known_ids)
    if not download.works:
        raise UsageError(f"{path} holds no student's work")
    download.unassigned = [printable(name) for name in download.unassigned]
    for work in download.works:
        work.lms = download.lms
    _make_unique(download.works)
    download.works.sort(key=lambda work: (work.student.casefold(), work.key))
    return download


def read_added(folder: Path) -> Download:
    """Work that came another way: an entry per student, named by a name or an id."""
    groups: dict[str, list[tuple[Label, Entry]]] = defaultdict(list)
    unassigned = []
    for entry in folder_entries(folder) if folder.is_dir() else ():
        if label := names.folder(entry.path, ()):
            groups[label.name].append((label, entry))
        else:
            unassigned.append(printable(entry.path))
    works = [_work(files) for files in groups.values()]
    _make_unique(works)
    return Download("folder", works, unassigned)


def _is_zip(folder: Path, entry: Entry) -> bool:
    return entry.regular and zipfile.is_zipfile(folder / entry.path)


def _entries(path: Path, out: Path) -> list[Entry]:
    """The files, and each folder near the top, so that a student with an empty one is seen."""
    require_readable(path)
    if path.is_dir():
        if path.resolve() == out.resolve():
            raise UsageError("--out must not be the download's own folder")
        entries = list(folder_entries(path))
        inside = (p for pattern in ("*/", "*/*/") for p in path.glob(pattern))
        real = (p for p in inside if not p.is_symlink() and not p.parent.is_symlink())
        folders = {f"{p.relative_to(path).as_posix()}/" for p in real if p.is_dir()}
    else:
        try:
            archive = zipfile.ZipFile(path)
        except zipfile.BadZipFile:
            raise UsageError(f"{path} is neither a folder nor a whole zip file") from None
        entries = list(zip_entries(archive))
        starts = (
            re.match(r"([^/]+/)([^/]+/)?", name) for name in map(member_name, archive.infolist())
        )
        folders = {start[i] for start in starts if start for i in (0, 1)}
    entries += [Entry(name, 0, io.BytesIO) for name in sorted(folders) if not is_clutter(name)]
    entries = _without_results(entries, path, out) if path.is_dir() else entries
    return [entry._replace(path=unicodedata.normalize("NFC", entry.path)) for entry in entries]


def _without_results(entries: list[Entry], folder: Path, out: Path) -> list[Entry]:
    """Leave out this run's output and earlier ones, with the folders on the way to them."""
    marked = (folder / entry.path for entry in entries if entry.path.endswith(f"/{OVERRIDES}"))
    outputs = [out, *(path.parent for path in marked if path.with_name(RECORDS).is_dir())]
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
        is_student = on_disk and has_code and _reader(inner) is names.folder
        if not inner or is_student or _reader(entries) is not names.folder:
            break
        entries, on_disk = inner, True  # only a zip is expected to have a wrapper
    return entries


def _reader(entries: list[Entry]) -> names.Reader:
    tops = {entry.path.partition("/")[0]: entry.path for entry in entries}.values()
    students = sum(bool(names.folder(path, ())) for path in tops)
    for reader in names.LMS_READERS:
        labels = [label for path in tops if (label := reader(path, ()))]
        if reader is names.canvas and _are_dates(labels):
            continue
        if labels and 2 * len(labels) >= students:
            return reader
    return names.folder


def _are_dates(labels: list[Label]) -> bool:
    """hw_2026_09_ana.py fits Canvas, but there no upload has two files, and no id two names."""
    uploads, people = {label.version for label in labels}, {label.name for label in labels}
    one_id = len({label.id for label in labels}) == 1
    return one_id and (len(people) > 1 or (len(uploads) == 1 and len(labels) > 2))


def _work(files: list[tuple[Label, Entry]]) -> Work:
    """Of several attempts, the latest that holds code is graded."""
    attempts = list(dict.fromkeys(label.attempt for label, _ in files))
    if not any(attempt.startswith("?") for attempt in attempts):
        attempts.sort()
    code = {
        (label.attempt, label.file)
        for label, entry in files
        if attempts[1:] and _holds_code(label, entry)
    }
    chosen = max(attempts, key=lambda a: (any(a == had for had, _ in code), attempts.index(a)))
    files = sorted((f for f in files if f[0].attempt == chosen), key=lambda f: f[0].version)
    latest = {label.file: entry for label, entry in files if label.file[-1:] not in ("", "/")}
    label = files[-1][0]
    work = Work(
        name=label.name,
        ids=[label.id] if label.id else [],
        entries=[entry._replace(path=file) for file, entry in latest.items()],
        submitted=chosen.strip("?"),
        late=any(label.late for label, _ in files),
        route=label.route,
    )
    if len(attempts) > 1:
        work.notes.append(f"Of {len(attempts)} attempts, that of {work.submitted} was graded.")
        if any("?" in attempt for attempt in attempts):
            work.flags.append("The attempts' dates are unclear, so this may not be the latest.")
        if others := sorted({file for _, file in code} - latest.keys()):
            work.flags.append(f"Only an earlier attempt holds {', '.join(others)}.")
    return work


def _holds_code(label: Label, entry: Entry) -> bool:
    with suppress(OSError, zipfile.BadZipFile):  # a damaged zip counts, and is then reported
        if label.file.lower().endswith(".zip") and entry.regular:
            with entry.open() as file:
                return any(map(_RUNNABLE.search, zipfile.ZipFile(file).namelist()))
    return bool(_RUNNABLE.search(label.file))


def _text(entry: Entry, limit: int) -> str:
    if not entry.regular:
        return ""
    with entry.open() as file:
        return decode(file.read(limit))


def _name_from_receipts(download: Download, groups: list[list[tuple[Label, Entry]]]) -> None:
    """Titles and usernames can both hold an underscore. A receipt says where they part."""
    titles = []
    for work, files in zip(download.works, groups, strict=True):
        receipts = (_text(entry, 2**16) for label, entry in files if not label.file)
        named = re.match(r"[^:\n]*: *(.*) \((.+)\)", next(receipts, ""))
        if named and work.name.endswith(f"_{named[2]}"):
            titles.append(work.name.removesuffix(f"_{named[2]}"))
            work.name, work.ids = named[1], [named[2]]
    shared = os.path.commonprefix([files[0][0].name for files in groups])  # noqa: RUF071
    download.title = titles[0] if titles else shared.rpartition("_")[0]
    for work in download.works:
        if not work.ids:
            work.name = work.name.removeprefix(f"{download.title}_")
            work.ids = [work.name]


def _name_from_list(download: Download, entries: list[Entry]) -> None:
    """Each member of a group gets the group's work."""
    import yaml

    text = "".join(_text(e, _MAX_LIST_BYTES) for e in entries if e.path == _GRADESCOPE_LIST)

    def members(work: Work) -> Iterator[Work]:
        record = listing.get(work.name) or {}
        for person in record.get(":submitters") or [{}]:
            ids = [known for key in (":sid", ":email") if (known := person.get(key))]
            name, submitted = person.get(":name") or work.name, record.get(":created_at", "")[:19]
            yield replace(work, name=name, ids=ids, submitted=submitted)

    try:
        # The base loader builds nothing but text, and so keeps an id's leading zeros.
        listing = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)) or {}
        download.works = [member for work in download.works for member in members(work)]
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        raise UsageError(f"{_GRADESCOPE_LIST} cannot be read: {error}") from None
    download.unassigned = [name for name in download.unassigned if name != _GRADESCOPE_LIST]


def _separate_usernames(download: Download, known_ids: Collection[str]) -> None:
    known = {name.casefold() for name in known_ids}
    on_this_site = len(download.works) > 1 and all(" - " in work.name for work in download.works)
    for work in download.works:
        if not (match := re.fullmatch(r"(\S+)( - | )(.+)", work.name)):
            continue
        first, separator, rest = match.groups()
        like_a_name, listed = first.isalpha() and first.istitle(), first.casefold() in known
        if separator == " - ":
            is_username = on_this_site or listed or not like_a_name
        else:
            is_username = listed and not like_a_name and " " in rest
        if is_username:
            work.name = rest
            work.ids.append(first)
    download.unassigned = [name for name in download.unassigned if name != "index.html"]


def _make_unique(works: list[Work]) -> None:
    for work in works:
        work.name = " ".join(printable(work.name).split())
        work.ids = [printable(known) for known in work.ids]
    namesakes = Counter(work.name for work in works)
    students: Counter[str] = Counter()
    keys: Counter[str] = Counter()
    for work in sorted(works, key=lambda work: (work.name, work.ids)):
        shared = namesakes[work.name] > 1 and work.ids
        work.student = numbered(f"{work.name} ({work.ids[0]})" if shared else work.name, students)
        work.key = numbered(file_name(" ".join([work.name[:40], *work.ids[:1]])), keys)

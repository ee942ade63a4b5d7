"""How each LMS names the files of its download."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from dateutil import parser as dates

_NOT_A_STUDENT = re.compile(r"\.(csv|tsv|xlsx?|ya?ml|toml|md|txt|log|ini|db|json)$|^index\.", re.I)


class Label(NamedTuple):
    """What a file's path says about it."""

    name: str
    id: str
    file: str  # its path within the submission; empty for the student's folder itself
    attempt: str = ""  # a time that sorts; "?" starts one that is unreadable, and ends a doubtful
    late: bool = False
    version: int = 0  # of two files with one name, the higher is the later
    route: str = ""  # what a feedback file's path must start with to reach this student


def canvas(path: str, known_ids: Collection[str]) -> Label | None:
    if match := re.fullmatch(r"(LATE_)?anon_(\w+?)_(\d+)_(.+)", path):
        late, user, version, file = match.groups()
        return Label("anon", user, file, "", bool(late), int(version), path[: match.start(4)])
    # A name can end in numbers and a file's can start with them, so there may be several readings.
    start = re.match(r"(?i)[^/ .]*?(?=(_LATE)?_\d+_(\d+_|(text|link)\.html$))", path)
    rest = re.compile(r"(?i)(_LATE)?_(\d+)_(?:(\d+)_(.+)|((?:text|link)\.html))")
    readings, at = [], start.end() if start else len(path)
    while match := rest.fullmatch(path, at):
        late, user, version, file, page = match.groups()
        route = path[: match.start(4)] if file else ""
        readings.append(
            Label(path[:at], user, file or page, "", bool(late), int(version or 0), route)
        )
        at = len(path) if late else match.end(2)
    return max(readings, key=lambda r: (r.id in known_ids, len(r.id) > 2), default=None)


def moodle(path: str, known_ids: Collection[str]) -> Label | None:
    match = re.fullmatch(r"([^/]*?)_(\d+)_assignsubmission_[a-z]+(?:_?/|_)(.*)", path)
    return match and Label(match[1], match[2], match[3], route=path[: match.start(3)])


def blackboard(path: str, known_ids: Collection[str]) -> Label | None:
    """The name still has the assignment's title in it, and a receipt has no file name."""
    pattern = r"([^/]+?)_attempt_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)(?:\.txt|_(.+))"
    match = re.fullmatch(pattern, path)
    return match and Label(match[1], "", match[4] or "", f"{match[2]} {match[3].replace('-', ':')}")


def brightspace(path: str, known_ids: Collection[str]) -> Label | None:
    piece = r"(?:(?! - )[^/])*"
    date = rf"(?={piece}\d{{4}})(?={piece} ){piece}"
    match = re.fullmatch(rf"(\d+)-\d+ - ([^/]+?) - ({date})(?:/| - )(.*)", path)
    if not match:
        return None
    # The time has no colon and no leading zero: 120 AM is 1:20.
    with_colon = re.sub(r"(?i) (\d\d?)(\d\d)(\s?[AP]\.?M\.?)?$", r" \1:\2\3", match[3])
    try:
        numbers = re.match(r"(\d\d?)[-. ]+(\d\d?)[-. ]", with_colon)
        attempt = str(dates.parse(with_colon, dayfirst=bool(numbers)))
        if numbers and max(map(int, numbers.groups())) <= 12:
            attempt += "?"  # the month may have come first
    except (ValueError, OverflowError):
        attempt = f"?{match[3]}"
    return Label(match[2], match[1], match[4], attempt, route=path[: match.start(4)])


def gradescope(path: str, known_ids: Collection[str]) -> Label | None:
    match = re.fullmatch(r"(submission_\d+)/(.*)", path)
    return match and Label(match[1], "", match[2])


def folder(path: str, known_ids: Collection[str]) -> Label | None:
    """A plain folder, with a file, a zip or a folder per student."""
    top, slash, rest = path.partition("/")
    if renamed := re.fullmatch(r"(?i)([^/]+)\.(py|ipynb)\.\w+", path):  # by a browser or Notepad
        return Label(renamed[1], "", path)
    if top in ("", "..") or (not slash and _NOT_A_STUDENT.search(top)):
        return None
    return Label(top, "", rest) if slash else Label(top.rpartition(".")[0] or top, "", top)


Reader = Callable[[str, Collection[str]], Label | None]
LMS_READERS: list[Reader] = [moodle, blackboard, brightspace, gradescope, canvas]

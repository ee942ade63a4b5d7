"""What each student handed in, as a download tells of it."""

from dataclasses import KW_ONLY, dataclass, field
from datetime import datetime
from typing import NamedTuple

from bayeslab.engine.reading.entries import Entry
from bayeslab.engine.reading.files import Submission, read_entries
from bayeslab.engine.storage import file_name
from bayeslab.engine.text import decode

PLAIN_FOLDER = "folder"


class PathFacts(NamedTuple):
    """What the path of one file in a download says about it."""

    name: str
    id: str
    file: str  # its path within the submission; empty for the student's folder itself
    attempt: str = ""  # the time, in a form that sorts if it could be read
    time: datetime | None = None  # None also if the day and the month could be swapped
    late: bool = False
    version: int = 0  # of two files with one name, the higher is the later
    route: str = ""  # what a feedback file's path must start with to reach this student


@dataclass
class HandIn:
    """Who handed in what, and when."""

    name: str
    ids: list[str]  # what a gradebook may know the student by; the first is the LMS's own
    _: KW_ONLY
    lms: str = PLAIN_FOLDER  # there, the name may be a name or any id
    row: str = ""  # a person's `identity`, if they are known from the gradebook alone
    submitted: str = ""  # the time as it is shown
    submitted_at: datetime | None = None  # without a zone, it is the time on the LMS's clock
    late: bool = False  # the LMS says so
    route: str = ""  # what a feedback file's path must start with to reach this student
    upload: str = ""  # the name of the student's file that the route belongs to
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    student: str = ""  # the name, made unique
    key: str = ""  # names their files, and stands for them in decisions
    entries: list[Entry] = field(default_factory=list)  # the files, still unread

    def read(self) -> Submission:
        return read_entries(self.student, self.entries)


@dataclass
class Download:
    works: list[HandIn]
    unassigned: list[str]  # files that belong to no student
    title: str = ""  # the assignment's, if the download tells it


def key_for(work: HandIn) -> str:
    return file_name(" ".join([work.name[:40], *work.ids[:1]]))


def text_of(entry: Entry, limit: int) -> str:
    """The start of a file that the LMS itself put into the download."""
    if not entry.regular:
        return ""
    with entry.open() as file:
        return decode(file.read(limit))

"""One student's work, as a download tells of it."""

from dataclasses import KW_ONLY, dataclass, field, fields
from datetime import datetime

from bayeslab.engine.reading.files import Entry, Submission, read_entries

PLAIN_FOLDER = "folder"


@dataclass
class HandIn:
    """Who handed in, and when. It holds no files, so msgspec can store it and read it back."""

    name: str
    ids: list[str]  # what a gradebook may know the student by; the first is the LMS's own
    _: KW_ONLY
    lms: str = PLAIN_FOLDER  # there, the name may be a name or any id
    submitted: str = ""  # the time as it is shown
    submitted_at: datetime | None = None  # without a zone, it is the time on the LMS's clock
    late: bool = False  # the LMS says so
    route: str = ""  # what a feedback file's path must start with to reach this student
    upload: str = ""  # the name of the student's file that the route belongs to
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    student: str = ""  # the name, made unique
    key: str = ""  # the same, safe as a file name


@dataclass
class Work(HandIn):
    entries: list[Entry]
    formerly: list["Work"] = field(default_factory=list)  # in earlier runs, under other keys

    def read(self) -> Submission:
        return read_entries(self.student, self.entries)

    def without_files(self) -> HandIn:
        return HandIn(**{item.name: getattr(self, item.name) for item in fields(HandIn)})

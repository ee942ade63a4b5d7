"""Blackboard Learn, Original and Ultra.

    HW 1_mveld_attempt_2026-09-14-21-05-33_hw.py    title, username, time, file
    HW 1_mveld_attempt_2026-09-14-21-05-33.txt      the attempt's receipt

Its source is closed. The gradebook follows Blackboard's help: "Uploading or Downloading Grade
Center Items for Working Offline" for Original, and "Work Offline With Grade Data" for Ultra. The
names, headings and states are those that public scripts read, such as
github.com/vangef/BBGradebookOrganiser. That Ultra spells them as Original does is unconfirmed.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from itertools import takewhile

from bayeslab.classroom.lms.base import Column, Contents, Lms
from bayeslab.classroom.lms.hand_in import Download, PathFacts, text_of
from bayeslab.engine.errors import UsageError
from bayeslab.tables import Table, simplified

_PATH = re.compile(r"([^/]+?)_attempt_(\d{4}-\d\d-\d\d)-(\d\d-\d\d-\d\d)(?:\.txt|_(.+))")
_RECEIPT = re.compile(r"[^:\n]*: *(.*) \((.+)\)")  # Name: Mira Veld (mveld)
# HW 1 [Total Pts: 10 Score] |664617
_HEADING = re.compile(r"(.+?) *\[([^\]:]*): *(\d(?:[\d.,]|\s(?=\d))*)[^\]]*\] *\| *(\d+)")
_CALCULATED = ("total", "weightedtotal", "overallgrade")
_STATE = re.compile(r"needs (grading|marking)|in progress|ready to post", re.I)


class Blackboard(Lms):
    name = "blackboard"

    def label(self, path: str, known_ids: Collection[str]) -> PathFacts | None:
        """The name still has the assignment's title in it, and a receipt has no file name."""
        if match := _PATH.fullmatch(path):
            with suppress(ValueError):
                time = datetime.strptime(f"{match[2]} {match[3]}", "%Y-%m-%d %H-%M-%S")
                return PathFacts(match[1], "", match[4] or "", str(time), time)
        return None

    def complete(self, download: Download, contents: Contents) -> None:
        """Titles and usernames can both hold an underscore. A receipt says where they part."""
        download.title = _title([work.name for work in download.works], contents.known_ids)
        for work, own in zip(download.works, contents.files, strict=True):
            receipts = (text_of(entry, 2**16) for label, entry in own if not label.file)
            receipt = _RECEIPT.match(next(receipts, ""))
            if receipt and work.name.endswith(f"_{receipt[2]}"):
                download.title = work.name.removesuffix(f"_{receipt[2]}")
                work.name, work.ids = receipt[1], [receipt[2]]
        for work in download.works:
            if not work.ids:
                work.name = work.name.removeprefix(f"{download.title}_")
                work.ids = [work.name]

    def columns(self, table: Table) -> list[Column] | None:
        columns = []
        for place, heading in enumerate(map(_HEADING.fullmatch, table.header.cells)):
            if heading and simplified(heading[1]) not in _CALCULATED:
                title, caption, points, column_id = heading.groups()
                if caption == "Total Pts":  # in English, the comma of 1,200 marks thousands
                    points = re.sub(r",(?=\d{3}\b)", "", points)
                columns.append(Column(place, title, points, column_id))
        return columns or None

    def points(self, table: Table, column: Column) -> float | None:
        points = super().points(table, column)
        if points != 100 and "Percentage]" in table.header.cells[column.place]:
            raise UsageError(
                f"{table.path}, column {column.title}: it shows percentages, so a number in it "
                "could be read in two ways. Show it as a score or as points, and export again"
            )
        return points

    def grade_in(self, cell: str) -> str:
        """After a resubmission, the earlier grade reads "Needs Grading(3.00)"."""
        if wrapped := re.fullmatch(r"\D+\(([\d.,]+)\)", cell):
            return wrapped[1]
        return "" if _STATE.fullmatch(cell) else super().grade_in(cell)

    def other_marks(self, table: Table, column: Column) -> set[int]:
        return {
            place
            for place, heading in enumerate(table.header.cells)
            if place != column.place
            and re.search(r"\| *\d+$", heading)
            and simplified(re.split(r"[\[|]", heading)[0]) not in _CALCULATED
        }

    def upload_names(self, table: Table) -> list[str]:
        """Blackboard tells tabs from commas by the name."""
        has_tabs = table.separator == "\t" or table.path.suffix.lower() == ".xls"
        return ["gradebook.csv", "gradebook.xls"] if has_tabs else ["gradebook.csv"]


def _title(names: list[str], usernames: Collection[str]) -> str:
    """Of the starts that all names share, the one that leaves the most known usernames."""
    columns = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    shared = "".join(letters[0] for letters in columns)
    titles = [shared[:end] for end, sign in enumerate(shared) if sign == "_"]
    known = {username.casefold() for username in usernames}
    fits = [sum(name[len(title) + 1 :].casefold() in known for name in names) for title in titles]
    return titles[fits.index(max(fits))] if any(fits) else shared.rpartition("_")[0]

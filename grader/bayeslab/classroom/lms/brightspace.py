"""D2L Brightspace.

    51234-88120 - Mira Veld - Sep 14, 2026 905 PM/hw.py         user id, folder id, name, time
    51234-88120 - mveld - Mira Veld- 14 September 2026 905 PM - hw.py      on some sites

Its source is closed. The gradebook follows community.d2l.com/brightspace/kb/articles/3538. The
names are those that instructors report, and vary with the site and its language. The user id is
in no gradebook, so work is matched by username if it has one, and else by name.
"""

import re
from collections.abc import Collection
from datetime import datetime

from dateutil import parser as dates

from bayeslab.classroom.lms.base import ID_HEADINGS, Column, Contents, Lms
from bayeslab.classroom.lms.hand_in import Download, HandIn, PathFacts
from bayeslab.classroom.lms.roster import Candidates, Roster, distinct
from bayeslab.tables import Table

_NO_DASH = r"(?:(?! ?- )[^/])*"  # text within one field of the name
# In any language, a field with a year in it, and with two numbers that have a space between them.
_TIME = rf"(?={_NO_DASH}\d{{4}})(?={_NO_DASH}\d{_NO_DASH} {_NO_DASH}\d){_NO_DASH}"
_PATH = re.compile(rf"(\d+)-\d+ - ([^/]+?) ?- ({_TIME})(?:/| ?- )(.*)")
_FIRST_WORD = re.compile(r"(\S+)( - | )(.+)")
_HEADING = re.compile(r"(.+?) Points Grade(?: *<.*?(?:MaxPoints: *([\d.,]+).*)?>)?", re.I)
_IMPORTED = re.compile(r" (Points Grade|Grade Symbol|Text Grade)\b|^Adjusted Final Grade", re.I)


class Brightspace(Lms):
    name = "brightspace"
    id_headings = (*ID_HEADINGS, "orgdefinedid")
    ids_are_private = True
    how_to_get_points = "Use the export as it came, or end the heading in <Numeric MaxPoints:N>"

    def label(self, path: str, known_ids: Collection[str]) -> PathFacts | None:
        if not (match := _PATH.fullmatch(path)):
            return None
        return PathFacts(
            match[2], match[1], match[4], *_time(match[3]), route=path[: match.start(4)]
        )

    def complete(self, download: Download, contents: Contents) -> None:
        """Take a username off the front of a name, where it plainly is one."""
        known, works = {name.casefold() for name in contents.known_ids}, download.works
        on_this_site = len(works) > 1 and all(" - " in work.name for work in works)
        for work in works:
            if not (match := _FIRST_WORD.fullmatch(work.name)):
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

    def find_in_own_gradebook(self, work: HandIn, roster: Roster) -> Candidates:
        people = roster.with_ids_or_name(self.shared_ids(work), work.name)
        if match := _FIRST_WORD.fullmatch(work.name):
            # The first word is a username after all if the rest is the name in that user's row.
            named = roster.named(match[3])
            people = distinct(people, [p for p in roster.with_id(match[1]) if p in named])
        return Candidates(people)

    def columns(self, table: Table) -> list[Column] | None:
        headings = enumerate(map(_HEADING.fullmatch, table.header.cells))
        return [Column(place, h[1], h[2] or "") for place, h in headings if h] or None

    def other_marks(self, table: Table, column: Column) -> set[int]:
        headings = enumerate(table.header.cells)
        return {place for place, heading in headings if _IMPORTED.search(heading)} - {column.place}


def _time(text: str) -> tuple[str, datetime | None]:
    """As a label holds it. It has no colon and no leading zero: 120 AM is 1:20."""
    with_colon = re.sub(r"(?i) (\d\d?)(\d\d)(\s?[AP]\.?M\.?)?$", r" \1:\2\3", text)
    numbers = re.match(r"(\d\d?)[-. ]+(\d\d?)[-. ]", with_colon)
    try:
        time = dates.parse(with_colon, dayfirst=bool(numbers))
    except ValueError, OverflowError:
        return text, None
    could_be_swapped = numbers and time.day <= 12 and time.day != time.month
    return str(time), None if could_be_swapped else time

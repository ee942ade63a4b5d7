"""Putting scores into a gradebook, without a guess and without touching another's entry."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from bayeslab.classroom.download import Download, Work
from bayeslab.classroom.gradebook import Column, Gradebook, Person
from bayeslab.tables import Row, number, simplified

_NO_GRADE = re.compile(r"-?|needs (grading|marking)|in progress", re.I)


@dataclass
class Filled:
    data: bytes = b""
    entered: int = 0
    problems: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def fill(
    book: Gradebook,
    column: Column,
    download: Download,
    scores: dict[str, tuple[float | None, int]],
    ours: dict[str, list[float]],
    overwrite: bool,
) -> Filled:
    """`scores` and their maxima go by key. `ours` has what earlier runs entered, and grows."""
    filled, points, mark = Filled(), book.points(column), book.decimal_mark
    matches = _match(book, download)
    claims = Counter(person.row.line for people in matches.values() for person in people)
    values: list[tuple[Row, str]] = []
    for work in download.works:
        people, (score, most) = matches[work.key], scores[work.key]
        if not people:
            filled.problems["In the download but not in the gradebook"].append(work.student)
        elif len(people) > 1 or claims[people[0].row.line] > 1:
            filled.problems["Not entered: cannot be told from a namesake"].append(work.student)
        elif score is None:
            filled.problems["Not entered: the grader broke"].append(work.student)
        elif people[0].locked:
            filled.problems["Not entered: locked in the LMS"].append(work.student)
        else:
            value = round(score * points / most if points and most else score, 2)
            cell = people[0].row.cell(column.place)
            old = number(cell, f"{book.table.path}, line {people[0].row.line}")
            earlier = ours.setdefault(f"{book.table.header.cells[column.place]} {work.key}", [])
            if old == value:
                filled.entered += 1
            elif overwrite or old in earlier or _NO_GRADE.fullmatch(cell):
                values.append((people[0].row, f"{value:.2f}".replace(".", mark)))
                earlier += [] if value in earlier else [value]
                filled.entered += 1
            else:
                kept = f"{work.student} (has {cell}, graded {value:g})"
                filled.problems["Kept as someone entered it; --overwrite replaces it"].append(kept)
    if absent := [person.name for person in book.people if not claims[person.row.line]]:
        filled.problems["In the gradebook but not in the download"] = absent
    filled.data = book.table.with_cells(column.place, values)
    return filled


def _match(book: Gradebook, download: Download) -> dict[str, list[Person]]:
    """Everyone whom each work could belong to. The LMS's id decides, if both sides have it."""
    index: dict[tuple[str, str], dict[int, Person]] = defaultdict(dict)
    for person in book.people:
        keys = [("own", _id(person.own_id)), *(("id", _id(known)) for known in person.ids)]
        for key in [*keys, *(("name", spelling) for spelling in _spellings(person.name))]:
            index[key][person.row.line] = person

    def find(kind: str, texts: list[str]) -> list[Person]:
        return list({k: p for text in texts if text for k, p in index[kind, text].items()}.values())

    def candidates(work: Work) -> list[Person]:
        if book.lms == download.lms != "brightspace":
            return find("own", [_id(work.ids[0])])
        internal = download.lms in ("canvas", "moodle", "brightspace")  # means nothing elsewhere
        ids = work.ids[1:] if internal else work.ids or [work.name]
        return find("id", [*map(_id, ids)]) or find("name", _spellings(work.name))

    return {work.key: candidates(work) for work in download.works}


def _id(text: str) -> str:
    """A spreadsheet drops leading zeros and may add a decimal part."""
    return re.sub(r"^0+(?=\d+$)", "", re.sub(r"(?<=\d)[.,]0+$", "", text.casefold()))


def _spellings(name: str) -> list[str]:
    """The words in any order, and run together with the family name first, as Canvas has them."""
    words = re.split(r"[\s,_]+", unicodedata.normalize("NFC", name).strip())
    words = [simplified(word) for word in words]
    return [" ".join(sorted(words)), "".join(words), "".join(words[-1:] + words[:-1])]

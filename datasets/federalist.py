"""The Federalist papers, from Project Gutenberg's ebook no. 18, which is not part of the kit.

Only `download` uses the network, and nothing calls it for you.
"""

import re
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from bs4 import UnicodeDammit

URL = "https://www.gutenberg.org/cache/epub/18/pg18.txt"
PAPERS = 85
DISPUTED = (*range(49, 59), 62, 63)
LARGEST_BYTES = 8_000_000  # the book has about 1.2 million

_HEADING = re.compile(r"^ *(?:THE )?FEDERALIST\.?\s+No\. (\d+|[IVXL]+)\.? *$", re.M)
_BYLINE = re.compile(r"^ *(HAMILTON|MADISON|JAY)(?:,? (AND|OR|with) [A-Z]+)? *$", re.M)
_GREETING = re.compile(r"\A\s*To the People of the State of New York[:.]?")
_BOOK_END = re.compile(r"^(?:\*\*\* ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG", re.M | re.I)
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50}


class Paper(NamedTuple):
    number: int
    author: str  # Hamilton, Madison, Jay, joint or disputed
    text: str  # between the greeting and the signature, so without byline or footnotes


def parse(book: str) -> list[Paper]:
    """The papers in order. Of one that is printed twice, as no. 70 is, the first version.

    Nos. 49 to 58, 62 and 63 are "disputed", whatever byline the edition gives them.
    """
    _, *pieces = _HEADING.split(_BOOK_END.split("\n".join(book.splitlines()))[0])
    papers: dict[int, Paper] = {}
    for numeral, section in zip(pieces[::2], pieces[1::2], strict=True):
        if byline := _BYLINE.search(section):  # a line of a table of contents has none
            number = _number(numeral)
            author = "joint" if byline[2] else byline[1].title()
            if number in DISPUTED or byline[2] == "OR":
                author = "disputed"
            text = _GREETING.sub("", section[byline.end() :]).partition("PUBLIUS")[0]
            papers.setdefault(number, Paper(number, author, text.strip()))
    return sorted(papers.values())


def read(path: str | Path) -> list[Paper]:
    """The papers in a plain-text copy of the book."""
    if papers := parse(_text(Path(path).read_bytes())):
        return papers
    raise ValueError(f"{path} holds no Federalist papers: it should be the plain text at {URL}")


def download(path: str | Path, url: str = URL, timeout: float = 30) -> None:
    """Save the book as a new file. Nothing is written unless all of its papers arrive."""
    if Path(path).exists():
        raise FileExistsError(f"{path} is there already: read it, or delete it first")
    advice = f"Save the plain text of Project Gutenberg's ebook no. 18 as {path} with a browser."
    try:
        with urlopen(url, timeout=timeout) as response:
            data = response.read(LARGEST_BYTES)
            cut_short = response.length or response.read(1)
    except (OSError, HTTPException) as error:
        raise OSError(f"Could not fetch {url} ({error}). {advice}") from None
    if cut_short or len(parse(_text(data))) != PAPERS:
        raise OSError(f"{url} did not give the {PAPERS} papers in full. {advice}")
    Path(path).write_bytes(data)


def _text(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def _number(numeral: str) -> int:
    if numeral.isdigit():
        return int(numeral)
    values = [_ROMAN[letter] for letter in numeral]
    pairs = zip(values, [*values[1:], 0], strict=True)
    return sum(-value if value < following else value for value, following in pairs)

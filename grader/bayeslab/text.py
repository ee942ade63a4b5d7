"""Users' bytes as text, and users' text made safe to show."""

import re

from charset_normalizer import CharsetMatch, from_bytes

# Control characters, lone surrogates, and the marks that reorder a line.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]"
)


def recognise(data: bytes) -> CharsetMatch:
    """A file's text and encoding, whichever an editor or a spreadsheet saved it in."""
    return from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252", "latin_1"], threshold=100)[0]


def decode(data: bytes) -> str:
    return str(recognise(data))


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey or a file could not hold."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)

"""Users' bytes as text, and users' text made safe to show."""

import re

from charset_normalizer import from_bytes

# Control characters, lone surrogates, and the marks that reorder a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def decode(data: bytes) -> str:
    """Read a file in whichever encoding an editor saved it."""
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
    return str(from_bytes(data, cp_isolation=encodings, threshold=100).best() or "")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey or a file could not hold."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)

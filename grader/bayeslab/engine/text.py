"""Users' bytes as text, and users' text made safe to show."""

import re
from contextlib import suppress

# Control characters, lone surrogates, and the marks that reorder a line.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff\u202a-\u202e\u2066-\u2069]"
)


def recognise(data: bytes, declared: str | None = None) -> tuple[str, str]:
    """A file's text and encoding, however an editor or a spreadsheet saved it."""
    from bs4 import UnicodeDammit

    read = UnicodeDammit(data, user_encodings=[declared or "utf-8", "utf-8", "cp1252", "latin-1"])
    return read.unicode_markup or "", read.original_encoding or "utf-8"


def decode(data: bytes, declared: str | None = None) -> str:
    """`declared` is the encoding that the file itself names, as a script's coding line does."""
    if not declared:
        with suppress(UnicodeDecodeError):  # nearly every file, and bs4 is slow to import
            return data.decode("utf-8-sig")
    return recognise(data, declared)[0]


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey or a file could not hold."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def inert(text: str) -> str:
    """Text that neither a terminal nor a CI runner takes for a command."""
    return re.sub(r"(?m)^(\s*):(?=:)", r"\1: ", printable(text)).replace("##[", "## [")


def without_docstrings(code: str) -> str:
    """Each function's and class's docstring becomes an empty line."""
    return re.sub(r'(?s)(?<=:\n)[ \t]+r?""".*?"""', "", code) if '"""' in code else code

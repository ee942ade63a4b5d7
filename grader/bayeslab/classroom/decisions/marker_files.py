"""The desk's decisions on disk: a file per marker, with one line of JSON per decision.

Lines are only ever added, so the files merge by git or on a shared drive.
"""

import codecs
import os
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from bayeslab.classroom.decisions.decision import Decision
from bayeslab.engine.errors import UsageError
from bayeslab.engine.storage import file_name

_decode = msgspec.json.Decoder(Decision).decode


def paths(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.jsonl") if not path.name.startswith("."))


def read(folder: Path) -> list[Decision]:
    decisions = []
    for path in paths(folder):
        for number, line in enumerate(_whole_lines(path.read_bytes()).splitlines(), 1):
            try:
                if line.strip():
                    decisions.append(_decode(line.decode("utf-8-sig")))
            except (msgspec.DecodeError, UnicodeError) as error:
                raise UsageError(
                    f"{path}, line {number} is no decision ({error}). After a merge, keep the "
                    "lines of both sides and delete git's conflict markers"
                ) from None
    return decisions


def record(folder: Path, marker: str, decisions: Sequence[Decision]) -> str:
    """Add the decisions as one action, and return its id once they are on the disk."""
    action, now = secrets.token_hex(6), datetime.now(UTC).isoformat(timespec="microseconds")
    signed = [
        replace(decision, id=f"{action}-{number}", action=action, by=marker, at=now)
        for number, decision in enumerate(decisions)
    ]
    folder.mkdir(exist_ok=True)
    with (folder / f"{file_name(marker)}.jsonl").open("a+b", buffering=0) as file:
        file.seek(0)
        found = file.read()
        kept = _whole_lines(found)
        if kept != found:
            file.truncate(len(kept))
        lines = msgspec.json.Encoder().encode_lines(signed)
        if kept and not kept.endswith(b"\n"):
            lines = b"\n" + lines
        if file.write(lines) != len(lines):
            file.truncate(len(kept))
            raise OSError(f"{folder}: the disk is full")
        os.fsync(file.fileno())
    return action


def _whole_lines(data: bytes) -> bytes:
    """Without a last line that a power cut left unfinished: no page ever said that it was saved."""
    last = data[data.rfind(b"\n") + 1 :]
    try:
        msgspec.json.decode(last.removeprefix(codecs.BOM_UTF8))
    except msgspec.DecodeError:
        return data.removesuffix(last)
    return data

"""A three-way merge by lines: two sets of changes to one text, put together."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple


class Merged(NamedTuple):
    text: bytes  # with git's markers round each clash
    has_clashes: bool


class _Change(NamedTuple):
    start: int  # the base's lines[start:end] become `lines`
    end: int
    lines: list[bytes]
    is_yours: bool


def merge(base: bytes, yours: bytes, newer: bytes) -> Merged:
    """Changes clash only where they touch the same line, or add different lines at one place."""
    old = _lines(base)
    changes = [*_changes(old, _lines(yours), True), *_changes(old, _lines(newer), False)]
    lines: list[bytes] = []
    has_clashes, done = False, 0
    for group in _overlapping(changes):
        start, end = group[0].start, max(change.end for change in group)
        lines += old[done:start]
        mine = _applied(old, start, end, [change for change in group if change.is_yours])
        theirs = _applied(old, start, end, [change for change in group if not change.is_yours])
        if theirs in (mine, old[start:end]):
            lines += mine
        elif mine == old[start:end]:
            lines += theirs
        elif start == end and _is_block(mine) and _is_block(theirs):
            lines += theirs + mine  # each has added a function or a table, say at the end
        else:
            has_clashes = True
            lines += [b"<<<<<<< yours\n", *mine, b"=======\n", *theirs, b">>>>>>> newer homework\n"]
        done = end
    return Merged(b"".join(lines + old[done:]), has_clashes)


def _lines(text: bytes) -> list[bytes]:
    return [line + b"\n" for line in text.splitlines()]


def _changes(old: list[bytes], new: list[bytes], is_yours: bool) -> Iterator[_Change]:
    for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
        if tag == "replace" and end - start == last - first:  # line for line
            for i, line in enumerate(new[first:last], start):
                yield _Change(i, i + 1, [line], is_yours)
        elif tag != "equal":
            yield _Change(start, end, new[first:last], is_yours)


def _overlapping(changes: list[_Change]) -> list[list[_Change]]:
    groups: list[list[_Change]] = []
    end = -1
    for change in sorted(changes, key=lambda change: change[:2]):
        if groups and (change.start < end or change[:2] == groups[-1][-1][:2]):
            groups[-1].append(change)
        else:
            groups.append([change])
        end = max(end, change.end)
    return groups


def _applied(old: list[bytes], start: int, end: int, changes: list[_Change]) -> list[bytes]:
    lines: list[bytes] = []
    for change in changes:
        lines += old[start : change.start] + change.lines
        start = change.end
    return lines + old[start:end]


def _is_block(lines: list[bytes]) -> bool:
    return not lines[0].strip() or not lines[-1].strip()

"""Gradescope's export of submissions. Its grades go into another system's gradebook.

    assignment_5_export/submission_11/hw.py
    assignment_5_export/submission_metadata.yml     who handed in each, and when

Gradescope does not document this layout. It is the one that public scripts read.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from dateutil import parser as dates
lazy import yaml

from bayeslab.classroom.lms.base import Contents, Lms
from bayeslab.classroom.lms.hand_in import Download, HandIn, PathFacts, text_of
from bayeslab.engine.errors import UsageError

_LIST = "submission_metadata.yml"
_MAX_LIST_BYTES = 500 * 2**20


class Gradescope(Lms):
    name = "gradescope"

    def label(self, path: str, known_ids: Collection[str]) -> PathFacts | None:
        match = re.fullmatch(r"(submission_\d+)/(.*)", path)
        return match and PathFacts(match[1], "", match[2])

    def complete(self, download: Download, contents: Contents) -> None:
        # The base loader builds nothing but text, and so keeps an id's leading zeros.
        loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
        lists = (entry for entry in contents.others if entry.path == _LIST)
        text = "".join(text_of(entry, _MAX_LIST_BYTES) for entry in lists)
        try:
            records = yaml.load(text, loader) or {}
            groups = [_members(work, records.get(work.name) or {}) for work in download.works]
            download.works = [member for group in groups for member in group]
        except (yaml.YAMLError, AttributeError, TypeError, ValueError) as error:
            raise UsageError(f"{_LIST} cannot be read: {error}") from None
        download.unassigned = [name for name in download.unassigned if name != _LIST]


def _members(work: HandIn, record: dict[str, Any]) -> Iterator[HandIn]:
    """Each member of a group gets the group's work."""
    time = record.get(":created_at", "")
    for person in record.get(":submitters") or [{}]:
        yield replace(
            work,
            name=person.get(":name") or work.name,
            ids=[known for key in (":sid", ":email") if (known := person.get(key))],
            submitted=time[:19],
            submitted_at=dates.parse(time) if time else None,
            notes=[],
            flags=[],
        )

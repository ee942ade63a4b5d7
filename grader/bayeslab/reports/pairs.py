"""Two pieces of work that share what is rare, ready to be shown side by side."""

from msgspec import Struct


class Side(Struct, kw_only=True):
    key: str  # empty for what is from outside the class
    label: str  # for that, what it is, as in "our solution"
    code: dict[str, list[str]]  # the files with something shared, as lines of HTML
    shared_lines: dict[str, list[int]]
    answers: dict[str, list[tuple[str, bool]]]  # each one's pieces, and if they are shared


class Pair(Struct):
    id: str
    one: Side  # always a student of this class
    other: Side
    evidence: list[str]

    @property
    def concern(self) -> str:
        """What a marker notes as seen."""
        return f"Similar work ({self.id})"

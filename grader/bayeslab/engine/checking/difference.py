"""Comparing plain data, and saying where two values part."""

import math
import re
import reprlib
from itertools import islice
from typing import Any

from bayeslab.engine.running.wire import Series, Sparse, Table

TOLERANCE = 1e-5  # float32 passes, and a denominator that is off by one does not
ROUNDING_RESIDUE = 1e-12  # what may be left where 0 is right: 0.1 + 0.2 - 0.3 gives 5.6e-17


class _Short(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxdict = self.maxset = 16
        self.maxstring, self.maxother, self.maxlevel = 100, 300, 4

    def repr_float(self, value: float, level: int) -> str:
        return repr(float(f"{value:.7g}"))

    def repr_list(self, value: list[Any], level: int) -> str:
        if len(value) > 50 and isinstance(value[0], list | dict | str):
            return f"<list of {len(value):,}, starting {self.repr1(value[0], min(level, 1))}>"
        return super().repr_list(value, level)

    def repr_dict(self, value: dict[Any, Any], level: int) -> str:
        """In its own order, which can be the very cause of a failure."""
        if level <= 0:
            return "{...}"
        shown = islice(value.items(), self.maxdict)
        items = [f"{self.repr1(k, level - 1)}: {self.repr1(v, level - 1)}" for k, v in shown]
        return f"{{{', '.join(items + ['...'] * (len(value) > self.maxdict))}}}"

    def repr_Array(self, value: list[Any], level: int) -> str:
        return f"array({self.repr_list(value, level)})"

    def repr_Series(self, value: Series, level: int) -> str:
        return f"Series({self.repr1(value.values, level)}, index={self.repr1(value.index, level)})"

    def repr_Table(self, value: Table, level: int) -> str:
        rows, index, columns = (
            self.repr1(x, level) for x in (value.rows, value.index, value.columns)
        )
        return f"DataFrame({rows}, index={index}, columns={columns})"

    def repr_instance(self, value: Any, level: int) -> str:
        return re.sub(r" at 0x\w+", "", super().repr_instance(value, level))  # the same each run

    def repr_function(self, value: Any, level: int) -> str:
        return str(value.__name__)


def show(value: Any) -> str:
    text = _Short().repr(value)
    return text if len(text) <= 600 else f"{text[:597]}..."


def difference(
    expected: Any, got: Any, tolerance: float = TOLERANCE, absolute: float = 0.0, at: str = ""
) -> str | None:
    """The first place where `got` is not as expected. Whole numbers must match exactly.

    A float may be off by `tolerance` times its size, or by `absolute`, whichever is more.

    >>> difference({"p": 2e-6}, {"p": 0.0})
    "at ['p']: expected 2e-06, got 0.0"
    >>> difference({"p": 2e-6}, {"p": 0.0}, absolute=1e-5) is None
    True
    """
    if expected == got:
        return None
    here = f"at {at}: " if at else ""
    match expected, got:
        case float(), int() | float():
            if _close(expected, got, tolerance, absolute):
                return None
            if show(expected) == show(float(got)):  # they part after the digits that `show` gives
                return f"{here}expected {expected!r}, got {got!r}"
        case dict(), dict():
            in_keys = _in_keys(expected, got, here)
            return in_keys or _in_items(expected, got, tolerance, absolute, at)
        case set() | frozenset(), set() | frozenset() | list() | tuple() if _hashable(tuple(got)):
            repeats = None if len(got) == len(expected) else f"{here}an item is repeated"
            return _in_keys(expected, set(got), here) or repeats
        case (Series(), Series()) | (Table(), Table()):
            parts = (
                (f"{at}.{name}", part, vars(got)[name]) for name, part in vars(expected).items()
            )
            found = (
                difference(ours, theirs, tolerance, absolute, at) for at, ours, theirs in parts
            )
            return next(filter(None, found), None)
        case list() | tuple(), list() | tuple():
            if len(expected) != len(got):
                return f"{here}expected {len(expected)} items, got {len(got)}"
            return _in_items(dict(enumerate(expected)), got, tolerance, absolute, at)
        case Sparse(), Sparse():
            return _in_matrix(expected, got, tolerance, here)
        case Sparse(), list():
            return f"{here}expected a sparse matrix, got a list or a dense array"
        case str(), str() if len(expected) > 20:
            pairs = zip(expected, got, strict=False)
            same = next((i for i, (a, b) in enumerate(pairs) if a != b), None)
            start = min(len(expected), len(got)) if same is None else same
            here += f"from character {start}: "
            expected, got = expected[start : start + 20], got[start : start + 20]
    return f"{here}expected {show(expected)}, got {show(got)}"


def _close(expected: float, got: float, tolerance: float, absolute: float) -> bool:
    if math.isnan(expected):
        return math.isnan(got)
    if expected == 0:
        absolute = max(absolute, ROUNDING_RESIDUE)
    return math.isclose(expected, got, rel_tol=tolerance, abs_tol=absolute)


def _hashable(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_hashable, value))
    return value.__hash__ is not None


def _in_keys(expected: Any, got: Any, here: str) -> str | None:
    missing = min((key for key in expected if key not in got), key=repr, default=...)
    extra = min((key for key in got if key not in expected), key=repr, default=...)
    found = [] if missing is ... else [f"{show(missing)} is missing"]
    found += [] if extra is ... else [f"{show(extra)} should not be there"]
    return here + ", and ".join(found) if found else None


def _in_items(
    expected: dict[Any, Any], got: Any, tolerance: float, absolute: float, at: str
) -> str | None:
    for key, value in expected.items():
        if value != got[key] and (
            found := difference(value, got[key], tolerance, absolute, f"{at}[{key!r}]")
        ):
            return found
    return None


def _in_matrix(expected: Sparse, got: Sparse, tolerance: float, here: str) -> str | None:
    if expected.shape != got.shape:
        return f"{here}expected shape {tuple(expected.shape)}, got {tuple(got.shape)}"
    right, theirs = expected.cells(), got.cells()
    for row, column in sorted(right.keys() | theirs.keys()):
        entry, their_entry = right.get((row, column), 0.0), theirs.get((row, column), 0.0)
        if not math.isclose(entry, their_entry, rel_tol=tolerance):  # a tiny entry is an entry
            place = f"{here}in row {row}, column {column}"
            return f"{place}: expected {show(entry)}, got {show(their_entry)}"
    return None

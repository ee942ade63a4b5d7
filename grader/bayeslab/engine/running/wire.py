"""The wire format: plain data, which is all that may come back from student code.

A value is copied whole or not at all. What is not copied stays where it is, and crosses as an
`Opaque`, so no method of the student's ever runs beside the checks.
"""

import math
import sys
from collections.abc import Callable, Mapping, MappingView, Sequence, Set
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from itertools import chain
from numbers import Integral, Real
from typing import Any

import msgspec
from msgspec.msgpack import Ext

MAX_DEPTH = 20
MAX_ITEMS = 3_000_000
MAX_BYTES = 32 * 2**20
MAX_BITS = 1000  # of a whole number. A float holds no more, so a longer one cannot meet one
_SCALARS = {str, int, float, bool, bytes, type(None)}
_TUPLE, _SET, _ARRAY, _PAIRS, _LONG, _DATE, _SPARSE, _SERIES, _TABLE, _OPAQUE = range(10)


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data."""

    description: str
    number: int | None = field(default=None, compare=False)  # if its process has kept it

    def __repr__(self) -> str:
        return f"<{self.description}>"


def described(value: object) -> Opaque:
    return Opaque(f"{type(value).__name__} object")


class Array(list[Any]):
    """A NumPy array as nested lists. Passed to student code, it is an array again."""

    def __reduce__(self) -> tuple[Any, ...]:
        import numpy

        return numpy.array, (list(self),)


@dataclass
class Sparse:
    """A SciPy sparse matrix. Passed to student code, it is one again."""

    shape: list[int]
    rows: list[int]
    columns: list[int]
    values: list[float]
    format: str = "lil"

    def __reduce__(self) -> tuple[Any, ...]:
        return _to_scipy, (self.shape, self.rows, self.columns, self.values, self.format)

    def cells(self) -> dict[tuple[int, int], float]:
        places = zip(self.rows, self.columns, strict=True)
        return {place: value for place, value in zip(places, self.values, strict=True) if value}

    def __repr__(self) -> str:
        height, width = self.shape
        if max(height, width, height * width) > 60:
            return f"<sparse {height} x {width} matrix with {len(self.values)} entries>"
        cells = self.cells()
        return f"sparse({[[cells.get((i, j), 0) for j in range(width)] for i in range(height)]})"


def _to_scipy(shape: list[int], rows: Any, columns: Any, values: Any, form: str) -> Any:
    from scipy.sparse import coo_matrix

    return coo_matrix((values, (rows, columns)), tuple(shape), dtype=float).asformat(form)


@dataclass
class Series:
    """A pandas Series. Passed to student code, it is one again."""

    index: list[Any]
    values: list[Any]

    def __reduce__(self) -> tuple[Any, ...]:
        import pandas

        return pandas.Series, (self.values, self.index)


@dataclass
class Table:
    """A pandas DataFrame. Passed to student code, it is one again."""

    index: list[Any]
    columns: list[Any]
    rows: list[list[Any]]

    def __reduce__(self) -> tuple[Any, ...]:
        import pandas

        return pandas.DataFrame, (self.rows, self.index, self.columns)


class _TooBig(Exception):
    pass


@dataclass
class _Copier:
    max_items: int
    describe: Callable[[Any], Opaque | str]
    scalars: set[type]  # the types that msgpack takes as they are
    items: int = 0

    def count(self, items: int) -> None:
        self.items += items
        if self.items > self.max_items:
            raise _TooBig(f"a value with more than {self.max_items:,} items")

    def copy(self, value: Any, depth: int = 0) -> Any:
        if type(value) in self.scalars:
            return value
        if depth > MAX_DEPTH:
            raise _TooBig(f"a value that contains itself or nests more than {MAX_DEPTH} deep")
        match value:
            case str():
                return str.__str__(value)
            case Opaque():
                return _tagged(_OPAQUE, [value.description, value.number])
            case bytes() | bytearray():
                return bytes(value)
            case Sparse():
                return _tagged(_SPARSE, list(vars(value).values()))
            case Series() | Table():
                tag = _SERIES if isinstance(value, Series) else _TABLE
                return _tagged(tag, self.copy(list(vars(value).values()), depth + 1))
        if (ours := self._from_library(value)) is not value:
            return self.copy(ours, depth + 1)
        match value:
            case Mapping() | Sequence() | Set() | MappingView() if _is_only_its_items(type(value)):
                self.count(len(value))
                return self._copy_collection(value, depth + 1)
            case Integral() if int(value).bit_length() < 64:
                return int(value)
            case Integral():
                return _tagged(_LONG, hex(_within_bits(int(value))))
            case Real() | Decimal():
                return float(value)
            case date():
                return _tagged(_DATE, value.isoformat())
        return self.copy(self.describe(value), depth)

    def _from_library(self, value: Any) -> Any:
        """A value of NumPy, SciPy or pandas as one of ours. Any other comes back as it is."""
        # A library that nobody imported made none of the values, and importing it takes time.
        numpy, sparse, pandas = map(sys.modules.get, ("numpy", "scipy.sparse", "pandas"))
        if numpy and isinstance(value, numpy.ndarray | numpy.generic):
            self._require_room(value.size)
            return Array(value.tolist()) if value.shape else value.item()
        if sparse and sparse.issparse(value) and value.ndim == 2:
            self.count(value.nnz)
            table = value.tocsr().tocoo()  # by way of CSR, which adds up repeated entries
            lists = table.row.tolist(), table.col.tolist(), table.data.astype(float).tolist()
            return Sparse(list(map(int, value.shape)), *lists, value.format)
        if pandas and isinstance(value, pandas.DataFrame | pandas.Series):
            self._require_room(value.size)
            cells = value.astype(object).where(value.notna(), math.nan).to_numpy().tolist()
            if value.ndim == 1:
                return Series(value.index.tolist(), cells)
            return Table(value.index.tolist(), value.columns.tolist(), cells)
        if pandas and isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
            return value.tolist()
        return value

    def _require_room(self, items: int) -> None:
        """Before they are listed, and so counted."""
        self.count(items)
        self.items -= items

    def _copy_collection(self, value: Any, depth: int) -> Any:
        if isinstance(value, Mapping):
            if self.scalars.issuperset(map(type, chain(value, value.values()))):
                return value if type(value) is dict else dict(value)
            if all(map(self._is_simple_key, value)):
                return {key: self.copy(item, depth) for key, item in value.items()}
            return _tagged(_PAIRS, [self.copy(list(pair), depth) for pair in value.items()])
        items = list(value)
        if not self.scalars.issuperset(map(type, items)):
            items = [self.copy(item, depth) for item in items]
        if isinstance(value, Set) and not isinstance(value, MappingView):
            return _tagged(_SET, items)
        if isinstance(value, tuple | Array):
            return _tagged(_TUPLE if isinstance(value, tuple) else _ARRAY, items)
        return items

    def _is_simple_key(self, key: Any) -> bool:
        """msgpack itself reads such a key back, as it does ("a", "b")."""
        return self.scalars.issuperset(map(type, key if type(key) is tuple else [key]))


def _is_only_its_items(kind: type) -> bool:
    """A Counter is. NLTK's Tree is a list with a label, and so has an `==` of its own."""
    owner = next(base for base in kind.__mro__ if "__eq__" in vars(base))
    return owner.__module__ in ("builtins", "collections", "collections.abc", "array")


def _within_bits(number: int) -> int:
    if number.bit_length() > MAX_BITS:
        raise _TooBig(f"a number of more than {MAX_BITS:,} bits")
    return number


def _tagged(code: int, content: Any) -> Ext:
    return Ext(code, msgspec.msgpack.encode(content))


def _untag(adopt: Callable[[Opaque], Any], code: int, data: memoryview) -> Any:
    """Student code may have written these bytes, so each shape is checked."""
    if code == _OPAQUE:
        description, number = msgspec.msgpack.decode(data, type=tuple[str, int | None])
        return adopt(Opaque(description[:200], number))
    if code == _SPARSE:
        shape = tuple[tuple[int, int], list[int], list[int], list[float], str]
        size, rows, columns, values, form = msgspec.msgpack.decode(data, type=shape)
        if not len(rows) == len(columns) == len(values):
            raise ValueError("not a matrix")
        return Sparse(list(size), rows, columns, values, form)
    content = msgspec.msgpack.decode(data, ext_hook=partial(_untag, adopt))
    if code == _LONG:
        return _within_bits(int(content, 16))
    if code == _DATE:
        return (datetime if "T" in content else date).fromisoformat(content)
    if code in (_SERIES, _TABLE):
        return (Series if code == _SERIES else Table)(*map(list, content))
    if code == _PAIRS:
        return {_frozen(key): value for key, value in content}
    return (
        set(map(_frozen, content))
        if code == _SET
        else {_TUPLE: tuple, _ARRAY: Array}[code](content)
    )


def _frozen(key: Any) -> Any:
    """A frozenset crosses as a set, but a key or a set's member must be one again."""
    if isinstance(key, tuple):
        return tuple(map(_frozen, key))
    return frozenset(key) if isinstance(key, set) else key


def encode(
    value: Any, max_bytes: int = MAX_BYTES, describe: Callable[[Any], Opaque | str] = described
) -> bytes:
    """Never fails: a value that cannot be copied is described, since the check may not need it.

    `describe` gives what crosses in place of an object.
    """
    copier = partial(_Copier, min(MAX_ITEMS, max_bytes), describe)
    try:
        try:
            data = msgspec.msgpack.encode(copier(_SCALARS).copy(value))
        except OverflowError:  # msgpack holds 64 bits, so now look at each whole number
            data = msgspec.msgpack.encode(copier(_SCALARS - {int}).copy(value))
        if len(data) > max_bytes:
            raise _TooBig(f"a value of more than {max_bytes // 2**20} MB")
        return data
    except Exception as error:
        reason = str(error) if isinstance(error, _TooBig) else "a value that cannot be copied"
        return encode(Opaque(reason))


def decode(data: bytes, adopt: Callable[[Opaque], Any] = lambda opaque: opaque) -> Any:
    """`adopt` gives what takes the place of each Opaque."""
    try:
        return msgspec.msgpack.decode(data, ext_hook=partial(_untag, adopt))
    except Exception:  # student code can write any bytes that it likes
        return adopt(Opaque("a value that cannot be copied"))

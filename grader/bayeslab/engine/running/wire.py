"""The wire format: plain data, which is all that may come back from student code.

Numbers, text, lists, tuples, sets, dictionaries and sparse matrices are copied. Anything else
is only described, so no method of the student's ever runs beside the checks.
"""

import sys
from collections.abc import Collection, Mapping, MappingView, Set
from dataclasses import dataclass
from itertools import chain
from numbers import Integral, Number
from typing import Any

import msgspec
from msgspec.msgpack import Ext

MAX_DEPTH = 20
MAX_ITEMS = 3_000_000
MAX_BYTES = 32 * 2**20
_SCALARS = {str, int, float, bool, type(None)}
_TUPLE, _SET, _ARRAY, _SPARSE, _OPAQUE = range(5)


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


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


class _TooBig(Exception):
    pass


class _Copier:
    def __init__(self, max_items: int) -> None:
        self.items = 0
        self.max_items = max_items

    def count(self, items: int) -> None:
        self.items += items
        if self.items > self.max_items:
            raise _TooBig(f"a value with more than {self.max_items:,} items")

    def copy(self, value: Any, depth: int = 0) -> Any:
        if type(value) in _SCALARS:
            return value
        if depth > MAX_DEPTH:
            raise _TooBig(f"a value that contains itself or nests more than {MAX_DEPTH} deep")
        # A library that nobody imported made none of the values, and importing it takes time.
        numpy, sparse = sys.modules.get("numpy"), sys.modules.get("scipy.sparse")
        if isinstance(value, str):
            return str.__str__(value)
        if numpy and isinstance(value, numpy.ndarray | numpy.generic):
            self.count(value.size)
            if not value.shape:
                return self.copy(value.item(), depth + 1)
            return _tagged(_ARRAY, self.copy(value.tolist(), depth + 1))
        if sparse and sparse.issparse(value) and value.ndim == 2:
            self.count(value.nnz)
            table = value.tocsr().tocoo()  # by way of CSR, which adds up repeated entries
            lists = (table.row.tolist(), table.col.tolist(), table.data.astype(float).tolist())
            return _tagged(_SPARSE, [list(map(int, value.shape)), *lists, value.format])
        if isinstance(value, Sparse):
            return _tagged(_SPARSE, list(vars(value).values()))
        if isinstance(value, Number):
            return int(value) if isinstance(value, Integral) else float(value)  # type: ignore[arg-type]
        if isinstance(value, Collection) and not isinstance(value, bytes | bytearray):
            self.count(len(value))
            return self._copy_collection(value, depth + 1)
        name = type(value).__name__
        return _tagged(
            _OPAQUE, value.description if isinstance(value, Opaque) else f"{name} object"
        )

    def _copy_collection(self, value: Collection[Any], depth: int) -> Any:
        if isinstance(value, Mapping):
            if _SCALARS.issuperset(map(type, chain(value, value.values()))):
                return value if type(value) is dict else dict(value)
            return {self._key(key, depth): self.copy(item, depth) for key, item in value.items()}
        items = list(value)
        if not _SCALARS.issuperset(map(type, items)):
            items = [self.copy(item, depth) for item in items]
        if isinstance(value, Set) and not isinstance(value, MappingView):
            return _tagged(_SET, items)
        if isinstance(value, tuple | Array):
            return _tagged(_TUPLE if isinstance(value, tuple) else _ARRAY, items)
        return items

    def _key(self, key: Any, depth: int) -> Any:
        if isinstance(key, tuple) and depth <= MAX_DEPTH:
            return tuple(self._key(part, depth + 1) for part in key)
        copy = self.copy(key, depth)
        return copy if type(copy) in _SCALARS else f"<{type(key).__name__} object>"


def _tagged(code: int, content: Any) -> Ext:
    return Ext(code, msgspec.msgpack.encode(content))


def _untag(code: int, data: memoryview) -> Any:
    if code == _SPARSE:
        shape = tuple[tuple[int, int], list[int], list[int], list[float], str]
        size, rows, columns, values, form = msgspec.msgpack.decode(data, type=shape)
        if not len(rows) == len(columns) == len(values):
            raise ValueError("not a matrix")
        return Sparse(list(size), rows, columns, values, form)
    content = _DECODER.decode(data)
    return Opaque(str(content)[:200]) if code == _OPAQUE else (tuple, set, Array)[code](content)


_DECODER = msgspec.msgpack.Decoder(ext_hook=_untag)


def encode(value: Any, max_bytes: int = MAX_BYTES) -> bytes:
    """Never fails: a value that cannot be copied is described, since the check may not need it."""
    try:
        data = msgspec.msgpack.encode(_Copier(min(MAX_ITEMS, max_bytes)).copy(value))
        if len(data) > max_bytes:
            raise _TooBig(f"a value of more than {max_bytes // 2**20} MB")
        return data
    except Exception as error:
        reason = str(error) if isinstance(error, _TooBig) else "a value that cannot be copied"
        return msgspec.msgpack.encode(_tagged(_OPAQUE, reason))


def decode(data: bytes) -> Any:
    try:
        return _DECODER.decode(data)
    except Exception:  # student code can write any bytes that it likes
        return Opaque("a value that cannot be copied")

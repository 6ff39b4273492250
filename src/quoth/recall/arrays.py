"""Growing containers for the index. None changes what a reader has already taken from it."""

import math
from collections.abc import Iterable, Sequence
from typing import IO, Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]

ROW_BITS = np.uint64(32)
ROW_MASK = np.uint64(0xFFFFFFFF)
ROWS_READ_AT_ONCE = 2048


class Table:
    """An array that is only ever appended to."""

    def __init__(self, dtype: DTypeLike, order: Literal["C", "F"] = "C") -> None:
        self._order = order
        self._buffer: Array = np.empty(0, dtype)
        self.rows: Array = self._buffer

    def __len__(self) -> int:
        return len(self.rows)

    def extend(self, rows: Array) -> None:
        used, needed = len(self.rows), len(self.rows) + len(rows)
        self._make_room(needed, rows.shape[1:])
        self._buffer[used:needed] = rows
        self.rows = self._buffer[:needed]

    def read(self, file: IO[bytes], count: int, *row_shape: int) -> None:
        """Add rows from a file, a few at a time, so that only the table holds them all. A short one is a ValueError."""
        self._make_room(len(self) + count, row_shape)
        dtype = self._buffer.dtype
        for start in range(0, count, ROWS_READ_AT_ONCE):
            shape = (min(ROWS_READ_AT_ONCE, count - start), *row_shape)
            self.extend(np.frombuffer(file.read(math.prod(shape) * dtype.itemsize), dtype).reshape(shape))

    def _make_room(self, needed: int, row_shape: tuple[int, ...]) -> None:
        if needed > len(self._buffer):
            # Pages that are never written cost no memory, so room to spare is free.
            self._buffer = np.empty((4 * needed, *row_shape), self._buffer.dtype, self._order)
            if len(self):
                self._buffer[: len(self)] = self.rows

    def append(self, count: int, **columns: Any) -> Array:
        """Add records by column, and give their row numbers."""
        records = np.zeros(count, self._buffer.dtype)
        for name, values in columns.items():
            records[name] = values
        self.extend(records)
        return np.arange(len(self) - count, len(self))


class Codes:
    """A small number for each distinct string."""

    def __init__(self) -> None:
        self.values: list[str] = []
        self._codes: dict[str, int] = {}

    def find(self, value: str) -> int | None:
        return self._codes.get(value)

    def encode(self, values: Sequence[str]) -> list[int]:
        for value in dict.fromkeys(values):
            if value not in self._codes:
                self._codes[value] = len(self.values)
                self.values.append(value)
        return [self._codes[value] for value in values]


class Postings:
    """Where each term occurs, as sorted runs of (term, row) pairs. Like-sized runs merge, so adding stays cheap."""

    def __init__(self, runs: tuple[Array, ...] = ()) -> None:
        self._runs = runs

    def whole(self) -> Array:
        return np.sort(np.concatenate([np.empty(0, np.uint64), *self._runs]), kind="stable")

    def plus(self, rows: Array, blobs: Iterable[bytes], lengths: Array) -> "Postings":
        ids = np.frombuffer(b"".join(blobs), "<u4").astype(np.uint64)
        run, runs = np.sort(ids << ROW_BITS | np.repeat(rows, lengths).astype(np.uint64)), self._runs
        while runs and len(runs[-1]) <= max(4 * len(run), 50_000):
            run, runs = np.sort(np.concatenate([runs[-1], run]), kind="stable"), runs[:-1]
        return Postings((*runs, run))

    def find(self, ids: Sequence[int]) -> tuple[Array, Array]:
        """Every occurrence of these terms: which of them it is, and in which row."""
        lows = np.array(ids, np.uint64) << ROW_BITS
        found = [
            run[start:end]
            for run in self._runs
            for start, end in zip(
                run.searchsorted(lows).tolist(), run.searchsorted(lows | ROW_MASK).tolist(), strict=True
            )
        ]
        which = np.repeat(np.arange(len(found)) % max(len(ids), 1), [len(part) for part in found])
        return which, (np.concatenate([lows[:0], *found]) & ROW_MASK).astype(np.intp)

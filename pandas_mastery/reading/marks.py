"""Reads a set of columns into one compact array."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from pandas_mastery.arrays import Array, Floats, Mask
from pandas_mastery.frames.cells import Numbers, numeric_array, read_numbers
from pandas_mastery.frames.source import Part

# Rows are checked and narrowed in runs that stay in the processor's cache.
_RUN_CELLS = 1 << 16
_THREADS = 2  # the work waits on memory, which more threads do not widen
_THREADED_FROM = 2_000_000

T = TypeVar("T")


@dataclass(frozen=True)
class Marks:
    """Cells as (column, row) arrays. A mask that would be all False is None."""

    points: Array  # a byte each where they fit; 0 where blank or unreadable
    blank: Mask | None
    unreadable: Mask | None
    out_of: Floats  # per column, where its cells state it; else NaN

    @classmethod
    def of(cls, numbers: Numbers) -> "Marks":
        blank = np.isnan(numbers.values)
        points = np.where(blank, 0.0, numbers.values)
        return cls(points[None], blank[None], None, np.array([numbers.out_of]))

    def of_items(self, items: list[int]) -> "Marks":
        blank = None if self.blank is None else self.blank[items]
        return Marks(self.points[items], blank, None, self.out_of[items])

    def empty_rows(self) -> Mask:
        """The rows with no readable mark."""
        masks = [mask for mask in (self.blank, self.unreadable) if mask is not None]
        if not masks:
            return np.zeros(self.points.shape[1], dtype=np.bool_)
        return np.asarray((masks[0] if len(masks) == 1 else masks[0] | masks[1]).all(axis=0))


def read_marks(part: Part, positions: list[int], *, are_items: bool) -> Marks:
    chosen, n_rows = [part.column(p) for p in positions], len(part.frame)
    dtypes = {column.dtype for column in chosen}
    kinds = {dtype.kind if isinstance(dtype, np.dtype) else "O" for dtype in dtypes}
    small = np.empty((len(chosen), n_rows), dtype=np.uint8)
    blank = np.zeros((len(chosen), 0 if kinds <= set("biu") else n_rows), dtype=np.bool_)
    out_of = np.full(len(chosen), np.nan)
    wide: dict[int, Floats] = {}
    unreadable: dict[int, Mask] = {}

    def read_column(item: int) -> bool:
        rows = slice(item, item + 1)
        values = numeric_array(chosen[item])
        if values is not None and _narrow(values[None], small[rows], blank[rows]):
            return True
        numbers = read_numbers(chosen[item], thousands=not are_items)
        out_of[item] = numbers.out_of
        if not _narrow(numbers.values[None], small[rows], blank[rows]):
            wide[item] = np.nan_to_num(numbers.values)
            blank[item] = np.isnan(numbers.values[: blank.shape[1]])
        if numbers.unreadable.any():
            unreadable[item] = numbers.unreadable
            blank[item] &= ~numbers.unreadable
        return True

    slab = _as_one_array(part, positions, chosen) if kinds <= set("biuf") else None
    middle = n_rows // 2 if small.size >= _THREADED_FROM else n_rows
    halves = [np.s_[:, :middle], np.s_[:, middle:]]
    if slab is None or not _each(
        lambda h: _narrow(slab[h], small[h], blank[h]), halves, small.size
    ):
        _each(read_column, range(len(chosen)), small.size)
    points: Array = small.astype(np.float64) if wide else small
    for item, values in wide.items():
        points[item] = values
    bad = np.zeros(small.shape, dtype=np.bool_) if unreadable else None
    for item, mask in unreadable.items():
        bad[item] = mask  # type: ignore[index]
    return Marks(points, blank if blank.any() else None, bad, out_of)


def _each(work: Callable[[T], bool], tasks: Iterable[T], n_cells: int) -> bool:
    if n_cells < _THREADED_FROM:
        return all(map(work, tasks))
    with ThreadPoolExecutor(_THREADS) as pool:
        return all(pool.map(np.errstate(all="ignore")(work), tasks))


def _as_one_array(part: Part, positions: list[int], chosen: list[Any]) -> Array | None:
    """Return columns that are slow to read one by one: short ones, or those stored by row."""
    first = chosen[0]
    if len(first) * len(chosen) <= _RUN_CELLS:
        return np.array(chosen)
    in_a_run = positions == list(range(positions[0], positions[-1] + 1))
    if first.flags.contiguous or not in_a_run or any(c.dtype != first.dtype for c in chosen):
        return None
    return part.frame.iloc[:, positions[0] : positions[-1] + 1].to_numpy().T


def _narrow(values: Array, small: Array, blank: Mask) -> bool:
    """Copy (column, row) values into bytes and mark the blanks, if all are whole from 0 to 255."""
    step = max(_RUN_CELLS // len(values), 1)
    for start in range(0, values.shape[1], step):
        rows = np.s_[:, start : start + step]
        run, narrowed = values[rows], small[rows]
        if run.dtype.kind in "iu" and not 0 <= np.bitwise_or.reduce(run, axis=None) <= 255:
            return False
        np.copyto(narrowed, run, casting="unsafe")
        if run.dtype.kind == "f" and not (same := narrowed == run).all():
            is_blank = np.isnan(run)
            if not (same | is_blank).all():
                return False
            narrowed *= same
            blank[rows] = is_blank
    return True

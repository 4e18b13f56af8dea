"""Reads a set of columns into one compact array."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Array, Floats, Mask
from pandas_mastery.frames.cells import Numbers, numeric_array, read_numbers

# Rows are checked and narrowed in runs that stay in the processor's cache.
_RUN_CELLS = 1 << 16
_THREADS = 2  # the work waits on memory, which more threads do not widen
_THREADED_FROM = 2_000_000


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

    def empty_rows(self) -> Mask:
        """The rows with no readable mark."""
        masks = [mask for mask in (self.blank, self.unreadable) if mask is not None]
        if not masks:
            return np.zeros(self.points.shape[1], dtype=np.bool_)
        return np.asarray((masks[0] if len(masks) == 1 else masks[0] | masks[1]).all(axis=0))


def read_marks(columns: "list[pd.Series[Any]]", *, are_items: bool) -> Marks:
    shape = (len(columns), len(columns[0]))
    small = np.empty(shape, dtype=np.uint8)
    # Pages of zeros that are never written take no memory.
    blank, unreadable = np.zeros(shape, dtype=np.bool_), np.zeros(shape, dtype=np.bool_)
    out_of = np.full(len(columns), np.nan)
    wide: dict[int, Floats] = {}
    has_blank, has_unreadable = np.zeros((2, len(columns)), dtype=np.bool_)

    def read(item: int) -> None:
        values = numeric_array(columns[item])
        fits = None if values is None else _narrow(values, small[item], blank[item])
        if fits is None:
            numbers = read_numbers(columns[item], thousands=not are_items)
            out_of[item] = numbers.out_of
            fits = _narrow(numbers.values, small[item], blank[item])
            if fits is None:
                blank[item] = np.isnan(numbers.values)
                wide[item] = np.where(blank[item], 0.0, numbers.values)
                fits = bool(blank[item].any())
            if numbers.unreadable.any():
                has_unreadable[item], unreadable[item] = True, numbers.unreadable
                blank[item] &= ~numbers.unreadable
        has_blank[item] = fits

    if small.size < _THREADED_FROM:
        for item in range(len(columns)):
            read(item)
    else:
        with ThreadPoolExecutor(_THREADS) as pool:
            list(pool.map(np.errstate(all="ignore")(read), range(len(columns))))
    points: Array = small.astype(np.float64) if wide else small
    for item, values in wide.items():
        points[item] = values
    return Marks(
        points,
        blank if has_blank.any() else None,
        unreadable if has_unreadable.any() else None,
        out_of,
    )


def _narrow(values: Array, small: Array, blank: Mask) -> bool | None:
    """Copy whole numbers from 0 to 255 into bytes, and say whether any cell is blank.

    Returns None if the values do not fit.
    """
    any_blank = False
    for start in range(0, len(values), _RUN_CELLS):
        rows = slice(start, start + _RUN_CELLS)
        run, narrowed = values[rows], small[rows]
        np.copyto(narrowed, run, casting="unsafe")
        if run.dtype.kind in "iu":
            if not 0 <= np.bitwise_or.reduce(run) <= 255:
                return None
        elif run.dtype.kind == "f":
            same = narrowed == run
            if not same.all():
                if not (same | np.isnan(run, out=blank[rows])).all():
                    return None
                narrowed *= same
                any_blank = True
    return any_blank

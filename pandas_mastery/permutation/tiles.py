"""Cuts the pairs of n objects into tiles, and spreads work over the cores."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from pandas_mastery.arrays import Floats, Ints

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 8
_WORTH_THREADS = 3e6  # nanoseconds of work
_TILE_OVERHEAD = 5e4  # nanoseconds


@dataclass(frozen=True)
class Tiling:
    """Bands of rows, each cut into tiles of at most `cells` pairs."""

    n: int
    cells: int
    cell_cost: float  # nanoseconds
    least_height: int
    symmetric: bool  # only the pairs i < j are wanted

    def bands(self) -> list[slice]:
        # The part of a band below the diagonal is wasted; past this it costs more than a tile.
        tallest = math.isqrt(int(2 * _TILE_OVERHEAD / self.cell_cost))
        bands, top = [], 0
        while top < self.n:
            width = self.n - top if self.symmetric else self.n
            height = max(min(self.cells // width, tallest), self.least_height)
            height = min(height, math.isqrt(self.cells), self.n - top)
            bands.append(slice(top, top + height))
            top += height
        return bands

    def columns(self, rows: slice) -> Iterator[slice]:
        width = self.cells // (rows.stop - rows.start)
        for left in range(rows.start if self.symmetric else 0, self.n, width):
            yield slice(left, min(left + width, self.n))

    def blank_unwanted(self, tile: Floats, rows: slice, columns: slice) -> None:
        """Zero the diagonal, and what lies below it if the matrices are symmetric."""
        first, last = max(rows.start, columns.start), min(rows.stop, columns.stop)
        if first < last:
            i, j = _unwanted(last - first, self.symmetric)
            tile[..., first - rows.start :, first - columns.start :][..., i, j] = 0


@lru_cache(maxsize=256)
def _unwanted(size: int, symmetric: bool) -> tuple[Ints, ...]:
    return np.tril_indices(size) if symmetric else np.diag_indices(size)


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def spread(work: Callable[[T], R], tasks: Sequence[T], nanoseconds: float) -> Iterator[R]:
    """Do the tasks, on threads if they are long. Results keep their order, so sums never vary."""

    def do(task: T) -> R:
        # With its usual buffer NumPy copies broadcast operands, which takes three times as long.
        usual = np.setbufsize(256)
        try:
            with np.errstate(all="ignore"):
                return work(task)
        finally:
            np.setbufsize(usual)

    if nanoseconds < _WORTH_THREADS:
        yield from map(do, tasks)
        return
    with ThreadPoolExecutor(thread_count()) as pool:
        # On Ctrl-C, map cancels the tasks that have not begun.
        yield from pool.map(do, tasks)

"""A stored matrix."""

import math
from functools import cached_property

import numpy as np

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.permutation.pairs.base import IN_CACHE, SMALL, Pairs, strips
from pandas_mastery.permutation.pairs.ties import LAST_BITS, tie_classes, twin_classes


class Dense(Pairs):
    """A square array, which is neither changed nor, as a rule, copied. Blank pairs are NaN."""

    entry_cost = 1.6
    lookup_cost = 4.0

    def __init__(self, values: Floats, source_size: float = 0.0, *, mirrored: bool = False) -> None:
        """`mirrored` says that the array is known to be exactly symmetric."""
        self.values, self.source_size, self._mirrored = values, source_size, mirrored
        self.keys = np.arange(len(values))

    def subset(self, objects: Ints) -> "Dense":
        part = self.values[objects[:, None], objects]
        return Dense(part, self.source_size, mirrored=self._mirrored)

    @cached_property
    def offset(self) -> float:
        # A typical entry centres the matrix well enough and, unlike the mean, keeps whole numbers.
        neighbours = sorted(filter(math.isfinite, self.values.diagonal(1).tolist()))
        return float(neighbours[len(neighbours) // 2]) if neighbours else 0.0

    @property
    def symmetric(self) -> bool:
        return self._stored[1]

    @property
    def large_means_near(self) -> bool | None:
        own = self.values.diagonal().min()
        return True if own > 0 and own >= self.matrix().max() else None

    @cached_property
    def _stored(self) -> tuple[Floats, bool]:
        """The entries in one run of memory, and whether they are symmetric but for rounding."""
        values = self.values if self.values.flags.forc else np.ascontiguousarray(self.values)
        by_rows, rounded = values if values.flags.c_contiguous else values.T, False
        for strip in () if self._mirrored else strips(self.n):
            above, below = by_rows[strip, strip.start :], by_rows[strip.start :, strip].T
            differs = above != below
            np.fill_diagonal(differs, False)
            if differs.any():
                slack = 10 * LAST_BITS
                ends = above[differs], below[differs]
                if not np.allclose(*ends, slack, slack * abs(self.offset), equal_nan=True):
                    return values, False
                rounded = rounded or not np.isnan(ends[0]).all()
        return (by_rows + by_rows.T) / 2 if rounded else by_rows, True

    def look_up(self, left: Array, right: Array, out: Floats) -> None:
        values = self._stored[0]
        if not values.flags.c_contiguous:
            values, left, right = values.T, right, left
        step = max(1, IN_CACHE // out[0].size)
        for start in range(0, len(out), step):
            part = slice(start, start + step)
            # The places are in range; "clip" only spares NumPy a buffer.
            values.take(left[part] * self.n + right[part], out=out[part], mode="clip")
            out[part] -= self.offset

    def block(self, rows: slice, columns: slice) -> Floats:
        return self._stored[0][rows, columns] - self.offset

    def matrix(self) -> Floats:
        full = self._stored[0].copy()
        np.fill_diagonal(full, 0)
        return full

    def classes(self) -> Array:
        candidates = self.rough_classes()
        if candidates.max() == self.n - 1:
            return self.keys
        return twin_classes(self.matrix(), candidates, LAST_BITS * self.norm / self.n)

    def rough_classes(self) -> Array:
        if self.n > SMALL or not math.isfinite(self.norm):
            return self.keys
        return tie_classes(self.sums.rows, LAST_BITS * self.norm)

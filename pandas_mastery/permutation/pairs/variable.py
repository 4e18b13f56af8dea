"""The gaps between the objects' values of one variable."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.errors import MasteryError
from pandas_mastery.permutation.pairs.base import WORTH_STORING, Pairs
from pandas_mastery.permutation.pairs.dense import Dense
from pandas_mastery.permutation.pairs.sums import Sums, inner


class Gaps(Pairs):
    """|x[i] - x[j]|, or its square. Its sums cost a sort, not a pass over the pairs."""

    entry_cost = 0.9
    lookup_cost = 2.0

    def __init__(self, values: Floats, *, squared: bool = False) -> None:
        self.keys, self.squared = values, squared
        if len(values):
            self.source_size = float(np.abs(values).max() * (np.ptp(values) if squared else 1))

    @property
    def large_means_near(self) -> bool:
        return False

    def subset(self, objects: Ints) -> "Gaps":
        return Gaps(self.keys[objects], squared=self.squared)

    def look_up(self, left: Array, right: Array, out: Floats) -> None:
        np.subtract(left, right, out=out)
        (np.square if self.squared else np.abs)(out, out=out)

    def _add_up(self) -> Sums:
        n, order = self.n, np.argsort(self.keys)
        x = self.keys - self.keys[order[n // 2]]
        total, squares = x.sum(), inner(x, x)
        if self.squared:
            rows = n * x**2 - 2 * total * x + squares
            fourths = 2 * n * inner(x**2, x**2) - 8 * total * inner(x**2, x) + 6 * squares**2
            return Sums.of_symmetric(rows, fourths)
        rows, rising = np.empty(n), x[order]
        rows[order] = (2 * np.arange(1, n + 1) - n) * rising + total - 2 * np.cumsum(rising)
        return Sums.of_symmetric(rows, 2 * n * squares - 2 * total**2)


class TransformedGaps(Pairs):
    """f(|x[i] - x[j]|) for the user's f."""

    entry_cost = 4.0
    lookup_cost = 6.0

    def __init__(self, values: Floats, transform: Callable[[Floats], ArrayLike]) -> None:
        self.keys, self.transform = values, transform

    def subset(self, objects: Ints) -> "TransformedGaps":
        return TransformedGaps(self.keys[objects], self.transform)

    def prepared(self) -> Pairs:
        if self.n <= WORTH_STORING:
            return Dense(self.block(slice(None), slice(None)), mirrored=True)
        gaps = np.linspace(0, np.ptp(self.keys), 9)
        singly = np.concatenate([self._apply(gap) for gap in gaps[:, None]])
        if not np.allclose(singly, self._apply(gaps), rtol=1e-9, atol=0, equal_nan=True):
            raise MasteryError(
                f"Past {WORTH_STORING:,} objects transform= sees the gaps a part at a time, so it "
                "must treat each on its own. Put a number in place of the likes of gaps.max()."
            )
        return self

    def look_up(self, left: Array, right: Array, out: Floats) -> None:
        out[...] = self._apply(np.abs(left - right))

    def _apply(self, gaps: Floats) -> Floats:
        try:
            with np.errstate(all="ignore"):
                return np.asarray(self.transform(gaps.ravel()), dtype=float).reshape(gaps.shape)
        except Exception as error:
            raise MasteryError(
                "transform= must turn an array of gaps into as many numbers, as np.sqrt does. "
                f"It gave {type(error).__name__}: {str(error)[:120]}"
            ) from error

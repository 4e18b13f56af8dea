"""Questions about what a frame's columns hold, answered from a sample of its rows."""

from collections import Counter
from collections.abc import Callable, Hashable
from functools import cached_property

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats
from pandas_mastery.frames.cells import Numbers, read_numbers

SAMPLE_ROWS = 1000
# With fewer students, patterns such as one-hot columns arise by chance.
_ENOUGH_ROWS = 10


def thin(frame: pd.DataFrame, rows: int = SAMPLE_ROWS) -> pd.DataFrame:
    """Take about this many rows, spread over the frame in case it is sorted."""
    return frame if len(frame) <= rows else frame.iloc[:: len(frame) // rows]


class Survey:
    """A frame's headers and, fetched only if they are asked about, some of its cells."""

    def __init__(self, names: list[Hashable], fetch: Callable[[], pd.DataFrame]) -> None:
        self.names = names
        self._fetch = fetch
        self._read: dict[int, Numbers] = {}

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Survey":
        return cls(list(frame.columns.tolist()), lambda: thin(frame))

    @cached_property
    def sample(self) -> pd.DataFrame:
        return self._fetch()

    def numbers(self, position: int) -> Numbers:
        if position not in self._read:
            self._read[position] = read_numbers(self.sample.iloc[:, position], thousands=False)
        return self._read[position]

    def values(self, positions: list[int]) -> Floats:
        """Return these columns' numbers, a row per column."""
        rows = [self.numbers(position).values for position in positions]
        return np.array(rows).reshape(len(positions), len(self.sample))

    def distinct_numbers(self, position: int) -> Floats:
        values = self.numbers(position).values
        return np.unique(values[np.isfinite(values)])

    def holds_numbers(self, positions: list[int]) -> bool:
        readable = np.isfinite(self.values(positions)).sum()
        return bool(readable > sum(self.numbers(p).unreadable.sum() for p in positions))

    def holds_answers(self, positions: list[int]) -> bool:
        """Whether the columns hold text that varies among a few options, as answers do."""
        if self.holds_numbers(positions):
            return False
        options = [self.sample.iloc[:, p].dropna().astype(str).nunique() for p in positions]
        return bool(1 < np.median(options) <= 8)

    def usual_worth(self, positions: list[int]) -> float:
        """Return the points that most of the two-valued columns give for a right answer."""
        votes: Counter[float] = Counter()
        for values in self.values(positions):
            earned, uses = np.unique(values[values > 0], return_counts=True)
            if len(earned) and (values == 0).any() and uses.max() >= 0.7 * uses.sum():
                votes[float(earned[uses.argmax()])] += 1
        return max(votes, key=lambda worth: (votes[worth], worth == 1), default=1.0)

    def is_right_wrong(self, positions: list[int], worth: float) -> bool:
        """Whether nearly all cells are 0 or `worth`. A few bad cells do not unmake an item."""
        values = self.values(positions)
        filled = np.isfinite(values).sum()
        odd = filled - ((values == 0) | (values == worth)).sum()
        return bool(odd <= 0.15 * filled or (odd == 1 and filled >= 4))

    def looks_like_marks(self, position: int) -> bool:
        """Whether the column could be a partial-credit item, or one with an omit code."""
        values = self.numbers(position).values
        return bool((values == 0).any() and np.nanmedian(values) <= 10)

    def states_maximum(self, position: int, below: float | None) -> bool:
        """Whether cells such as "2 / 3" show the column to be a part of the test."""
        return self.numbers(position).out_of < (below or 0)

    def highest(self, positions: list[int]) -> float:
        """Return the sum of these columns' highest values."""
        return float(np.fmax.reduce(self.values(positions), axis=1, initial=0).sum())

    def is_sum(self, position: int, parts: list[int]) -> bool:
        totals = np.nansum(self.values(parts), axis=0)
        return bool(parts and np.isclose(self.numbers(position).values, totals).mean() > 0.8)

    def is_one_hot(self, positions: list[int]) -> bool:
        values = self.values(positions)
        values = values[:, np.isfinite(values).all(axis=0)]
        if values.shape[1] < _ENOUGH_ROWS or not np.isin(values, (0, 1)).all():
            return False
        chosen = values.sum(axis=0)
        return bool(chosen.max() == 1 and chosen.mean() >= 0.4)

    def is_verdict(self, position: int, others: list[int]) -> bool:
        """Whether the column is the others' total at or above some cut, as `passed` is."""
        values, totals = self.numbers(position).values, np.nansum(self.values(others), axis=0)
        high, low = totals[values > 0], totals[values == 0]
        return min(len(high), len(low)) >= _ENOUGH_ROWS and bool(high.min() > low.max())

"""The rows from which a frame's layout is inferred."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.frames.cells import Cells, holds_text, read_numbers
from pandas_mastery.frames.source import Part, Source

SAMPLE_ROWS = 1000


def stride(n_rows: int, wanted: int = SAMPLE_ROWS) -> slice:
    """Pick about this many rows, spread over the frame in case it is sorted."""
    return slice(None, None, max(n_rows // wanted, 1))


class Sample:
    """A frame's headers and, fetched only if they are asked about, some of its cells."""

    def __init__(
        self, source: Source, fetch: Callable[[], Part] | None = None, unused: Ints | None = None
    ) -> None:
        """For one of several tests, `fetch` gives its rows, and its `unused` columns are blank."""
        self.source, self._outline = source, source.outline
        self.headers, self.names = source.outline.headers, source.outline.names
        self.unused = set() if unused is None else set(unused.tolist())
        self._fetch = fetch or (lambda: source.in_hand)
        self._numbers: dict[int, tuple[Floats, int]] = {}

    @cached_property
    def part(self) -> Part:
        """All the rows in hand, of which the other members see a stride."""
        return self._fetch()

    @cached_property
    def rows(self) -> slice:
        return stride(len(self.part.frame))

    def cells(self, position: int) -> Cells:
        return self.part.column(position)[self.rows]

    def frame(self, positions: list[int]) -> pd.DataFrame:
        return self.part.frame.iloc[self.rows, positions]

    def values(self, positions: list[int]) -> Floats:
        """These columns' numbers, a row per column, with NaN for all else."""
        rows = [self.cells(p) if self.is_plain(p) else self._read(p)[0] for p in positions]
        return np.array(rows, dtype=np.float64).reshape(len(positions), -1 if positions else 0)

    def is_plain(self, position: int) -> bool:
        """Whether the dtype alone shows that a column is full of numbers."""
        cells = self._outline.column(position)
        return isinstance(cells, np.ndarray) and cells.dtype.kind in "biu"

    def may_hold_text(self, position: int) -> bool:
        if position >= len(self.headers) and isinstance(self._outline.frame.index, pd.RangeIndex):
            return False
        return holds_text(self._outline.column(position))

    def holds_numbers(self, position: int) -> bool:
        if self.is_plain(position):
            return True
        values, n_unreadable = self._read(position)
        n_numbers = np.count_nonzero(np.isfinite(values))
        if n_numbers or n_unreadable or holds_text(self.cells(position)):
            return bool(n_numbers > n_unreadable)
        # The sample may have missed a column's few numbers.
        return self.source.fold(lambda part: not pd.isna(part.column(position)).all(), any)

    def _read(self, position: int) -> tuple[Floats, int]:
        if position not in self._numbers:
            numbers = read_numbers(self.cells(position), thousands=False)
            self._numbers[position] = numbers.values, int(numbers.unreadable.sum())
        return self._numbers[position]

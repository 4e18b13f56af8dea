"""Where the rows come from: one pandas frame here, or many partitions in `pandas_mastery.dask`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from pandas.api.typing import SeriesGroupBy

from pandas_mastery.arrays import Ints
from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.cells import Cells, distinct_cells
from pandas_mastery.frames.groups import By, Data, Groups, split
from pandas_mastery.frames.loading import refuse_misloaded

T = TypeVar("T")


@dataclass(eq=False)
class Part:
    """Some of the rows, with their groups. The index's levels count as columns, after the last."""

    frame: pd.DataFrame
    groups: Groups
    is_whole: bool = True
    rows: Ints | slice = field(default_factory=lambda: slice(None))  # in the part it was cut from
    kept: dict[Hashable, Any] = field(default_factory=dict)  # what has been read from it

    @cached_property
    def headers(self) -> list[Hashable]:
        return list(self.frame.columns.tolist())

    @cached_property
    def names(self) -> list[Hashable]:
        return [*self.headers, *self.frame.index.names]

    @cached_property
    def arrays(self) -> list[Cells]:
        # A Series for each column would cost a class more than all the rest of its reading.
        return list(self.frame._iter_column_arrays())  # type: ignore[operator]

    def column(self, position: int) -> Cells:
        if position < len(self.arrays):
            return self.arrays[position]
        return self.frame.index.get_level_values(position - len(self.arrays)).values

    def rows_by_label(self, position: int) -> dict[Hashable, Ints]:
        """The rows that have each label of a column. Those with none are under None."""
        if ("rows", position) not in self.kept:
            codes, labels = distinct_cells(self.column(position))
            ends = np.bincount(codes + 1, minlength=len(labels) + 1).cumsum()
            rows = np.split(np.argsort(codes, kind="stable"), ends[:-1])
            self.kept["rows", position] = dict(zip([None, *labels], rows, strict=True))
        found: dict[Hashable, Ints] = self.kept["rows", position]
        return found

    def where(self, choice: tuple[int, Hashable] | None) -> "Part":
        """The rows in which a column has a label."""
        if choice is None:
            return self
        if ("part", choice) not in self.kept:
            rows = self.rows_by_label(choice[0]).get(choice[1], np.arange(0))
            chosen = Part(self.frame.take(rows), self.groups.take(rows), self.is_whole, rows)
            self.kept["part", choice] = chosen
        part: Part = self.kept["part", choice]
        return part


class Source(ABC):
    is_series: bool = False

    @property
    @abstractmethod
    def outline(self) -> Part:
        """A part that shows the columns and the grouping, and costs nothing to get."""

    @property
    @abstractmethod
    def in_hand(self) -> Part:
        """All the rows if they are in memory, and otherwise some from every partition."""

    @abstractmethod
    def fold(self, measure: Callable[[Part], T], add: Callable[[list[T]], T]) -> T:
        """Measure each part, and add up the results."""

    @abstractmethod
    def transform(self, change: Callable[[Part], pd.DataFrame]) -> pd.DataFrame:
        """Return the frame, of this source's kind, that the changed parts make up."""

    @abstractmethod
    def concat(self, frames: list[pd.DataFrame]) -> pd.DataFrame:
        """Put frames of this source's kind end to end."""

    @abstractmethod
    def of(self, frame: Any, by: By) -> "Source":
        """Return a source of this kind for another frame."""

    def together(self, position: int) -> "Source":
        """Return a source in which the rows that share a column's label share a part."""
        return self


class Unopened(ABC):
    """A frame of another library, as its accessor holds it."""

    @abstractmethod
    def open(self, by: By) -> Source: ...


class FrameSource(Source):
    def __init__(self, data: Data, by: By) -> None:
        try:
            self._part = Part(*split(data, by))
        except MasteryError:
            if isinstance(data, pd.DataFrame):
                refuse_misloaded(data)
            raise
        self.is_series = isinstance(data, pd.Series | SeriesGroupBy)

    @property
    def outline(self) -> Part:
        return self._part

    @property
    def in_hand(self) -> Part:
        return self._part

    def fold(self, measure: Callable[[Part], T], add: Callable[[list[T]], T]) -> T:
        return measure(self._part)

    def transform(self, change: Callable[[Part], pd.DataFrame]) -> pd.DataFrame:
        return change(self._part)

    def concat(self, frames: list[pd.DataFrame]) -> pd.DataFrame:
        return pd.concat(frames, ignore_index=True)

    def of(self, frame: Any, by: By) -> Source:
        return FrameSource(frame, by)


def source_of(data: Data | Unopened, by: By) -> Source:
    return data.open(by) if isinstance(data, Unopened) else FrameSource(data, by)

"""Where the rows come from: one pandas frame here, or many partitions in `pandas_mastery.dask`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

import pandas as pd
from pandas.api.typing import SeriesGroupBy

from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.groups import By, Data, Groups, split
from pandas_mastery.frames.mishaps import refuse_misloaded
from pandas_mastery.frames.survey import Survey
from pandas_mastery.reading.sheet import Layout, Sheet, read_sheet

T = TypeVar("T")


@dataclass
class Part:
    """Some of the rows, with their groups."""

    frame: pd.DataFrame
    groups: Groups
    _sheet: Sheet | None = None

    def sheet(self, layout: Layout) -> Sheet:
        if self._sheet is None:
            self._sheet = read_sheet(self.frame, layout, self.groups.codes >= 0)
        return self._sheet


class Source(ABC):
    survey: Survey
    key_names: list[Hashable]
    as_index: bool = True
    is_series: bool = False

    @abstractmethod
    def fold(self, measure: Callable[[Part], T], add: Callable[[list[T]], T]) -> T:
        """Measure each part, and add up the results."""

    @abstractmethod
    def transform(self, change: Callable[[Part], pd.DataFrame]) -> Any:
        """Return the frame that the changed parts make up."""

    def grouped_by(self, by: By) -> "Source":
        return self


class FrameSource(Source):
    def __init__(self, data: Data, by: By) -> None:
        try:
            self.part = Part(*split(data, by))
        except MasteryError:
            if isinstance(data, pd.DataFrame):
                refuse_misloaded(Survey.of(data))
            raise
        self.survey = Survey.of(self.part.frame)
        self.key_names = self.part.groups.key_names
        self.as_index = self.part.groups.as_index
        self.is_series = isinstance(data, pd.Series | SeriesGroupBy)

    def fold(self, measure: Callable[[Part], T], add: Callable[[list[T]], T]) -> T:
        return measure(self.part)

    def transform(self, change: Callable[[Part], pd.DataFrame]) -> pd.DataFrame:
        return change(self.part)


def source_of(data: Data, by: By) -> Source:
    return data.grouped_by(by) if isinstance(data, Source) else FrameSource(data, by)

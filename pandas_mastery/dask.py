"""Puts `.mastery` on Dask DataFrames. Import this module to register it.

Partitions are counted where they lie, and Dask's reduction adds the counts. From there on the
work is the same as for pandas, so results are pandas frames; only `classify` gives a
Dask frame.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from pandas_mastery.accessor import ReadingMethods
from pandas_mastery.errors import MasteryError, show
from pandas_mastery.frames.groups import By, split
from pandas_mastery.frames.source import Part, Source, Unopened
from pandas_mastery.reading.sample import SAMPLE_ROWS, stride

try:
    import dask.dataframe as dd
    from dask.dataframe.extensions import register_dataframe_accessor
except ImportError as error:
    raise ImportError(
        "pandas_mastery.dask needs Dask, which is the `dask` extra of pandas-mastery. "
        'Install it with: pip install "dask[dataframe]"'
    ) from error

T = TypeVar("T")

_LEAST_FROM_A_PARTITION = 50


class DaskSource(Source):
    def __init__(self, frame: Any, by: By) -> None:
        keys = by if isinstance(by, list) else [by]
        if any(isinstance(key, dd.Series | pd.Series | np.ndarray | pd.Grouper) for key in keys):
            raise MasteryError(f"With Dask, by= takes names of columns, not {show(by)}.")
        self._frame, self._by = frame.copy(), by
        self._outline = Part(*split(frame._meta, by), is_whole=False)

    @property
    def outline(self) -> Part:
        return self._outline

    @cached_property
    def in_hand(self) -> Part:
        rows = max(SAMPLE_ROWS // self._frame.npartitions, _LEAST_FROM_A_PARTITION)
        thinned = self._frame.map_partitions(
            lambda partition: partition.iloc[stride(len(partition), rows)].copy(),
            meta=self._frame._meta,
        )
        return Part(*split(thinned.compute(), self._by), is_whole=False)

    def fold(self, measure: Callable[[Part], T], add: Callable[[list[T]], T]) -> T:
        on_part = _on_part(measure, self._by)
        total = self._frame.reduction(
            lambda partition: _boxed(on_part(partition)),
            aggregate=lambda boxes: _boxed(add(boxes["box"].tolist())),
            meta=_boxed(None).iloc[:0],
        )
        result: T = total.compute()["box"].iloc[0]
        return result

    def transform(self, change: Callable[[Part], pd.DataFrame]) -> pd.DataFrame:
        on_part = _on_part(change, self._by)
        changed = self._frame.map_partitions(on_part, meta=on_part(self._frame._meta))
        return cast("pd.DataFrame", changed)

    def concat(self, frames: list[pd.DataFrame]) -> pd.DataFrame:
        return cast("pd.DataFrame", dd.concat(frames))  # type: ignore[no-untyped-call]

    def of(self, frame: Any, by: By) -> Source:
        return DaskSource(frame, by)

    def together(self, position: int) -> Source:
        if position >= len(self.outline.headers):
            return DaskSource(self._frame.shuffle(on_index=True), self._by)
        return DaskSource(self._frame.shuffle(on=self.outline.headers[position]), self._by)


def _on_part(work: Callable[[Part], T], by: By) -> Callable[[pd.DataFrame], T]:
    def run(partition: pd.DataFrame) -> T:
        with np.errstate(all="ignore"):
            return work(Part(*split(partition, by), is_whole=False))

    return run


def _boxed(value: object) -> pd.DataFrame:
    """Dask reduces frames, so any other result travels in the one cell of one."""
    box = np.empty(1, dtype=object)
    box[0] = value
    return pd.DataFrame({"box": box}, dtype=object)


@dataclass(frozen=True)
class _DaskFrame(Unopened):
    """Dask keeps the accessor while the frame changes in place, so each call looks afresh."""

    frame: Any

    def open(self, by: By) -> Source:
        return DaskSource(self.frame, by)


@register_dataframe_accessor("mastery")  # type: ignore[no-untyped-call]
class DaskAccessor(ReadingMethods):
    """The methods of `DataFrame.mastery` that need only sums over the rows, and `classify`."""

    def __init__(self, frame: Any) -> None:
        super().__init__(_DaskFrame(frame))

    def __repr__(self) -> str:
        return ".mastery on a Dask frame. To see what is recognised, print frame.mastery.read()"

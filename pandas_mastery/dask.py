"""Puts `.mastery` on Dask DataFrames. Import this module to register it.

Partitions are counted where they lie, and Dask's reduction adds the counts. From there on the
work is the same as for pandas, so results are pandas frames; only `classify` gives a
Dask frame.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pandas_mastery.accessor import TallyMethods
from pandas_mastery.errors import MasteryError, show
from pandas_mastery.frames.groups import By, split
from pandas_mastery.frames.source import Part, Source
from pandas_mastery.frames.survey import SAMPLE_ROWS, Survey, thin

try:
    import dask.dataframe as dd
    from dask.dataframe.extensions import register_dataframe_accessor
except ImportError as error:
    raise ImportError(
        "pandas_mastery.dask needs Dask, which is the `dask` extra of pandas-mastery. "
        'Install it with: pip install "dask[dataframe]"'
    ) from error

T = TypeVar("T")


class DaskSource(Source):
    def __init__(self, frame: Any, by: By = None) -> None:
        keys = by if isinstance(by, list) else [by]
        if any(isinstance(key, dd.Series | pd.Series | np.ndarray | pd.Grouper) for key in keys):
            raise MasteryError(f"With Dask, by= takes names of columns, not {show(by)}.")
        self._frame, self._by = frame, by
        _, groups = split(frame._meta, by)
        self.key_names = groups.key_names
        self.survey = Survey(frame.columns.tolist(), self._sample)

    def grouped_by(self, by: By) -> Source:
        return self if by is None else DaskSource(self._frame, by)

    def fold(self, measure: Callable[[Part], T], add: Callable[[list[T]], T]) -> T:
        on_part = _on_part(measure, self._by)
        total = self._frame.reduction(
            lambda partition: _boxed(on_part(partition)),
            aggregate=lambda boxes: _boxed(add(boxes["box"].tolist())),
            meta=_boxed(None).iloc[:0],
        )
        result: T = total.compute()["box"].iloc[0]
        return result

    def transform(self, change: Callable[[Part], pd.DataFrame]) -> Any:
        on_part = _on_part(change, self._by)
        return self._frame.map_partitions(on_part, meta=on_part(self._frame._meta))

    def _sample(self) -> pd.DataFrame:
        rows = max(SAMPLE_ROWS // self._frame.npartitions, 20)
        sample: pd.DataFrame = self._frame.map_partitions(
            lambda partition: thin(partition, rows).copy(), meta=self._frame._meta
        ).compute()
        return sample


def _on_part(work: Callable[[Part], T], by: By) -> Callable[[pd.DataFrame], T]:
    def run(partition: pd.DataFrame) -> T:
        with np.errstate(all="ignore"):
            return work(Part(*split(partition, by)))

    return run


def _boxed(value: object) -> pd.DataFrame:
    """Dask reduces frames, so any other result travels in the one cell of one."""
    box = np.empty(1, dtype=object)
    box[0] = value
    return pd.DataFrame({"box": box}, dtype=object)


@register_dataframe_accessor("mastery")  # type: ignore[no-untyped-call]
class DaskAccessor(TallyMethods):
    """The methods of `DataFrame.mastery` that need only the tally, and `classify`."""

    def __init__(self, frame: Any) -> None:
        super().__init__(DaskSource(frame))

    def __repr__(self) -> str:
        return ".mastery on a Dask frame. To see what is recognised, print frame.head(100).mastery"

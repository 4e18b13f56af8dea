"""Puts `.mastery` on pandas objects without loading the package's working parts."""

from typing import Any

import pandas as pd
from pandas.api.typing import DataFrameGroupBy, SeriesGroupBy


class _OnFirstUse:
    """Stands in for `MasteryAccessor`, which is imported when it is first needed."""

    @property
    def _accessor(self) -> Any:
        from pandas_mastery.accessor import MasteryAccessor

        return MasteryAccessor

    def __call__(self, data: Any) -> Any:
        return self._accessor(data)

    def __getattr__(self, name: str) -> Any:
        # For help(pd.DataFrame.mastery.summary). Python's own probes must not start the import.
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._accessor, name)


def register() -> None:
    accessor: Any = _OnFirstUse()
    pd.api.extensions.register_dataframe_accessor("mastery")(accessor)
    pd.api.extensions.register_series_accessor("mastery")(accessor)
    # pandas has no hook for groupby accessors.
    for grouped in (DataFrameGroupBy, SeriesGroupBy):
        grouped.mastery = property(accessor)  # type: ignore[union-attr]

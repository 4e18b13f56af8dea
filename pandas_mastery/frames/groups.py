"""Which group each row is in, and the labels that the groups' results carry."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy, SeriesGroupBy

from pandas_mastery.arrays import Ints
from pandas_mastery.errors import MasteryError, listing, show, suggestion

if TYPE_CHECKING:
    Series: TypeAlias = pd.Series[Any]
    Index: TypeAlias = pd.Index[Any]
    Grouped: TypeAlias = DataFrameGroupBy[Any, Any] | SeriesGroupBy[Any, Any]
else:  # only the stubs are generic
    Series, Index, Grouped = pd.Series, pd.Index, DataFrameGroupBy | SeriesGroupBy

Data: TypeAlias = pd.DataFrame | Series | Grouped
Key: TypeAlias = Hashable | Series | Index | np.ndarray | pd.Grouper
By: TypeAlias = Key | Sequence[Key] | None


@dataclass(frozen=True)
class Groups:
    """The groups of a frame. A frame that is not grouped is one group with no keys."""

    codes: Ints  # each row's position in `keys`; -1 where groupby dropped the row's key
    keys: "pd.Index[Any] | None" = None
    as_index: bool = True

    @classmethod
    def of_keys(cls, keys: "list[pd.Index[Any]]") -> "Groups":
        """Group the keys of several frames, end to end, as if they were rows."""
        first, *rest = [index for index in keys if len(index)] or keys[:1]
        joined = first.append(rest)
        levels = 0 if joined.nlevels == 1 else list(range(joined.nlevels))
        rows = pd.Series(0, index=joined)
        return _from_groupby(rows.groupby(level=levels, observed=True, dropna=False))[1]

    @property
    def count(self) -> int:
        return 1 if self.keys is None else len(self.keys)

    @property
    def key_names(self) -> list[Hashable]:
        """Columns of these names hold the grouping, so they are not data."""
        return [] if self.keys is None else [name for name in self.keys.names if name is not None]

    def among(self, keys: "pd.Index[Any] | None") -> "Groups":
        """Number the rows by another set of keys; rows whose key is not there get -1."""
        if keys is None or self.keys is None or keys is self.keys:
            return self
        merged = Groups.of_keys([keys, self.keys])
        position = np.full(merged.count, -1)
        position[merged.codes[: len(keys)]] = np.arange(len(keys))
        own = np.append(position[merged.codes[len(keys) :]], -1)
        return replace(self, codes=own[self.codes], keys=keys)

    def label(self, table: pd.DataFrame, group: Ints) -> pd.DataFrame:
        """Give row i of a result the keys of `group[i]`."""
        if self.keys is None:
            return table
        table.index = self.keys.take(group)
        if self.as_index:
            return table
        if clash := [name for name in self.key_names if name in table.columns]:
            raise MasteryError(
                f"The group key {listing(clash)} is also a column of the result. "
                "Rename it, or group with as_index=True."
            )
        return table.reset_index()


def split(data: Data, by: By = None) -> tuple[pd.DataFrame, Groups]:
    """Return the rows of a frame, Series or groupby as a frame, with their groups."""
    if isinstance(data, DataFrameGroupBy | SeriesGroupBy):
        if by is not None:
            raise MasteryError("The frame is grouped already. Use groupby or by=, not both.")
        frame, groups = _from_groupby(data)
        if isinstance(data, DataFrameGroupBy):
            # `obj` ignores a selection such as gb[["q1", "q2"]].
            selected = data.head(0).columns
            frame = frame if selected.equals(frame.columns) else frame[selected]
        return frame, groups
    if not isinstance(data, pd.DataFrame | pd.Series):
        library = type(data).__module__.partition(".")[0]
        hint = " Import pandas_mastery.dask, and use its .mastery." if library == "dask" else ""
        raise MasteryError(
            f"Expected a pandas DataFrame, Series or groupby, not {library}'s "
            f"{type(data).__name__}.{hint}"
        )
    if by is None:
        return _as_frame(data), Groups(np.broadcast_to(np.intp(0), len(data)))
    try:
        return _from_groupby(data.groupby(by, observed=True, dropna=False))  # type: ignore[arg-type]
    except KeyError as error:
        known = [*_as_frame(data).columns, *filter(None, data.index.names)]
        raise MasteryError(
            f"by= names {show(error.args[0])}, which is not among {listing(known)}."
            f"{suggestion(error.args[0], known)}"
        ) from None
    except (TypeError, ValueError) as error:
        raise MasteryError(f"pandas cannot group by={show(by)}: {error}.") from None


def _as_frame(data: "pd.DataFrame | pd.Series[Any]") -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    return data.to_frame("score" if data.name is None else data.name)


def _from_groupby(grouped: Any) -> tuple[pd.DataFrame, Groups]:
    # ngroup() and size() number empty categories differently, so pairing them mislabels
    # groups. Aggregating the numbers with the same grouper lets pandas do the pairing.
    frame, grouper = _as_frame(grouped.obj), grouped._grouper
    numbers = grouped.ngroup().fillna(-1).to_numpy(dtype=np.intp)
    options = {name: getattr(grouped, name) for name in ("sort", "observed", "dropna")}
    by_key = pd.Series(numbers, index=frame.index).groupby(grouper, **options).max()
    occupied = np.flatnonzero(by_key.notna())
    position = np.full(numbers.max(initial=0) + 2, -1, dtype=np.intp)
    position[by_key.iloc[occupied].to_numpy(dtype=np.intp)] = occupied
    codes = position[numbers]
    if (shuffle := getattr(grouper, "indexer", None)) is not None:
        # A Grouper with a frequency sorts the rows; put them back.
        order = np.argsort(shuffle)
        frame, codes = frame.take(order), codes[order]
    return frame, Groups(codes, by_key.index, grouped.as_index)

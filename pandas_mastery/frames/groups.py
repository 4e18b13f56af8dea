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
    key_names: tuple[Hashable, ...] = ()  # the columns that hold the grouping, and so are not data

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

    def take(self, rows: Ints) -> "Groups":
        """Return the groups of some of the rows, without those that are left empty."""
        codes = self.codes[rows]
        if self.keys is None:
            return replace(self, codes=codes)
        used = np.unique(codes[codes >= 0])
        codes = np.where(codes >= 0, np.searchsorted(used, codes), -1)
        return replace(self, codes=codes, keys=self.keys.take(used))

    def among(self, keys: "pd.Index[Any] | None") -> "Groups":
        """Number the rows by another set of keys, or with none as one group. The rest get -1."""
        if self.keys is None or keys is self.keys:
            return self
        if keys is None:
            return Groups(np.minimum(self.codes, 0))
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
        if clash := [name for name in self.keys.names if name in table.columns]:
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
        return _as_frame(data), Groups(np.zeros(len(data), dtype=np.intp))
    try:
        keys = [_plain(data, key) for key in by] if isinstance(by, list) else _plain(data, by)
        return _from_groupby(data.groupby(keys, observed=True, dropna=False))
    except KeyError as error:
        known = [*_as_frame(data).columns, *filter(None, data.index.names)]
        raise MasteryError(
            f"by= names {show(error.args[0])}, which is not among {listing(known)}."
            f"{suggestion(error.args[0], known)}"
        ) from None
    except (TypeError, ValueError) as error:
        raise MasteryError(f"pandas cannot group by={show(by)}: {error}.") from None


def _plain(data: "pd.DataFrame | pd.Series[Any]", key: Any) -> Any:
    """A Grouper that only names a key would drop its blanks, and may sort the rows."""
    if type(key) is not pd.Grouper:
        return key
    name, level = (getattr(key, part) for part in ("key", "level"))
    return data.index.get_level_values(level or 0) if name is None else name


def _as_frame(data: "pd.DataFrame | pd.Series[Any]") -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    return data.to_frame("score" if data.name is None else data.name)


def _from_groupby(grouped: Any) -> tuple[pd.DataFrame, Groups]:
    frame = _as_frame(grouped.obj)
    options = {name: getattr(grouped, name) for name in ("sort", "observed", "dropna")}
    if not grouped.dropna and any(_has_blank_dates(frame, key) for key in _key_list(grouped)):
        return _with_blank_dates(grouped, options)
    codes, keys = _numbered(grouped, options)
    if (order := _unsorted(grouped)) is not None:
        frame, codes = frame.take(order), codes[order]
    # A Series may bear a column's name and hold other values, as `df.q01 > 0` does.
    columns = {*grouped.exclusions, *(getattr(key, "key", None) for key in _key_list(grouped))}
    names = tuple(name for name in keys.names if name is not None and name in columns)
    return frame, Groups(codes, keys, grouped.as_index, names)


def _numbered(grouped: Any, options: dict[str, Any]) -> tuple[Ints, Index]:
    numbers = grouped.ngroup().to_numpy(dtype=np.intp, na_value=-1)
    keys = grouped._grouper.result_index
    if keys.nlevels == 1 and keys.dtype.kind not in "mM" and keys.dtype != "category":
        return numbers, keys
    # ngroup() and size() number empty categories differently, so pairing them mislabels
    # groups. Aggregating the numbers with the same grouper lets pandas do the pairing.
    numbered = pd.Series(numbers, index=grouped.obj.index)
    by_key = numbered.groupby(grouped._grouper, **options).max()
    occupied = np.flatnonzero(by_key.notna())
    position = np.full(numbers.max(initial=0) + 2, -1, dtype=np.intp)
    position[by_key.iloc[occupied].to_numpy(dtype=np.intp)] = occupied
    return position[numbers], by_key.index


def _key_list(grouped: Any) -> list[Any]:
    keys = grouped.keys
    is_list = isinstance(keys, list) and any(isinstance(key, pd.Grouper) for key in keys)
    return keys if is_list else [keys]


def _is_frequency(key: object) -> bool:
    return isinstance(key, pd.Grouper) and getattr(key, "freq", None) is not None


def _has_blank_dates(frame: pd.DataFrame, key: Any) -> bool:
    if not _is_frequency(key):
        return False
    dates = frame.index.get_level_values(key.level or 0) if key.key is None else frame[key.key]
    return bool(dates.hasnans)


def _unsorted(grouped: Any) -> Ints | None:
    """A lone Grouper may have sorted the rows. Return the order that puts them back."""
    shuffle = getattr(grouped._grouper, "indexer", None)
    if (
        shuffle is None
        and getattr(grouped.keys, "sort", None) is True
        and not _is_frequency(grouped.keys)
    ):
        shuffle = grouped.keys._indexer_deprecated
    return None if shuffle is None else np.argsort(shuffle)


def _with_blank_dates(grouped: Any, options: dict[str, Any]) -> tuple[pd.DataFrame, Groups]:
    """pandas drops blank dates whatever `dropna` says, so group by each row's period instead."""
    order = _unsorted(grouped)
    frame = _as_frame(grouped.obj if order is None else grouped.obj.take(order))
    keys = []
    dates: list[Hashable] = []
    for key in _key_list(grouped):
        if _is_frequency(key):
            _, periods = _from_groupby(frame.groupby(key, dropna=True))
            assert periods.keys is not None
            dates += periods.key_names
            key = periods.keys.take(periods.codes, allow_fill=True, fill_value=np.nan)
        keys.append(key)
    _, groups = _from_groupby(frame.groupby(keys, as_index=True, **options))
    return frame, replace(groups, as_index=grouped.as_index, key_names=(*groups.key_names, *dates))

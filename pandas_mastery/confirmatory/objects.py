"""The objects of a test, and how columns, Series and arrays are lined up with them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Ints
from pandas_mastery.confirmatory.matrices import BlankRules, Names, require_distinct
from pandas_mastery.confirmatory.matrices.condensed import objects_behind
from pandas_mastery.errors import MasteryError, listing, show
from pandas_mastery.frames.columns import find_column, matching
from pandas_mastery.frames.groups import Index, Series
from pandas_mastery.frames.labels import label_texts

Column: TypeAlias = Series
Variable: TypeAlias = Hashable | Series | Index | np.ndarray | Sequence[object]

BY_POSITION = (np.ndarray, list, range, pd.Index, pd.api.extensions.ExtensionArray)


@dataclass(frozen=True)
class Objects:
    """The rows of a frame that are tested."""

    frame: pd.DataFrame
    rows: Ints
    labels: Names
    groups: Ints
    taken: frozenset[Hashable]  # columns that say something else, and so are never in a profile
    notes: list[str] = field(default_factory=list)
    blanks: BlankRules = field(default_factory=BlankRules)

    def __len__(self) -> int:
        return len(self.rows)

    def column(self, given: Variable, what: str) -> Column:
        """Return a value for each object, from a column's name, a Series or a list."""
        if isinstance(given, pd.Series):
            values = given.iloc[self.by_index(given.index, what)]
        elif is_listed(given):
            values = pd.Series(given)
            if len(values) not in (0, len(self), len(self.frame)) and self._are_headers(values):
                raise MasteryError(
                    f"The {what} is a list of columns. For the distance over them, use "
                    "pm.distance(columns). For a test of each with the others held constant, "
                    "use regress."
                )
            values = values.iloc[self.by_position(len(values), what)]
        else:
            values = column_of(self.frame, given, what).iloc[self.rows]
        return values.set_axis(self.labels)

    def _are_headers(self, values: Column) -> bool:
        return all(isinstance(value, str) and value in self.frame.columns for value in values)

    def by_position(self, length: int, what: str) -> Ints:
        if length == len(self.frame):
            return self.rows
        if length == len(self):
            return np.arange(length)
        n = objects_behind(length)
        condensed = "" if n is None else f" (or, as condensed distances, {n:,})"
        raise MasteryError(
            f"The {what} is for {length:,} objects{condensed}, and the frame has {len(self):,}."
        )

    def by_index(self, index: Names, what: str) -> Ints:
        """As `by_label`, but the frame's own index will do when the labels are in a column."""
        relabelled = index.equals(self.frame.index) and not self.labels.equals(index)
        if relabelled and (index.unique().get_indexer(self.labels) < 0).any():
            return self.rows
        return self.by_label(index, what)

    def by_label(self, labels: Names, what: str) -> Ints:
        """Find each object among the labels of a Series or matrix, which may hold others too."""
        if labels.equals(self.labels):
            return np.arange(len(self))
        if labels.equals(self.frame.index) and self.labels.equals(labels[self.rows]):
            return self.rows
        theirs = pd.Index(require_distinct(labels, f"The {what}'s labels"))
        places = theirs.get_indexer(pd.Index(require_distinct(self.labels, "The frame's labels")))
        if (places >= 0).all():
            return places
        spare = labels.delete(places[places >= 0].tolist())
        raise MasteryError(
            f"The {what} is matched by label, and lacks {listing(self.labels[places < 0])}. "
            + (f"It has {listing(spare)} instead. " if len(spare) else "")
            + (
                self._index_hint(labels)
                or "Mend the labels, or match by position with .to_numpy()."
            )
        )

    def locate(self, names: Column, what: str) -> Ints:
        """Find which object each name stands for."""
        codes, distinct = pd.factorize(names, use_na_sentinel=False)
        places = np.full(len(distinct), -1)
        if self.labels.is_unique:
            places = self.labels.get_indexer(distinct)
        if (places < 0).any():
            ours = pd.Index(require_distinct(self.labels, "The frame's labels"))
            places = ours.get_indexer(pd.Index(label_texts(distinct)))
        if (places < 0).any():
            raise MasteryError(
                f"The {what} names {listing(distinct[places < 0])}, which the frame's index lacks. "
                + (self._index_hint(distinct) or "Add those rows, or drop those edges.")
            )
        return places[codes]

    def _index_hint(self, labels: Names) -> str:
        wanted = set(label_texts(labels[:200]))
        for name, column in self.frame.iloc[:200, :5].items():
            if len(wanted.intersection(label_texts(column))) > len(wanted) / 2:
                return f"The labels seem to be a column: use df.set_index({show(name)})."
        return ""


def is_listed(given: object) -> bool:
    """Whether it is a run of single values."""
    return isinstance(given, (pd.Series, *BY_POSITION)) and getattr(given, "ndim", 1) == 1


def is_name(given: object) -> bool:
    return isinstance(given, str | int | float | np.generic | tuple) and pd.api.types.is_hashable(
        given
    )


def column_of(frame: pd.DataFrame, name: Any, what: str) -> Column:
    """Return the column or index level of this name."""
    if not is_name(name):
        raise MasteryError(f"The {what} cannot be read from {type(name).__name__}.")
    headers: list[Hashable] = list(frame.columns)
    levels: list[Hashable] = list(frame.index.names)
    if not matching(headers, name) and any(level is not None for level in levels):
        for level in matching(levels, name):
            return frame.index.get_level_values(level).to_series()
    return frame.iloc[:, find_column(headers, name, what)]


def headers_named(frame: pd.DataFrame, names: list[Hashable]) -> frozenset[Hashable]:
    headers: list[Hashable] = list(frame.columns) if names else []
    known = set(headers)
    return frozenset(
        header
        for name in names
        for header in ([name] if name in known else [headers[p] for p in matching(headers, name)])
    )

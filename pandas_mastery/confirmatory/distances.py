"""Recipes for the distances between profiles."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats
from pandas_mastery.confirmatory.objects import Column, Objects
from pandas_mastery.confirmatory.profiles import named_columns, read_profiles
from pandas_mastery.confirmatory.structures import Structure
from pandas_mastery.confirmatory.variables import as_numbers
from pandas_mastery.errors import MasteryError, Question, listing, show
from pandas_mastery.frames.cells import read_numbers
from pandas_mastery.frames.groups import Index
from pandas_mastery.frames.headers import is_unnamed
from pandas_mastery.permutation import pairs


@dataclass(frozen=True, eq=False)
class Distance(Structure):
    columns: Sequence[Hashable] | str | None = None
    metric: str = "euclidean"
    standardize: bool = False

    def build(self, objects: Objects, what: str) -> pairs.Pairs:
        try:
            profiles = read_profiles(objects, self.columns)
        except Question as question:
            question.offers = [(case, self._in_full(code, what)) for case, code in question.offers]
            raise
        return self._among(profiles, objects)

    def _in_full(self, offer: str, what: str) -> str:
        """Make an offer of columns keep this recipe's place in the call, and its other settings."""
        if not offer.startswith("proximity=pm.distance("):
            return offer
        settings = f", metric={self.metric!r}" * (self.metric != "euclidean")
        settings += ", standardize=True" * self.standardize
        return f"{what}{offer.removeprefix('proximity')[:-1]}{settings})"

    def _among(self, profiles: Floats, objects: Objects) -> pairs.Pairs:
        if self.metric == "jaccard" and not np.isin(profiles, (0, 1)).all():
            objects.notes.append("Jaccard distances use presence and absence, not amounts.")
        return pairs.Distances(profiles, self.metric, standardize=self.standardize)

    def names(self, frame: pd.DataFrame) -> list[Hashable]:
        return [] if self.columns is None else named_columns(frame, self.columns)


@dataclass(frozen=True, eq=False, kw_only=True)
class DistanceIn(Distance):
    """Distances over all the columns of another frame, or of an array."""

    table: pd.DataFrame | np.ndarray = field(repr=False)

    def build(self, objects: Objects, what: str) -> pairs.Pairs:
        table = pd.DataFrame(self.table)
        if isinstance(self.table, np.ndarray):
            rows = objects.by_position(len(table), f"{what}'s array")
        else:
            if unnamed := [name for name in table.columns if is_unnamed(name)]:
                raise MasteryError(
                    f"The {what}'s frame has the column {show(unnamed[0])}, which may label its "
                    "rows. Read the file with index_col=0, or name the column."
                )
            if wordy := [name for name, cells in table.items() if _is_text(cells)]:
                raise MasteryError(
                    f"pm.distance uses every column of a frame, and there are no numbers in "
                    f"{listing(wordy)}. Drop those columns, or make the rows' labels the index."
                )
            rows = objects.by_index(table.index.to_flat_index(), f"{what}'s frame")
            objects.notes.append(f"The {what}'s distances are over {listing(table.columns, 12)}.")
        columns = (column for _, column in table.iloc[rows].items())
        return self._among(np.column_stack([as_numbers(c, "column") for c in columns]), objects)

    def own_labels(self) -> Index:
        return pd.DataFrame(self.table).index


def _is_text(column: Column) -> bool:
    ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered
    return column.dtype.kind == "O" and not ordered and bool(read_numbers(column).unreadable.all())

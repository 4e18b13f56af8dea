"""Recipes for matrices. Each is followed once the frame, and so the objects, are known."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pandas_mastery.arrays import Floats
from pandas_mastery.confirmatory.matrices import read_sparse
from pandas_mastery.confirmatory.matrices.condensed import to_square
from pandas_mastery.confirmatory.objects import (
    Column,
    Objects,
    Variable,
    is_listed,
    is_name,
)
from pandas_mastery.confirmatory.variables import as_labels, as_numbers, holds_labels
from pandas_mastery.errors import MasteryError, listing
from pandas_mastery.frames.groups import Index
from pandas_mastery.permutation import pairs
from pandas_mastery.permutation.pairs.base import require_storable


@runtime_checkable
class DistanceMatrix(Protocol):
    """scikit-bio's labelled matrix, which is known by its attributes."""

    @property
    def ids(self) -> Sequence[Hashable]: ...

    @property
    def data(self) -> ArrayLike: ...


class Structure(ABC):
    """A recipe for a matrix, as made by `pm.same`, `pm.distance` and the other builders."""

    @abstractmethod
    def build(self, objects: Objects, what: str) -> pairs.Pairs: ...

    def names(self, frame: pd.DataFrame) -> list[Hashable]:
        """The columns that it uses."""
        return []

    def own_labels(self) -> Index | None:
        """The objects that it knows of without a frame."""
        return None

    def matrix(self, data: pd.DataFrame | None = None) -> pd.DataFrame:
        """Return the matrix that a test would use, with zeros on its diagonal.

        Parameters
        ----------
        data : DataFrame, optional
            A row per object. It is needed if the builder names columns.

        Examples
        --------
        Ann and Bo are team-mates:

        >>> people = pd.DataFrame({"team": ["red", "red", "blue"]}, index=["Ann", "Bo", "Cy"])
        >>> pm.same("team").matrix(people)
             Ann   Bo   Cy
        Ann  0.0  1.0  0.0
        Bo   1.0  0.0  0.0
        Cy   0.0  0.0  0.0
        """
        if data is None and (own := self.own_labels()) is not None:
            data = pd.DataFrame(index=own)
        if not isinstance(data, pd.DataFrame) or not len(data):
            raise MasteryError("Pass a frame with a row for each object, as in .matrix(df).")
        n, labels = len(data), data.index.to_flat_index()
        require_storable(n, "matrix()", "Pass a sample of the rows.")
        objects = Objects(data, np.arange(n), labels, np.zeros(n, np.intp), frozenset())
        with np.errstate(all="ignore"):
            values = self.build(objects, "structure").prepared().matrix()
        return pd.DataFrame(values, labels, labels, copy=False)


def names_of(*variables: Any) -> list[Hashable]:
    named = (x if is_name(x) else getattr(x, "name", None) for x in variables)
    return [name for name in named if name is not None]


@dataclass(frozen=True, eq=False)
class OfVariable(Structure):
    """A bare variable, whose values say whether it is labels or amounts."""

    x: Variable

    def build(self, objects: Objects, what: str) -> pairs.Pairs:
        return self.compare(objects.column(self.x, what), what)

    def compare(self, column: Column, what: str) -> pairs.Pairs:
        if holds_labels(column, what):
            return pairs.LabelMatches(as_labels(column, what), same=False)
        return pairs.Gaps(as_numbers(column, what))

    def names(self, frame: pd.DataFrame) -> list[Hashable]:
        return names_of(self.x)

    def own_labels(self) -> Index | None:
        return pd.Series(self.x).index if is_listed(self.x) else None


class Grouping(OfVariable):
    """A bare variable in a call that compares groups, which says that whole numbers are labels."""

    def compare(self, column: Column, what: str) -> pairs.Pairs:
        if column.dtype.kind == "f" and (column % 1 > 0).any():
            return super().compare(column, what)
        return pairs.LabelMatches(as_labels(column, what), same=False)


@dataclass(frozen=True, eq=False)
class Matching(OfVariable):
    same: bool

    def compare(self, column: Column, what: str) -> pairs.Pairs:
        return pairs.LabelMatches(as_labels(column, what), same=self.same)


@dataclass(frozen=True, eq=False)
class AbsDiff(OfVariable):
    transform: Callable[[Floats], ArrayLike] | None

    def compare(self, column: Column, what: str) -> pairs.Pairs:
        values = as_numbers(column, what)
        if self.transform is None:
            return pairs.Gaps(values)
        return pairs.TransformedGaps(values, self.transform)


class SquaredDiff(OfVariable):
    def compare(self, column: Column, what: str) -> pairs.Pairs:
        return pairs.Gaps(as_numbers(column, what), squared=True)


@dataclass(frozen=True, eq=False)
class Square(Structure):
    """A matrix that the user gave: a frame, an array or a sparse matrix."""

    given: Any

    def build(self, objects: Objects, what: str) -> pairs.Pairs:
        if isinstance(self.given, pd.DataFrame):
            matrix = objects.blanks.read(self.given, what)
            whole: pairs.Pairs = pairs.Dense(matrix.values)
            places = objects.by_label(matrix.labels, what)
            objects.notes.extend(matrix.notes)
            if whole.n > len(objects.frame):
                unused = matrix.labels.delete(places.tolist())
                objects.notes.append(f"The {what} also has {listing(unused)}, left out.")
        else:
            whole = self._unlabelled(objects, what)
            places = objects.by_position(whole.n, what)
        return whole if np.array_equal(places, np.arange(whole.n)) else whole.subset(places)

    def _unlabelled(self, objects: Objects, what: str) -> pairs.Pairs:
        shape = self.given.shape
        if len(shape) != 2 or shape[0] != shape[1] or self.given.dtype.kind in "cmMV":
            raise MasteryError(
                f"The {what} must be a square matrix of numbers, not {self.given.dtype} of "
                f"shape {shape}. For distances between rows, use pm.distance()."
            )
        if isinstance(self.given, np.ndarray):
            return pairs.Dense(
                objects.blanks.read(pd.DataFrame(self.given, copy=False), what).values
            )
        return pairs.Network(shape[0], *read_sparse(self.given, what, objects.blanks))


def labelled_frame(matrix: DistanceMatrix) -> pd.DataFrame:
    values, labels = np.asarray(matrix.data), pd.Index(list(matrix.ids))
    square = to_square(values, "matrix") if values.ndim == 1 else values
    return pd.DataFrame(square, labels, labels, copy=False)

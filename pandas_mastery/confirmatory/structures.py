"""Recipes for matrices. Each is followed once the frame, and so the objects, are known."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from pandas_mastery.arrays import Floats
from pandas_mastery.confirmatory.matrices import read_matrix, read_sparse
from pandas_mastery.confirmatory.objects import (
    BY_POSITION,
    Column,
    Objects,
    Variable,
    column_of,
    is_name,
)
from pandas_mastery.confirmatory.profiles import named_columns, read_profiles
from pandas_mastery.confirmatory.variables import as_labels, as_numbers, holds_labels
from pandas_mastery.errors import MasteryError, listing
from pandas_mastery.permutation import pairs


class Structure(ABC):
    """A recipe for a matrix, as made by `pm.same`, `pm.distance` and the other builders."""

    @abstractmethod
    def build(self, objects: Objects, what: str) -> pairs.Pairs: ...

    def names(self, frame: pd.DataFrame) -> list[Hashable]:
        """The columns that it uses."""
        return []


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
            return pairs.Labels(as_labels(column, what), same=False)
        return pairs.Gaps(as_numbers(column, what))

    def names(self, frame: pd.DataFrame) -> list[Hashable]:
        return names_of(self.x)


@dataclass(frozen=True, eq=False)
class Matching(OfVariable):
    same: bool

    def compare(self, column: Column, what: str) -> pairs.Pairs:
        return pairs.Labels(as_labels(column, what), same=self.same)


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
class Distance(Structure):
    columns: Sequence[Hashable] | str | None = None
    metric: str = "euclidean"
    standardize: bool = False

    def build(self, objects: Objects, what: str) -> pairs.Pairs:
        profiles = read_profiles(objects, self.columns)
        return pairs.Distances(profiles, self.metric, standardize=self.standardize)

    def names(self, frame: pd.DataFrame) -> list[Hashable]:
        return [] if self.columns is None else named_columns(frame, self.columns)


@dataclass(frozen=True, eq=False)
class Adjacent(Structure):
    row: Variable
    seat: Variable

    def build(self, objects: Objects, what: str) -> pairs.Pairs:
        rows = as_labels(objects.column(self.row, "row"), "row")
        seats = as_numbers(objects.column(self.seat, "seat"), "seat")
        if (seats % 1).any():
            raise MasteryError(
                f"Seats are numbered in whole steps, not {listing(seats[seats % 1 > 0])}."
            )
        rows = objects.groups * len(objects) + rows
        order = np.lexsort((seats, rows))
        steps = np.where(np.diff(rows[order]) == 0, np.diff(seats[order]), np.inf)
        if (shared := np.flatnonzero(steps == 0)).size:
            raise MasteryError(
                f"{listing(objects.labels[order[np.union1d(shared, shared + 1)]])} share seats. "
                "For several rooms, group with by= or give each room's rows their own labels."
            )
        left, right = order[:-1][steps == 1], order[1:][steps == 1]
        ends = np.append(left, right), np.append(right, left)
        return pairs.Network(len(objects), *ends, np.ones(2 * len(left)))

    def names(self, frame: pd.DataFrame) -> list[Hashable]:
        return names_of(self.row, self.seat)


@dataclass(frozen=True, eq=False)
class Links(Structure):
    edges: pd.DataFrame
    source: Hashable
    target: Hashable
    weight: Hashable | None
    directed: bool

    def build(self, objects: Objects, what: str) -> pairs.Pairs:
        n, edges = len(objects), self.edges
        sources, targets = (
            objects.locate(column_of(edges, end, "edge list"), "edge list")
            for end in (self.source, self.target)
        )
        weights = np.ones(len(edges))
        if self.weight is not None:
            weights = as_numbers(column_of(edges, self.weight, "weight"), "weight")
        if not self.directed:
            sources, targets = np.append(sources, targets), np.append(targets, sources)
            weights = np.tile(weights, 2)
        _, once, which = np.unique(sources * n + targets, return_index=True, return_inverse=True)
        if (clash := (weights != weights[once][which]) & (sources != targets)).any():
            link = objects.labels[[sources[clash][0], targets[clash][0]]]
            raise MasteryError(
                f"The edge list gives the link of {listing(link)} two weights. Combine them"
                + ("." if self.directed else ", or pass directed=True if each way has its own.")
            )
        return pairs.Network(n, sources[once], targets[once], weights[once])


@dataclass(frozen=True, eq=False)
class Square(Structure):
    """A matrix that the user gave: a frame, an array or a sparse matrix."""

    given: Any

    def build(self, objects: Objects, what: str) -> pairs.Pairs:
        if isinstance(self.given, pd.DataFrame):
            matrix = read_matrix(self.given, what).unpadded(what, objects.blanks)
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
            matrix = read_matrix(pd.DataFrame(self.given, copy=False), what)
            return pairs.Dense(matrix.unpadded(what, objects.blanks).values)
        return pairs.Network(shape[0], *read_sparse(self.given, what, objects.blanks))


def interpret(given: Any, what: str) -> Structure:
    """Make a recipe of whatever was passed as `structure` or `proximity`."""
    if isinstance(given, Structure):
        return given
    if isinstance(given, list) and given and isinstance(given[0], list):
        given = np.array(given, dtype=object)
    if isinstance(given, pd.DataFrame) or (isinstance(given, np.ndarray) and given.ndim != 1):
        return Square(given)
    if is_name(given) or isinstance(given, (pd.Series, *BY_POSITION)):
        return OfVariable(given)
    if scipy.sparse.issparse(given):
        return Square(given)
    raise MasteryError(
        f"{what}= takes a column's name, a Series, a square matrix or a builder such as "
        f"pm.different(x), not {type(given).__name__}."
    )

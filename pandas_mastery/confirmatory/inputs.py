"""From a frame and a call's arguments to the matrices that are compared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Ints
from pandas_mastery.confirmatory.distances import Distance
from pandas_mastery.confirmatory.matrices import BlankRules, Names, holds_matrix
from pandas_mastery.confirmatory.matrices.condensed import (
    objects_behind,
    refuse_condensed,
    to_square,
)
from pandas_mastery.confirmatory.objects import (
    Objects,
    column_of,
    headers_named,
    is_listed,
    is_name,
)
from pandas_mastery.confirmatory.recipes import interpret
from pandas_mastery.confirmatory.structures import (
    DistanceMatrix,
    Grouping,
    OfVariable,
    Square,
    Structure,
    labelled_frame,
    names_of,
)
from pandas_mastery.confirmatory.variables import as_labels
from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.groups import By, Groups, split
from pandas_mastery.frames.loading import refuse_misloaded
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.pairs import Dense

_EACH_ROW_AN_OBJECT = " If each row is an object, add proximity=pm.distance([{}])."


@dataclass(frozen=True)
class ProximityArguments:
    """What a call says about the objects and their proximities."""

    data: Any
    proximity: Any
    blanks: BlankRules
    strata: Any = None
    by: By = None


@dataclass(frozen=True)
class Inputs:
    """A call's objects and their matrices, with the recipe of each one after the proximity."""

    objects: Objects
    groups: Groups
    whole: Comparison
    recipes: list[Structure]

    @cached_property
    def label_names(self) -> Names:
        """The structure's labels as they were written, by their codes."""
        recipe = self.recipes[0]
        if not isinstance(recipe, OfVariable):
            raise TypeError("The structure is not labels.")
        firsts = np.unique(self.whole.labels.codes, return_index=True)[1]
        return pd.Index(self.objects.column(recipe.x, "structure").iloc[firsts])

    def by_group(self) -> Iterator[Comparison]:
        if self.groups.keys is None:
            yield self.whole
            return
        sizes = np.bincount(self.objects.groups, minlength=self.groups.count)
        order = np.argsort(self.objects.groups, kind="stable")
        yield from map(self.whole.subset, np.split(order, sizes.cumsum()[:-1]))


@np.errstate(all="ignore")
def read_inputs(
    arguments: ProximityArguments,
    structures: Sequence[tuple[str, object]],
    *,
    profiles: bool = True,
    labelled: bool = False,
) -> Inputs:
    """With no proximity the frame speaks for itself, as a matrix or, if allowed, as profiles.

    Each structure comes with its name in messages. `labelled` says that the first is labels.
    """
    data, proximity, notes = _as_pandas(arguments.data, arguments.proximity)
    frame, groups = split(data, arguments.by)
    recipes = [interpret(given, what, len(frame)) for what, given in structures]
    if labelled and type(recipes[0]) is OfVariable:
        recipes[0] = Grouping(recipes[0].x)
    near = None if proximity is None else interpret(proximity, "proximity", len(frame))
    used = [name for recipe in (*recipes, near) if recipe for name in recipe.names(frame)]
    taken = headers_named(frame, [*used, *names_of(arguments.strata), *groups.key_names])
    matrix, rows = None, np.arange(len(frame))
    if near is None and len(frame):
        if holds_matrix(frame, taken):
            matrix = arguments.blanks.read(frame, "matrix", taken)
        elif profiles:
            refuse_misloaded(frame)
            if _suits_pairs(recipes[0], frame):
                refuse_condensed(frame, "frame", taken, _EACH_ROW_AN_OBJECT)
            rows = _filled_rows(frame)
        else:
            raise MasteryError(
                "The frame is not a square matrix of weights, so say who is near whom: "
                "proximity=pm.links(...), pm.adjacent(...), pm.same(...) or a matrix."
            )
    if matrix is not None:
        labels, rows = matrix.labels, matrix.rows
        notes += matrix.notes
    else:
        labels = frame.index.to_flat_index()[rows]
        if len(rows) < len(frame):
            notes.append(f"Empty rows left out: {len(frame) - len(rows):,}.")
    grouped = np.flatnonzero(groups.codes[rows] >= 0)
    if not len(grouped):
        raise MasteryError("The frame has no rows to test.")
    if not (everyone := len(grouped) == len(rows)):
        labels, rows = labels[grouped], rows[grouped]
    objects = Objects(frame, rows, labels, groups.codes[rows], taken, notes, arguments.blanks)
    built = [r.build(objects, what) for r, (what, _) in zip(recipes, structures, strict=True)]
    if matrix is None:
        built.insert(0, (near or Distance()).build(objects, "proximity"))
    else:
        built.insert(0, Dense(matrix.values) if everyone else Dense(matrix.values).subset(grouped))
    strata = None
    if arguments.strata is not None:
        strata = as_labels(objects.column(arguments.strata, "strata"), "strata")
    return Inputs(objects, groups, Comparison.within(built, strata), recipes)


def _as_pandas(data: Any, proximity: object) -> tuple[Any, object, list[str]]:
    """Make a frame of a bare matrix, and say where its proximities are."""
    notes = []
    if isinstance(data, np.ndarray) and data.ndim == 1:
        data = to_square(data, "array")
        notes.append(f"The array was read as the condensed distances of {len(data):,} objects.")
    if isinstance(data, np.ndarray) and data.ndim == 2 and data.dtype.kind in "biufO":
        data = pd.DataFrame(data, copy=False)
        if proximity is None and data.shape[0] != data.shape[1]:
            proximity = Distance(list(data.columns))
    elif isinstance(data, DistanceMatrix) and not isinstance(data, pd.DataFrame | pd.Series):
        data = labelled_frame(data)
    elif hasattr(type(data), "tocoo"):
        proximity = data if proximity is None else proximity
        data = pd.DataFrame(index=range(data.shape[0]))
    return data, proximity, notes


def _suits_pairs(structure: Structure, frame: pd.DataFrame) -> bool:
    """Whether the structure would make sense if the frame's rows were pairs of objects."""
    n = objects_behind(len(frame))
    if isinstance(structure, Square):
        return bool(structure.given.shape != (len(frame), len(frame)))
    if n is None or not isinstance(structure, OfVariable):
        return False
    x = column_of(frame, structure.x, "structure") if is_name(structure.x) else structure.x
    if not is_listed(x):
        return False
    values = pd.Series(x)
    bare_amounts = type(structure) is OfVariable and values.dtype.kind in "iuf"
    return len(values) == n or (bare_amounts and values.nunique() > 2)


def _filled_rows(frame: pd.DataFrame) -> Ints:
    """Leave out the empty rows that spreadsheets put in and below a table."""
    if frame.shape[1] < 2 or not frame.iloc[:, 0].hasnans:
        return np.arange(len(frame))
    return np.flatnonzero(frame.notna().any(axis=1))

"""From a frame and a call's arguments to the two matrices that are compared."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Ints
from pandas_mastery.confirmatory.matrices import Blanks, holds_matrix, read_matrix
from pandas_mastery.confirmatory.matrices.condensed import objects_behind, refuse_condensed
from pandas_mastery.confirmatory.objects import (
    Objects,
    column_of,
    headers_named,
    is_listed,
    is_name,
)
from pandas_mastery.confirmatory.structures import (
    Distance,
    OfVariable,
    Square,
    Structure,
    interpret,
    names_of,
)
from pandas_mastery.confirmatory.variables import as_labels
from pandas_mastery.errors import MasteryError
from pandas_mastery.frames.groups import By, Data, Groups, split
from pandas_mastery.frames.loading import refuse_misloaded
from pandas_mastery.permutation.pairs import Dense, Pairs

_EACH_ROW_AN_OBJECT = " If each row is an object, add proximity=pm.distance([{}])."


@dataclass(frozen=True)
class Study:
    objects: Objects
    groups: Groups
    proximity: Pairs
    structure: Pairs
    strata: Ints

    def by_group(self) -> Iterator[tuple[Pairs, Pairs, Ints]]:
        if self.groups.keys is None:
            yield self.proximity, self.structure, self.strata
            return
        sizes = np.bincount(self.objects.groups, minlength=self.groups.count)
        for members in np.split(
            np.argsort(self.objects.groups, kind="stable"), sizes.cumsum()[:-1]
        ):
            yield (
                self.proximity.subset(members),
                self.structure.subset(members),
                self.strata[members],
            )


@np.errstate(all="ignore")
def read_study(
    data: Data,
    structure: Structure,
    proximity: Any,
    strata: Any = None,
    by: By = None,
    *,
    blanks: Blanks,
    profiles: bool = True,
) -> Study:
    """With no `proximity` the frame speaks for itself, as a matrix or as profiles."""
    frame, groups = split(data, by)
    recipe = None if proximity is None else interpret(proximity, "proximity")
    used = [*structure.names(frame), *names_of(strata), *groups.key_names]
    taken = headers_named(frame, used if recipe is None else used + recipe.names(frame))
    matrix, rows = None, np.arange(len(frame))
    if recipe is None and len(frame):
        if holds_matrix(frame, taken):
            matrix = read_matrix(frame, "matrix", taken).unpadded("matrix", blanks)
        elif profiles:
            refuse_misloaded(frame)
            if _suits_pairs(structure, frame):
                refuse_condensed(frame, "frame", taken, _EACH_ROW_AN_OBJECT)
            rows = _filled_rows(frame)
        else:
            raise MasteryError(
                "The frame is not a square matrix of weights, so say who is near whom: "
                "proximity=pm.links(...), pm.adjacent(...), pm.same(...) or a matrix."
            )
    labels = frame.index.to_flat_index()[rows] if matrix is None else matrix.labels
    rows = rows if matrix is None else matrix.rows
    grouped = np.flatnonzero(groups.codes[rows] >= 0)
    if not len(grouped):
        raise MasteryError("The frame has no rows to test.")
    objects = Objects(
        frame, rows[grouped], labels[grouped], groups.codes[rows[grouped]], taken, blanks=blanks
    )
    if matrix is None and len(rows) < len(frame):
        objects.notes.append(f"Empty rows left out: {len(frame) - len(rows):,}.")
    hypothesis = structure.build(objects, "structure" if profiles else "value")
    if matrix is None:
        near = (recipe or Distance()).build(objects, "proximity")
    else:
        objects.notes.extend(matrix.notes)
        near = Dense(matrix.values)
        near = near if len(grouped) == len(rows) else near.subset(grouped)
    blocks = np.zeros(len(objects), dtype=np.intp)
    if strata is not None:
        blocks = as_labels(objects.column(strata, "strata"), "strata")
    return Study(objects, groups, near, hypothesis, blocks)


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

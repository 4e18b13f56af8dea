"""Chooses and reads the columns that make up each row's profile."""

import re
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats
from pandas_mastery.confirmatory.objects import Column, Objects, column_of
from pandas_mastery.confirmatory.variables import as_numbers
from pandas_mastery.errors import MasteryError, listing
from pandas_mastery.frames.cells import read_numbers
from pandas_mastery.frames.headers import is_identifier, names_a_grouping
from pandas_mastery.frames.recognition import find_profile_items


def named_columns(frame: pd.DataFrame, columns: Sequence[Hashable] | str) -> list[Hashable]:
    """Expand a name, or a regular expression as in `DataFrame.filter`, into a list of names."""
    if not isinstance(columns, str):
        return list(columns)
    try:
        pattern = re.compile(columns)
    except re.error:
        return [columns]
    matches: list[Hashable] = [name for name in frame.columns if pattern.search(str(name))]
    return [columns] if columns in matches or not matches else matches


def read_profiles(objects: Objects, columns: Sequence[Hashable] | str | None) -> Floats:
    frame = objects.frame
    if columns is None:
        chosen = [frame.iloc[:, place] for place in _choose(objects)]
    else:
        chosen = [column_of(frame, name, "profile") for name in named_columns(frame, columns)]
    kept = (column.iloc[objects.rows].set_axis(objects.labels) for column in chosen)
    return np.column_stack([as_numbers(column, "profile column") for column in kept])


def _choose(objects: Objects) -> list[int]:
    frame = objects.frame
    if items := find_profile_items(frame, objects.taken):
        return items
    places = [
        place
        for place, name in enumerate(frame.columns)
        if name not in objects.taken
        and not (is_identifier(name) or names_a_grouping(name))
        and _is_numeric(frame.iloc[:, place])
    ]
    if not places:
        raise MasteryError(
            "The frame is not a matrix, as its row and column labels differ, and none of "
            f"{listing(frame.columns) or 'its columns'} is a score to measure distance on. "
            "Say what is near what, as in proximity=pm.distance(columns)."
        )
    objects.notes.append(f"Distances are over {listing(frame.columns[places], 12)}.")
    return places


def _is_numeric(column: Column) -> bool:
    """One bad cell does not make a column text: it is reported later."""
    if isinstance(column.dtype, pd.CategoricalDtype) or column.dtype.kind in "mM":
        return False
    numbers = read_numbers(column, thousands=False)
    return bool(np.isfinite(numbers.values).sum() > numbers.unreadable.sum())

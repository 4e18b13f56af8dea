"""A matrix's triangle written as one column, as by SciPy's `pdist` and R's `dist`."""

import math
from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd
import scipy

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.confirmatory.matrices.evidence import read_cells
from pandas_mastery.errors import MasteryError, show


def objects_behind(length: int) -> int | None:
    """The number of objects, from 3 up, that have this many pairs."""
    n = (1 + math.isqrt(1 + 8 * length)) // 2
    return n if n >= 3 and n * (n - 1) == 2 * length else None


def to_square(vector: Array, what: str) -> Floats:
    if vector.dtype.kind not in "biuf" or objects_behind(len(vector)) is None:
        raise MasteryError(
            f"The {what} is read as condensed distances, which are n(n-1)/2 numbers, and it has "
            f"{len(vector):,} of type {vector.dtype}. Put a value per object in a pd.Series."
        )
    values = np.ma.filled(vector.astype(np.float64, copy=False), np.nan)
    return np.asarray(scipy.spatial.distance.squareform(values))


def refuse_condensed(
    frame: pd.DataFrame, what: str, exclude: Collection[Hashable] = (), otherwise: str = ""
) -> None:
    """Ask about a frame with a row per pair of objects, and one column that could be distances."""
    n = objects_behind(len(frame))
    if n is None or n < 4 or frame.shape[1] > 6:
        return
    measured = [
        name
        for name, values in zip(frame.columns, read_cells(frame)[0].T, strict=True)
        if name not in exclude and (values >= 0).all() and not _numbers_rows(values, n)
    ]
    if len(measured) == 1:
        name = show(measured[0])
        raise MasteryError(
            f"The {what}'s {len(frame):,} values of {name} may be the distances among {n} objects. "
            "If they are in pdist's order, use scipy.spatial.distance.squareform on each such "
            f"column: pd.DataFrame(squareform(df[{name}])).{otherwise.format(name)}"
        )


def _numbers_rows(values: Floats, n: int) -> bool:
    """Whether the column counts the rows, or numbers the first or second object of each pair."""
    counts = np.arange(len(values)), *np.triu_indices(n, 1)
    return any(np.ptp(values - count) == 0 for count in counts)

"""Makes a recipe of whatever was passed for a matrix."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import scipy

from pandas_mastery.confirmatory.matrices.condensed import objects_behind, to_square
from pandas_mastery.confirmatory.objects import is_listed, is_name
from pandas_mastery.confirmatory.structures import (
    DistanceMatrix,
    OfVariable,
    Square,
    Structure,
    labelled_frame,
    names_of,
)
from pandas_mastery.errors import MasteryError


def interpret(given: Any, what: str, n: int) -> Structure:
    """`n` is the number of objects, which tells a condensed matrix from a value for each."""
    if isinstance(given, Structure):
        return given
    if _is_nested(given):
        given = np.array(given, dtype=object)
    if isinstance(given, pd.DataFrame) or (isinstance(given, np.ndarray) and given.ndim != 1):
        return Square(given)
    if is_listed(given) and n > 3 and objects_behind(len(given)) == n:
        return _one_per_pair(given, what, n)
    if is_name(given) or is_listed(given):
        return OfVariable(given)
    if isinstance(given, DistanceMatrix):
        return Square(labelled_frame(given))
    if scipy.sparse.issparse(given):
        return Square(given)
    hint = " For several structures, use regress." if isinstance(given, Mapping) else ""
    raise MasteryError(
        f"{what}= takes a column's name, a Series, a square matrix or a builder such as "
        f"pm.different(x), not {type(given).__name__}.{hint}"
    )


def _one_per_pair(given: Any, what: str, n: int) -> Structure:
    if not isinstance(given, pd.Series):
        return Square(to_square(np.asanyarray(given), what))
    if given.dtype.kind in "biuf" and given.index.dtype.kind in "iu":
        raise MasteryError(
            f"The {what} has {len(given):,} values, one for each pair of the {n:,} objects. If "
            "they are condensed, in the order that squareform takes, pass it with .to_numpy(). "
            "If they belong to objects, pass it with .loc[df.index]."
        )
    return OfVariable(given)


def _is_nested(given: object) -> bool:
    return isinstance(given, list) and bool(given) and isinstance(given[0], list)


def by_name(given: object, keyword: str) -> list[tuple[Hashable, object]]:
    """Name each of several relations: by its key, else by its column, else by its place."""
    if isinstance(given, Mapping):
        named = list(given.items())
    else:
        several = isinstance(given, list | tuple) and not _is_nested(given)
        listed = list(given) if several and isinstance(given, list | tuple) else [given]
        named = [
            (next(iter(names_of(each.x if isinstance(each, OfVariable) else each)), place), each)
            for place, each in enumerate(listed)
        ]
    if not named:
        raise MasteryError(f"{keyword}= is empty. Name at least one matrix.")
    return named

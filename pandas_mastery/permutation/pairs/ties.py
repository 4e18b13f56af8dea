"""Equal values and interchangeable objects, both found in spite of rounding."""

import numpy as np

from pandas_mastery.arrays import Floats, Ints, Mask

LAST_BITS = 1e-13  # values closer than this share of their size differ by rounding alone
_AT_A_TIME = 2**20  # values


def _steps(rising: Floats, floor: float) -> Mask:
    """Where a value is truly above the one before. Gaps up to `floor` are rounding as well."""
    return rising[1:] - rising[:-1] > np.maximum(10 * LAST_BITS * np.abs(rising[:-1]), floor)


def tie_classes(values: Floats, floor: float) -> Ints:
    """Number the distinct values in rising order."""
    order = values.argsort()
    classes = np.zeros(len(values), dtype=np.intp)
    classes[order[1:]] = _steps(values[order], floor).cumsum()
    return classes


@np.errstate(invalid="ignore")
def rank_in_place(values: Floats, size: float) -> int:
    """Replace values, which came from numbers of up to `size`, by midranks. NaN stays.

    Returns how many were ranked. Only their order is held in full beside them.
    """
    count = len(values) - int(np.count_nonzero(np.isnan(values)))
    order = values.argsort()[:count]
    starts_run = np.ones(count + 1, dtype=bool)
    for start in range(1, count, _AT_A_TIME):
        stop = min(start + _AT_A_TIME, count)
        starts_run[start:stop] = _steps(values[order[start - 1 : stop]], LAST_BITS / 100 * size)
    start = 0
    while start < count:
        stop = min(start + _AT_A_TIME, count)
        stop += int(starts_run[stop:].argmax())
        bounds = start + np.flatnonzero(starts_run[start : stop + 1])
        values[order[start:stop]] = np.repeat((bounds[:-1] + bounds[1:] + 1) / 2, np.diff(bounds))
        start = stop
    return count


def twin_classes(matrix: Floats, candidates: Ints, slack: float) -> Ints:
    """Give objects one number if swapping them leaves the matrix as it is, within `slack`.

    Only objects with the same number in `candidates` are compared.
    """
    classes = np.arange(len(matrix))
    for first in np.flatnonzero(np.bincount(candidates)[candidates] > 1):
        others = first + 1 + np.flatnonzero(candidates[first + 1 :] == candidates[first])
        if classes[first] != first or not len(others):
            continue
        gaps = np.abs(matrix[others] - matrix[first]) + np.abs(matrix.T[others] - matrix.T[first])
        gaps[np.arange(len(others)), others] = 0
        gaps[:, first] = np.abs(matrix[first, others] - matrix[others, first])
        classes[others[gaps.max(axis=1) <= slack]] = first
    return classes

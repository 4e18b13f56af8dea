"""Equal values and interchangeable objects, both found in spite of rounding."""

import numpy as np

from pandas_mastery.arrays import Floats, Ints

LAST_BITS = 1e-13  # values closer than this share of their size differ by rounding alone


def tie_classes(values: Floats, floor: float = 0.0) -> Ints:
    """Number the distinct values in rising order. Gaps up to `floor` are rounding as well."""
    order = np.argsort(values)
    rising = values[order]
    steps = np.diff(rising) > np.maximum(10 * LAST_BITS * np.abs(rising[1:]), floor)
    classes = np.zeros(len(values), dtype=np.intp)
    classes[order[1:]] = np.cumsum(steps)
    return classes


def midranks(values: Floats, counts: Floats | None = None, size: float = 0.0) -> Floats:
    """Rank values that occur `counts` times each, and came from numbers of up to `size`."""
    classes = tie_classes(values, LAST_BITS / 100 * max(size, np.abs(values).max()))
    sizes = np.bincount(classes, counts)
    ranks: Floats = (np.cumsum(sizes) - (sizes - 1) / 2)[classes]
    return ranks


def twin_classes(matrix: Floats, size: float) -> Ints:
    """Give objects one number if swapping them leaves a matrix, with entries near `size`, as is."""
    n, slack = len(matrix), LAST_BITS * size
    candidates = tie_classes(matrix.sum(axis=1), n * slack)
    classes = np.arange(n)
    for first in np.flatnonzero(np.bincount(candidates)[candidates] > 1):
        if classes[first] != first:
            continue
        others = first + 1 + np.flatnonzero(candidates[first + 1 :] == candidates[first])
        gaps = np.abs(matrix[others] - matrix[first]) + np.abs(matrix.T[others] - matrix.T[first])
        gaps[np.arange(len(others)), others] = 0
        gaps[:, first] = np.abs(matrix[first, others] - matrix[others, first])
        classes[others[gaps.max(axis=1) <= slack]] = first
    return classes

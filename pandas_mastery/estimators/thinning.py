"""Binomial thinning, which moves the ends of a beta without quadrature."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.binomial import log_factorials

_RUN = 64  # counts that are thinned by one matrix


def thinned(masses: Floats, keep: Floats) -> Floats:
    """The (group, row, count) masses after each unit of a count is kept with its group's chance."""
    changed = np.flatnonzero(keep < 1)
    if not len(changed):
        return masses
    result, length = masses.copy(), masses.shape[-1]
    size = min(length, _RUN)
    kernel = _thinning(size, keep[changed])
    if size == length:
        result[changed] = masses[changed] @ kernel[:, :-1, :-1]
        return result
    # Horner's rule on runs of counts. Each run down adds `size` units to all the runs above it,
    # which is a convolution with one binomial, and so a product with one banded matrix.
    groups, rows, runs = len(changed), masses.shape[1], -(-length // size)
    padded = np.pad(masses[changed], [(0, 0), (0, 0), (0, runs * size - length)])
    own = (padded.reshape(groups, -1, size) @ kernel[:, :-1, :-1]).reshape(groups, rows, runs, size)
    band = sliding_window_view(np.pad(kernel[:, -1], [(0, 0), (size - 1, size - 1)]), 2 * size, 1)
    band = np.ascontiguousarray(band[:, ::-1])
    sums = np.zeros_like(own)
    for done in range(runs):
        moved = (sums[:, :, :done].reshape(groups, -1, size) @ band).reshape(
            groups, rows, done, 2, size
        )
        sums[:, :, :done] = moved[..., 0, :]
        sums[:, :, 1 : done + 1] += moved[..., 1, :]
        sums[:, :, 0] += own[:, :, -1 - done]
    result[changed] = sums.reshape(groups, rows, -1)[..., :length]
    return result


def _thinning(n: int, keep: Floats) -> Floats:
    """The chance that each count up to n is thinned to each other: (group, from, to)."""
    logs, count = log_factorials(n), np.arange(n + 1)
    lost = count[:, None] - count
    ways = np.exp(np.where(lost >= 0, logs[:, None] - logs - logs[np.abs(lost)], -np.inf))
    kept, dropped = keep[:, None] ** count, (1 - keep[:, None]) ** count
    return np.asarray(ways * dropped[:, np.abs(lost)] * kept[:, None])

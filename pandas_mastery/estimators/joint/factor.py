"""A Gaussian copula with one factor, on cells of equal arcsine width.

A subtest's true scores are ranked, and the ranks are cut into cells. One table for each loading
then gives the chance of each cell at each value of the factor, whatever the group's true scores
are. Its margins are exact, so each subtest keeps its own figures.
"""

from functools import cache

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.models.grid import true_scores
from pandas_mastery.estimators.models.normal import normal_table

N_FACTORS, N_RANKS = 24, 32
_RANK_EDGES, _FACTOR_EDGES = true_scores(N_RANKS)[0], true_scores(N_FACTORS)[0]
FACTOR_SHARES = np.diff(_FACTOR_EDGES)
# Loadings are rounded to this step in their arccosine, so that groups can share their tables.
_ANGLE_STEP = 0.01


def normal_edges(shares: Floats = _RANK_EDGES) -> Floats:
    return np.asarray(np.clip(scipy.special.ndtri(shares), -40, 40))


def rank_means(weights: Floats, values: Floats) -> Floats:
    """Average values over each cell of ranks: (row, value, cell).

    `weights` are by (row, node), and `values` by (row, value, node) or (value, node).
    """
    n_rows, n_nodes = weights.shape
    below = np.zeros((n_rows, n_nodes + 1))
    np.cumsum(weights, axis=1, out=below[:, 1:])
    # Each row is moved clear of the last, so that one call places all the edges among the nodes.
    apart = 2.0 * np.arange(n_rows)[:, None]
    node = (below + apart).ravel().searchsorted(_RANK_EDGES[1:-1] + apart) - 1
    beyond = _RANK_EDGES[1:-1] - below.ravel()[node]
    node -= np.arange(n_rows)[:, None]
    means = np.empty((values.shape[-2], n_rows, N_RANKS))
    sums = np.zeros((n_rows, N_RANKS + 1))
    for mean, each in zip(means, np.moveaxis(values, -2, 0), strict=True):
        masses = weights * each
        running = masses.cumsum(axis=1)
        sums[:, -1] = running[:, -1]
        running -= masses
        heights = each[node % n_nodes] if each.ndim == 1 else each.ravel()[node]
        sums[:, 1:-1] = running.ravel()[node] + beyond * heights
        np.subtract(sums[:, 1:], sums[:, :-1], out=mean)
    means /= np.diff(_RANK_EDGES)
    return means.transpose(1, 0, 2)


def given_factor(means: Floats, loadings: Floats | float) -> Floats:
    """Turn `rank_means` into the means at each value of the factor: (row, value, factor)."""
    steps = np.rint(np.arccos(loadings) / _ANGLE_STEP).astype(np.intp)
    if not steps.ndim:
        return _times(means, int(steps))
    found = np.empty((*means.shape[:2], N_FACTORS))
    order = np.argsort(steps, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(steps[order])) + 1):
        found[rows] = _times(means[rows], int(steps[rows[0]]))
    return found


def _times(means: Floats, step: int) -> Floats:
    return (means.reshape(-1, N_RANKS) @ _ranks_by_factor(step)).reshape(*means.shape[:2], -1)


@cache
def _ranks_by_factor(step: int) -> Floats:
    loading = np.cos(np.array(step * _ANGLE_STEP))
    return normal_table(normal_edges(), normal_edges(_FACTOR_EDGES), loading) / FACTOR_SHARES

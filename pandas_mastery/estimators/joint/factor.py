"""A Gaussian copula with one factor, on cells of equal arcsine width.

A subtest's true scores are ranked, and the ranks are cut into cells. One table for each loading
then gives the chance of each cell at each value of the factor, whatever the group's true scores
are. Its margins are exact, so each subtest keeps its own figures.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import scipy

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.estimators.models.grid import true_scores
from pandas_mastery.estimators.models.normal import normal_table

N_FACTORS, N_RANKS = 24, 32
_RANK_EDGES, _FACTOR_EDGES = true_scores(N_RANKS)[0], true_scores(N_FACTORS)[0]
_RANK_SHARES, FACTOR_SHARES = np.diff(_RANK_EDGES), np.diff(_FACTOR_EDGES)
# Loadings are rounded to this step in their arccosine, so that groups can share their tables.
_ANGLE_STEP = 0.01
# This share of true scores owe nothing to the factor, so that a score far from a student's others,
# as on a section never studied, is believed.
_STRAYS = 0.001


def normal_edges(shares: Floats = _RANK_EDGES) -> Floats:
    return np.asarray(np.clip(scipy.special.ndtri(shares), -40, 40))


class Ranks(NamedTuple):
    """Where the edges of the cells of ranks fall among some true scores: (row, edge)."""

    node: Ints
    share: Floats  # of that node's students, who are below the edge

    @classmethod
    def of(cls, weights: Floats) -> "Ranks":
        """`weights` are by (row, node)."""
        n_rows, n_nodes = weights.shape
        rows, up_to = np.arange(n_rows)[:, None], weights.cumsum(axis=1)
        # Each row is moved clear of the last, so that one call places all the edges.
        place = (up_to + 2 * rows).ravel().searchsorted(_RANK_EDGES[1:-1] + 2 * rows)
        ranks = cls(np.zeros((n_rows, N_RANKS + 1), np.intp), np.zeros((n_rows, N_RANKS + 1)))
        ranks.node[:, 1:-1] = place - rows * n_nodes
        ranks.share[:, 1:-1] = 1 - (up_to.take(place) - _RANK_EDGES[1:-1]) / weights.take(place)
        ranks.node[:, -1], ranks.share[:, -1] = n_nodes - 1, 1
        return ranks

    def take(self, rows: Ints) -> "Ranks":
        return Ranks(self.node.take(rows, axis=0), self.share.take(rows, axis=0))

    def means(self, masses: Floats, values: Floats) -> Floats:
        """Average (value, node) over each cell of ranks, into (row, value, cell).

        `masses` are the weights, or the weights times a likelihood that is to be averaged too.
        """
        n_rows, n_nodes = masses.shape
        place = self.node + np.arange(0, masses.size, n_nodes)[:, None]
        parts, is_below = masses.take(place) * self.share, np.tri(n_nodes, k=-1).T
        means = np.empty((len(values), n_rows, N_RANKS))
        done: dict[bytes, Floats] = {}  # tables ask for the same chances more than once
        for mean, each in zip(means, values, strict=True):
            if (same := done.setdefault(each.tobytes(), mean)) is not mean:
                mean[:] = same
                continue
            sums = (masses @ (is_below * each[:, None])).take(place)
            sums += parts * each.take(self.node)
            np.subtract(sums[:, 1:], sums[:, :-1], out=mean)
            mean /= _RANK_SHARES
        return means.transpose(1, 0, 2)


def given_factor(means: Floats, loadings: Floats | float) -> Floats:
    """Turn `Ranks.means` into the means at each value of the factor: (row, value, factor)."""
    steps = np.rint(np.arccos(loadings) / _ANGLE_STEP).astype(np.intp)
    if not steps.ndim:
        by_value = means.transpose(1, 0, 2)  # as it is stored
        return (by_value @ _ranks_by_factor(int(steps))).transpose(1, 0, 2)
    found = np.empty((*means.shape[:2], N_FACTORS))
    order = np.argsort(steps, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(steps[order])) + 1):
        flat = means[rows].reshape(-1, N_RANKS) @ _ranks_by_factor(int(steps[rows[0]]))
        found[rows] = flat.reshape(len(rows), -1, N_FACTORS)
    return found


@cache
def _ranks_by_factor(step: int) -> Floats:
    loading = np.cos(np.array(step * _ANGLE_STEP))
    table = normal_table(normal_edges(), normal_edges(_FACTOR_EDGES), loading) / FACTOR_SHARES
    return (1 - _STRAYS) * table + _STRAYS * _RANK_SHARES[:, None]

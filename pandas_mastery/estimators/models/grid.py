"""The model in which true scores lie on a grid, with any distribution over it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
import scipy

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.estimators.binomial import beta_tail
from pandas_mastery.estimators.levels import (
    Cuts,
    best_of,
    between_tails,
    bin_of,
    by_level,
    cross,
    longer_boundaries,
    membership,
    observed_shares,
    score_edges,
    weighted_tables,
)
from pandas_mastery.estimators.model import Figures, Model, Students

# Groups whose effective lengths are within this ratio of each other share their error matrix.
LENGTH_RATIO = 1.02
_NODES_PER_ROOT_ITEM = 10


@dataclass(frozen=True)
class Grid:
    """True scores, as shares of the scale, and how a score scatters about each."""

    lengths: Floats  # the effective length at each node
    nodes: Floats
    node_edges: Floats
    score_edges: Floats
    errors: Floats  # (node, score bin)

    @cached_property
    def score_centres(self) -> Floats:
        return (self.score_edges[:-1] + self.score_edges[1:]) / 2

    def between_bins(self, scores: Floats) -> tuple[Ints, Floats]:
        """The bin at or below each score, and in a column, the share that goes to the next."""
        place = np.interp(scores, self.score_centres, np.arange(len(self.score_centres)))
        low = np.minimum(place.astype(np.intp), len(self.score_centres) - 2)
        return low, (place - low)[:, None]

    @cached_property
    def widths(self) -> Floats:
        return np.diff(self.node_edges)

    @cached_property
    def beta_terms(self) -> Floats:
        """What a, b, 1 and any constant multiply in the log of a beta's mass in each cell."""
        inner, terms = self.nodes[1:-1], np.zeros((4, len(self.nodes)))
        terms[:2, 1:-1] = np.log([inner, 1 - inner])
        terms[2, 1:-1] = np.log(self.widths[1:-1] / (inner * (1 - inner)))
        terms[0, 0] = terms[1, -1] = np.log(self.widths[0])
        terms[3] = 1
        return terms

    @cached_property
    def tails(self) -> tuple[Floats, Floats]:
        """The chances of a score below and above each edge: (node, edge)."""
        below, above = np.zeros((2, len(self.nodes), len(self.score_edges)))
        np.cumsum(self.errors, axis=1, out=below[:, 1:])
        np.cumsum(self.errors[:, ::-1], axis=1, out=above[:, -2::-1])
        return below, above


def true_scores(n_cells: int) -> tuple[Floats, Floats]:
    """Nodes from 0 to 1 and their edges, spaced in proportion to the binomial's error."""
    points = np.sin(np.linspace(0, np.pi / 2, 2 * n_cells + 1)) ** 2
    return points[::2], np.concatenate([[0], points[1::2], [1]])


def cells_needed(length: float) -> int:
    return 8 * int(np.ceil(_NODES_PER_ROOT_ITEM * np.sqrt(max(length, 16)) / 8))


def tail_shapes(top: Floats | float, length: Floats | float, boundary: Floats) -> Floats:
    """The shapes a and b for which I(true score; a, b) is the chance of passing a boundary.

    With `length` equal to `top` this is the binomial's tail exactly. Otherwise it is the same
    curve for a test of that length, whole or not, read off at this scale's boundaries. Unlike
    Lord's correction it is never negative, and it can widen the error as well as narrow it.
    """
    ratio = top / length
    # Reading the curve at whole scores adds rounding error, which the length already includes.
    ratio = np.maximum(ratio - (1 - ratio**2) / (2.4 * top), ratio / 2)
    return np.array([boundary / ratio + 0.5, (top - boundary) / ratio + 0.5])


@lru_cache(maxsize=256)
def grid_for(top: float, length_step: int, tapered: bool) -> Grid:
    length = top * LENGTH_RATIO**length_step
    nodes, node_edges = true_scores(cells_needed(length))
    edges = score_edges(top)
    lengths = np.full_like(nodes, length)
    if tapered:
        # Unequal difficulty cuts the error most in the middle of the scale. Students near either
        # end get nearly every item right, or wrong, so for them the items are alike.
        lengths = top + (length - top) * 4 * nodes * (1 - nodes)
    a, b = tail_shapes(top, lengths[:, None], edges[1:-1])
    # Each tail is computed from its small side, so that rare scores keep their precision.
    true = nodes[:, None]
    above = edges[1:-1] > true * top
    small = scipy.special.betainc(
        np.where(above, a, b), np.where(above, b, a), np.where(above, true, 1 - true)
    )
    errors = np.diff(np.where(above, -small, small), prepend=0, append=0)
    errors += np.diff(above.astype(float), prepend=0, append=1)
    return Grid(lengths, nodes, node_edges, edges, np.maximum(errors, 1e-200))


@dataclass(frozen=True, kw_only=True)
class GridModel(Model):
    grid: Grid
    counts: Floats  # (group, score bin)
    prior: Floats  # (group, node): what is believed of a student whose score is not yet known
    weights: Floats  # (group, node): the true scores that the group's figures describe
    pull: Floats  # how far `weights` follow a change in the average of the students' posteriors

    def retest(self, cuts: Cuts) -> Floats:
        levels = self.node_levels(cuts)
        return weighted_tables(self.weights, levels, levels)

    def truth(self, cuts: Cuts) -> Floats:
        if self.retakes:
            return self.cell_average(self.cell_tables(cuts, against_truth=True))
        # Observed counts times posteriors, so that the table agrees with the pass rate.
        students = self._given_score(membership(self.grid.node_edges, cuts.true))
        students *= (self.counts / self.tally.size[:, None])[..., None, None]
        tables = cross(students, self._members(cuts))
        if self.tally.discrete and len(self.grid.score_edges) == self.tally.top + 2:
            return tables
        # A bin that straddles a cut was split pro rata; the tally knows the real split.
        scale = observed_shares(self.tally, cuts) / tables.sum(axis=-2)
        return np.asarray(tables * np.nan_to_num(scale, posinf=0)[..., None, :])

    def score_shares(self, edges: Floats) -> Floats:
        members = membership(self.grid.score_edges, edges[None, 1:-1])
        return by_level(self.weights @ self.grid.errors, members)[:, 0]

    def students(self, cuts: Cuts) -> Students:
        grid, tally = self.grid, self.tally
        true_levels = membership(grid.node_edges, cuts.true)
        values = np.concatenate([grid.nodes[:, None, None], true_levels, self.node_levels(cuts)], 2)
        by_bin = self._given_score(values)[:, :, 0]
        low, share = grid.between_bins(tally.score)
        found = (1 - share) * by_bin[tally.group, low] + share * by_bin[tally.group, low + 1]
        true, retest = np.split(np.clip(found[:, 1:], 0, 1), 2, axis=1)
        return Students(found[:, 0], true, retest)

    def lengthen(self, cuts: Cuts, factors: Floats, against_truth: bool) -> Floats:
        grid = self.grid
        # A longer test tells apart true scores that share a cell, so the cells are split.
        needed = cells_needed(grid.lengths.max() * factors.max())
        parts = int(np.ceil(needed / (2.5 * len(grid.nodes))))
        places = np.arange(len(grid.nodes) * parts + 1) / parts
        edges = np.interp(places, np.arange(len(grid.node_edges)), grid.node_edges)
        nodes = grid.nodes if parts == 1 else (edges[:-1] + edges[1:]) / 2
        lengths = np.repeat(grid.lengths, parts)[:, None, None] * factors[:, None]
        top, boundaries = longer_boundaries(self.tally, cuts, factors)
        a, b = tail_shapes(top, lengths, np.maximum(boundaries, 0))
        levels = between_tails(np.where(boundaries < 0, 1, beta_tail(a, b, nodes[:, None, None])))
        first = membership(edges, cuts.true) if against_truth else levels
        return weighted_tables(np.repeat(self.weights / parts, parts, axis=1), first, levels)

    def retaken(self, retakes: int) -> Self:
        return replace(self, retakes=retakes)

    def on_grid(self) -> Self:
        return self

    def cell_tables(self, cuts: Cuts, against_truth: bool) -> Floats:
        tally = self.tally
        cell = tally.group, bin_of(tally, self.grid.score_edges)
        if against_truth and self.retakes:
            # The first sitting is the one observed; only the later ones are left to chance.
            later = by_level(self.grid.errors, self._members(cuts)).cumsum(axis=-1) ** self.retakes
            true = membership(self.grid.node_edges, cuts.true)
            at_most = self._given_score(true[..., :, None] * later[..., None, :])[cell]
            at_most[..., :-1] *= (tally.score[:, None, None] < cuts.passing)[:, :, None]
            return np.diff(at_most, prepend=0)
        if against_truth:
            true = self._given_score(membership(self.grid.node_edges, cuts.true))[cell]
            return true[..., :, None] * self._members(cuts)[cell[1]][..., None, :]
        levels = self.node_levels(cuts)
        tables = self._given_score(levels[..., :, None] * levels[..., None, :])
        return np.asarray((tables * self.pull[:, None, None, None, None])[cell])

    def description(self) -> Figures:
        mean = self.weights @ self.grid.nodes
        variance = np.maximum(self.weights @ self.grid.nodes**2 - mean**2, 0)
        return {"true_mean": mean, "true_sd": np.sqrt(variance)}

    @property
    def effective_length(self) -> Floats:
        return self.weights @ self.grid.lengths

    def _members(self, cuts: Cuts) -> Floats:
        return membership(self.grid.score_edges, cuts.boundaries(self.tally.discrete))

    def node_levels(self, cuts: Cuts) -> Floats:
        """The chance of each observed level at each true score: (node, classification, level)."""
        return best_of(by_level(self.grid.errors, self._members(cuts)), self.retakes)

    def _given_score(self, values: Floats) -> Floats:
        """Average (node, ...) values over each score bin's posterior."""
        n_groups, n_nodes = self.prior.shape
        weighted = self.prior[:, None, :] * values.reshape(n_nodes, -1).T
        sums: Floats = weighted.reshape(-1, n_nodes) @ self.grid.errors
        sums = sums.reshape(n_groups, *values.shape[1:], -1)
        sums /= (self.prior @ self.grid.errors).reshape(n_groups, *[1] * (values.ndim - 1), -1)
        return np.moveaxis(sums, -1, 1)

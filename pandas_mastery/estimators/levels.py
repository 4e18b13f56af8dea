"""Cuts as the estimators see them, and the levels into which they divide a scale."""

from dataclasses import dataclass

import numpy as np

from pandas_mastery.arrays import Floats, Ints, Mask
from pandas_mastery.estimators.tally import Tally

_MOST_BINS = 300


@dataclass(frozen=True)
class Cuts:
    """Several classifications, a row each, with a column per boundary between levels."""

    passing: Floats  # the lowest score in the level above, in steps
    true: Floats  # the true score that divides the levels, as a share of the scale

    @property
    def count(self) -> int:
        return len(self.passing)

    @property
    def n_levels(self) -> int:
        return int(self.passing.shape[1]) + 1

    @property
    def width(self) -> int:
        """The number of levels over all the classifications."""
        return self.count * self.n_levels

    @property
    def unreachable(self) -> Mask:
        """The classifications with a true cut at the very top, where no true score lies."""
        return np.asarray((self.true >= 1).any(axis=1))

    def rounded(self, top: float, length: float) -> Floats:
        """The passing scores at the same shares of a test of this length."""
        return np.round(self.passing * length / top)

    def boundaries(self, discrete: bool) -> Floats:
        """Where the levels meet if each score covers half a step to either side."""
        return np.where(discrete | (self.passing <= 0), self.passing - 0.5, self.passing)


def longer_boundaries(tally: Tally, cuts: Cuts, factors: Floats) -> tuple[Floats, Floats]:
    """The top of the scale and one classification's boundaries, a row for each longer test."""
    if tally.right_wrong:
        top = np.rint(tally.top * factors[:, None])
        return top, np.ceil(cuts.true * top - 1e-7) - 0.5
    same_scale = np.ones((len(factors), 1))
    return same_scale * tally.top, same_scale * cuts.boundaries(tally.discrete)


def between_tails(above: Floats, whole: float = 1.0) -> Floats:
    """Turn the chances of passing each boundary into those of each level."""
    return -np.diff(above, prepend=whole, append=0)


def best_of(levels: Floats, retakes: int, axis: int = -1) -> Floats:
    """Turn one sitting's chances of each level into those of the best of 1 + `retakes`."""
    if not retakes:
        return levels
    return np.diff(np.cumsum(levels, axis=axis) ** (retakes + 1), axis=axis, prepend=0)


def weighted_tables(weights: Floats, first: Floats, second: Floats) -> Floats:
    """Average the products of two (node, classification, level) arrays over (group, node)."""
    pairs = first[..., :, None] * second[..., None, :]
    return (weights @ pairs.reshape(len(pairs), -1)).reshape(-1, *pairs.shape[1:])


def membership(edges: Floats, boundaries: Floats) -> Floats:
    """Share out each bin among the levels, pro rata: (bin, classification, level)."""
    low, width = edges[:-1, None, None], (edges[1:] - edges[:-1])[:, None, None]
    below = np.zeros((len(low), len(boundaries), boundaries.shape[1] + 2))
    below[..., 1:-1] = np.minimum(np.maximum((boundaries - low) / width, 0), 1)
    below[..., -1] = 1
    return np.asarray(below[..., 1:] - below[..., :-1])


def by_level(masses: Floats, members: Floats) -> Floats:
    """Sum masses over their last axis into (..., classification, level)."""
    flat = masses.reshape(-1, len(members)) @ members.reshape(len(members), -1)
    return flat.reshape(*masses.shape[:-1], *members.shape[1:])


def cross(first: Floats, second: Floats) -> Floats:
    """Sum over the bin axis of two (..., bin, classification, level) arrays, into tables."""
    return np.asarray(np.moveaxis(first, -3, -1) @ np.moveaxis(second, -3, -2))


def whole_edges(length: int) -> Floats:
    """The edges of the scores 0 to `length`."""
    return np.arange(-0.5, length + 1, dtype=np.float64)


def score_edges(top: float) -> Floats:
    """The edges of the score bins: a score to a bin, unless the scale is very long."""
    width = int(top // (_MOST_BINS + 1)) + 1
    return np.append(np.arange(-0.5, top, width), top + 0.5)


def bin_of(tally: Tally, edges: Floats) -> Ints:
    """The score bin of each cell."""
    return np.asarray((tally.score + 0.5) / (edges[1] - edges[0]), dtype=np.intp)


def binned(tally: Tally, edges: Floats) -> Floats:
    """Count each group's students in each score bin."""
    return tally.histogram(bin_of(tally, edges), len(edges) - 1)


def ranks(cuts: Cuts) -> tuple[Floats, Ints]:
    """Return the distinct passing scores, and how many of them each level's floor reaches."""
    distinct = np.array(sorted(set(cuts.passing.flat)))
    floors = np.zeros((cuts.count, cuts.n_levels + 1), dtype=np.intp)
    floors[:, 1:-1] = distinct.searchsorted(cuts.passing) + 1
    floors[:, -1] = len(distinct) + 1
    return distinct, floors


def observed_shares(tally: Tally, cuts: Cuts) -> Floats:
    """The share of students in each level: (group, classification, level)."""
    if cuts.count == 1:
        counts = tally.histogram(cuts.passing[0].searchsorted(tally.score, "right"), cuts.n_levels)
        return np.asarray(counts / tally.size[:, None])[:, None]
    distinct, floors = ranks(cuts)
    counts = tally.histogram(np.searchsorted(distinct, tally.score, "right"), len(distinct) + 1)
    below = np.zeros((tally.n_groups, len(distinct) + 2))
    np.cumsum(counts, axis=1, out=below[:, 1:])
    return (below[:, floors[:, 1:]] - below[:, floors[:, :-1]]) / below[:, -1:, None]

"""How far past a group's scores a smoothed fit can speak of kappa.

Kappa is a ratio of two shares of students. Where no student is near the cut both are traces of
the prior, and their ratio can be anything. So past the scores, kappa stands only for as long as
it keeps falling and some students could still be expected beyond the cut.
"""

import numpy as np

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.models.grid import Grid, GridModel


def supported(model: GridModel, cuts: Cuts, least_students: float) -> Mask:
    """Where kappa stands, by (group, classification). One boundary that stands is enough."""
    tally, edges = model.tally, model.grid.score_edges
    lowest = np.minimum.reduceat(tally.score, tally.starts[:-1])[:, None]
    highest = np.maximum.reduceat(tally.score, tally.starts[:-1])[:, None]
    stands = (lowest[..., None] < cuts.passing) & (cuts.passing <= highest[..., None])
    if stands.all():
        return np.ones((1, 1), dtype=np.bool_)
    some = np.flatnonzero(~stands.all(axis=(1, 2)))
    at_edges = _at_edges(
        model.grid,
        model.weights[some],
        least_students / tally.size[some, None],
        is_under=edges < lowest[some],
        is_over=edges > highest[some],
    )
    # A cut inside a bin is judged by the edges on both sides of it.
    place = np.interp(cuts.boundaries(tally.discrete), edges, np.arange(len(edges)))
    before, after = np.floor(place).astype(np.intp), np.ceil(place).astype(np.intp)
    stands[some] |= at_edges[:, before] & at_edges[:, after]
    return np.asarray(stands.any(axis=-1))


def _at_edges(grid: Grid, weights: Floats, least: Floats, is_under: Mask, is_over: Mask) -> Mask:
    """Where kappa stands at each edge between score bins: (group, edge)."""
    below, above = grid.tails
    fails, passes = weights @ below, weights @ above
    rise = np.diff(-(weights @ (below * above)) / (fails * passes))
    too_few = np.minimum(fails, passes) <= least
    upwards, downwards = is_over & too_few, is_under & too_few
    # Equal scores have no edge between them, so each side starts from its own first edge.
    upwards[:, 1:] |= is_over[:, 1:] & ~is_under[:, :-1] & (rise > 0)
    downwards[:, :-1] |= is_under[:, :-1] & ~is_over[:, 1:] & (rise < 0)
    lost = np.logical_or.accumulate(upwards, axis=1)
    return np.asarray(~(lost | np.logical_or.accumulate(downwards[:, ::-1], axis=1)[:, ::-1]))

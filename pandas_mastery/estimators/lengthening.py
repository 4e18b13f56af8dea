"""What the same students would show on a longer or shorter test of like items."""

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators import indices
from pandas_mastery.estimators.levels import Cuts, by_level, membership
from pandas_mastery.estimators.model import Figures
from pandas_mastery.estimators.models.grid import GridModel, cells_needed, tail_shapes
from pandas_mastery.estimators.tally import MOST_ITEMS

_NEGLIGIBLE = 8.0  # standard errors from the boundary, beyond which a tail is 0 or 1
_CELLS_AT_ONCE = 2_000_000


def shortest_test(
    model: GridModel, cuts: Cuts, n_items: float, index: str, target: float
) -> Figures:
    """Try every length from one item up, since rounding the cut makes the index rise unevenly."""
    shape = (model.tally.n_groups, cuts.count)
    needed, reached = np.full(shape, np.nan), np.full(shape, np.nan)
    for which in np.flatnonzero(~cuts.unreachable | (index != "accuracy")):
        start = 1
        while start <= MOST_ITEMS and np.isnan(needed[:, which]).any():
            most = _CELLS_AT_ONCE // (cuts.n_levels**2 * (shape[0] + 500))
            stop = start + min(max(start // 2, 32), max(most, 1))
            lengths = np.arange(start, min(stop, MOST_ITEMS + 1), dtype=np.float64)
            one = Cuts(cuts.passing[[which]], cuts.true[[which]])
            values = _index_by_length(model, one, lengths / n_items, index)
            first = (values >= target).argmax(axis=1)
            value = values[np.arange(len(values)), first]
            new = np.isnan(needed[:, which]) & (value >= target)
            needed[new, which], reached[new, which] = lengths[first[new]], value[new]
            start = stop
    return {"items_needed": needed, "reached": reached}


def _index_by_length(model: GridModel, cuts: Cuts, factors: Floats, index: str) -> Floats:
    grid, tally = model.grid, model.tally
    # A longer test tells apart true scores that share a cell, so the cells are split.
    parts = int(np.ceil(cells_needed(grid.lengths.max() * factors.max()) / (2.5 * len(grid.nodes))))
    places = np.arange(len(grid.nodes) * parts + 1) / parts
    edges = np.interp(places, np.arange(len(grid.node_edges)), grid.node_edges)
    nodes = grid.nodes if parts == 1 else (edges[:-1] + edges[1:]) / 2
    lengths = np.repeat(grid.lengths, parts)[:, None, None] * factors[:, None]
    weights = np.repeat(model.weights / parts, parts, axis=1)

    if tally.right_wrong:
        top = np.rint(tally.top * factors[:, None])
        boundaries = np.ceil(cuts.true * top - 1e-7) - 0.5
    else:  # the longer test is reported on the same scale
        top, boundaries = np.full((len(factors), 1), tally.top), cuts.boundaries(tally.discrete)
    a, b = tail_shapes(top, lengths, np.maximum(boundaries, 0))
    true = nodes[:, None, None]
    z = (np.arcsin(np.sqrt(true)) - np.arcsin(np.sqrt(a / (a + b)))) * 2 * np.sqrt(a + b)
    above = (z > 0).astype(np.float64)
    near = np.nonzero(np.abs(z) < _NEGLIGIBLE)
    above[near] = scipy.special.betainc(a[near], b[near], nodes[near[0]])
    levels = -np.diff(np.where(boundaries < 0, 1, above), prepend=1, append=0)

    first = membership(edges, cuts.true) if index == "accuracy" else levels
    pairs = (first[..., :, None] * levels[..., None, :]).reshape(len(nodes), len(factors), -1)
    tables = by_level(weights, pairs).reshape(-1, len(factors), cuts.n_levels, cuts.n_levels)
    if index == "accuracy":
        return indices.correctness(tables)[index]
    return indices.agreement(tables, indices.Agreement())[index]

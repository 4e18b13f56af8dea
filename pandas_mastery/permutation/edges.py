"""Sums of products over the edges of a sparse matrix, for a grid of reorderings."""

import numpy as np

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.permutation.pairs import Pairs
from pandas_mastery.permutation.threads import spread
from pandas_mastery.progress import Progress

_ENTRIES = 2**17  # looked up at a time
_CALL_COST = 4e4  # nanoseconds
_LISTING_COST = 10.0  # nanoseconds for an edge


def cost(sparse: Pairs, other: Pairs, a: int, b: int) -> float:
    """Nanoseconds for a orders of the sparse matrix by b of the other."""
    edges = max(sparse.edge_count, 1)
    return edges * _LISTING_COST + a * (_CALL_COST + b * (sparse.n + edges * other.lookup_cost))


def products(sparse: Pairs, other: Pairs, left: Array, right: Array, progress: Progress) -> Floats:
    sources, targets, weights = sparse.edges
    if sparse.symmetric and other.symmetric:
        weights = 2 * weights
    elif sparse.symmetric:
        sources, targets = np.append(sources, targets), np.append(targets, sources)
        weights = np.tile(weights, 2)
    # An object's keys under all the orders lie side by side, so one read fetches them all.
    keys = np.ascontiguousarray(other.keys[right].T)
    step = max(1, min(_ENTRIES // len(right), 4096))

    def cross_order(order: Array) -> Floats:
        place = np.empty(len(order), dtype=np.intp)
        place[order] = np.arange(len(order))
        row, buffer = np.zeros(len(right)), np.empty((step, len(right)))
        for start in range(0, len(weights), step):
            part = slice(start, start + step)
            ends = [keys.take(place.take(end[part]), axis=0) for end in (sources, targets)]
            entries = buffer[: len(ends[0])]
            other.look_up(ends[0], ends[1], entries)
            row += weights[part] @ entries
        return row

    rows = []
    for row in spread(cross_order, left, cost(sparse, other, len(left), len(right))):
        rows.append(row)
        progress(1 / len(left))
    return np.array(rows)

"""What the same students would show on a longer or shorter test of like items."""

import numpy as np

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.estimators import indices
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.model import Figures, Model
from pandas_mastery.estimators.tally import MOST_ITEMS

_CELLS_AT_ONCE = 2_000_000


def shortest_test(
    model: Model, cuts: Cuts, n_items: float, index: str, target: float, wanted: Mask
) -> Figures:
    """Try every length from one item up, since rounding the cut makes the index rise unevenly."""
    shape = (model.tally.n_groups, cuts.count)
    needed, reached = np.full(shape, np.nan), np.full(shape, np.nan)
    for which in range(cuts.count):
        start = 1
        while start <= MOST_ITEMS and (np.isnan(needed[:, which]) & wanted[:, which]).any():
            most = _CELLS_AT_ONCE // (cuts.n_levels**2 * (shape[0] + 500))
            stop = start + min(max(start // 2, 32), max(most, 1))
            lengths = np.arange(start, min(stop, MOST_ITEMS + 1), dtype=np.float64)
            one = Cuts(cuts.passing[[which]], cuts.true[[which]])
            values = _index_by_length(model, one, lengths / n_items, index)
            first = (values >= target).argmax(axis=1)
            value = values[np.arange(len(values)), first]
            new = np.isnan(needed[:, which]) & wanted[:, which] & (value >= target)
            needed[new, which], reached[new, which] = lengths[first[new]], value[new]
            start = stop
    return {"items_needed": needed, "reached": reached}


def _index_by_length(model: Model, cuts: Cuts, factors: Floats, index: str) -> Floats:
    tables = model.lengthen(cuts, factors, against_truth=index == "accuracy")
    if index == "accuracy":
        return indices.correctness(tables)[index]
    return indices.agreement(tables, indices.Credit())[index]

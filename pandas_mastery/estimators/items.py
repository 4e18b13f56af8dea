"""The error of measurement that the items, or a stated reliability, imply."""

from dataclasses import dataclass, replace

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.tally import Tally


@dataclass(frozen=True)
class ItemMoments:
    """What the estimators know of the items, in steps of the scale."""

    sums: Floats  # (group, item)
    square_sum: Floats  # by group, over all its marks
    points: Floats  # by item: what it is worth or, where that is not stated, its highest mark
    # Where each student drew items from a pool: the sum of those items' squared shares of the test.
    concentration: float | None = None


def with_errors(
    tally: Tally, items: ItemMoments | None, reliability: float | Floats | None
) -> Tally:
    """Give a tally its error variance. `reliability` is of the whole frame, or of each group."""
    tally = replace(tally, itemised=items is not None, given_reliability=reliability)  # type: ignore[arg-type]
    if reliability is not None:
        return tally.with_error(tally.variance * (1 - reliability))
    return tally if items is None else tally.with_error(item_error(tally, items))


def item_error(tally: Tally, items: ItemMoments) -> Floats:
    """The error variance that alpha implies, in steps and divided by N."""
    n_items = items.sums.shape[1]
    mean_square = items.square_sum / tally.size
    if n_items < 2 or items.concentration == 1:
        return np.full(tally.n_groups, np.nan)
    if items.concentration is None:
        within_items = mean_square - np.einsum("gi,gi->g", items.sums, items.sums) / tally.size**2
        error = (n_items * within_items - tally.variance) / (n_items - 1)
    else:
        # The luck of the draw is error too, so each student's marks are compared with each other.
        squared_totals = tally.variance + tally.mean**2
        error = (mean_square - items.concentration * squared_totals) / (1 - items.concentration)
    return np.asarray(np.where(error <= 1e-12 * mean_square, 0.0, error))

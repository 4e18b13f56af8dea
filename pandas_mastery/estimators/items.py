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
    if reliability is None:
        return tally if items is None else tally.with_error(item_error(tally, items))
    if np.ndim(reliability) or np.count_nonzero(tally.size) < 2:
        return replace(tally, stated_for="group").with_error(tally.variance * (1 - reliability))
    # Reliability falls as a group narrows. What the groups share is the test's effective length.
    whole = tally.as_one_group()
    error = whole.corrected(whole.variance * (1 - reliability), ddof=1)
    length = float(1 + whole.room[0] / error[0])
    if not 1 < length < np.inf:
        return replace(tally, stated_for="frame").with_error(tally.variance * (1 - reliability))
    return replace(tally, stated_for="frame", shared_length=length).with_length(length)


def item_error(tally: Tally, items: ItemMoments, concentration: float | None = None) -> Floats:
    """The error variance that alpha implies, in steps and divided by N.

    Alpha takes the items for equal parts of the test. With the `concentration` of unequal ones,
    the sum of their squared shares, this is the error of Raju's (1977) coefficient.
    """
    n_items = items.sums.shape[1]
    concentration = items.concentration or concentration or 1 / max(n_items, 1)
    if n_items < 2 or concentration == 1:
        return np.full(tally.n_groups, np.nan)
    mean_square = items.square_sum / tally.size
    if items.concentration is None:
        marks = mean_square - np.einsum("gi,gi->g", items.sums, items.sums) / tally.size**2
        totals = tally.variance
    else:
        # The luck of the draw is error too, so each student's marks are compared with each other.
        marks, totals = mean_square, tally.variance + tally.mean**2
    error = (marks - concentration * totals) / (1 - concentration)
    return np.asarray(np.where(error <= 1e-12 * mean_square, 0.0, error))

"""Puts counts on their scale, for the estimators."""

from dataclasses import replace

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.irt import lee
from pandas_mastery.estimators.irt.items import Items
from pandas_mastery.estimators.items import ItemMoments, with_errors
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.reading.counting import Counts
from pandas_mastery.reading.scale import Scale


def to_tally(counts: Counts, scale: Scale, reliability: float | Floats | None, ddof: int) -> Tally:
    first, *second = (scale.steps(total) for total in counts.totals)
    tally = _tally(counts, scale, first, ddof, second[0] if second else None)
    return with_errors(tally, item_moments(counts, scale), reliability)


def true_tally(counts: Counts, scale: Scale, items: Items | None, ddof: int) -> Tally:
    """The tally of scores that have standard errors, or of thetas on these items."""
    if items is None:
        tally = replace(_tally(counts, scale, counts.totals[0], ddof), errors=counts.totals[1])
        return tally.with_error(tally.per_group(counts.totals[1] ** 2))
    thetas = counts.totals[0]
    true, variances = lee.moments(items, thetas)
    # Rounding puts a true score that is on a cut there, and not a hair below it.
    tally = _tally(counts, scale, true.round(8), ddof)
    tally = replace(tally, errors=np.sqrt(variances), abilities=thetas)
    return tally.with_error(tally.per_group(variances))


def _tally(
    counts: Counts, scale: Scale, first: Floats, ddof: int, second: Floats | None = None
) -> Tally:
    factors = effective_shares(counts)
    return Tally(
        group=counts.group,
        score=first,
        count=counts.count if factors is None else counts.count * factors[counts.group],
        n_groups=counts.n_groups,
        top=scale.top,
        discrete=scale.discrete,
        right_wrong=scale.right_wrong,
        second=second,
        itemised=counts.item_sums.shape[1] > 0,
        ddof=ddof,
    )


def effective_shares(counts: Counts) -> Floats | None:
    """What each group's survey weights are multiplied by, to add up to Kish's effective size."""
    if counts.square_weight is None:
        return None
    weight = np.bincount(counts.group, counts.count, counts.n_groups)
    return np.where(weight > 0, weight / counts.square_weight, 1.0)


def item_moments(counts: Counts, scale: Scale) -> ItemMoments | None:
    n_items = counts.item_sums.shape[1]
    if not n_items:
        return None
    unit, points = scale.step, np.fmax(counts.out_of, counts.highest)[:n_items] / scale.step
    if scale.right_wrong:  # whose marks may be rounded, unlike the scale's step
        marks = counts.lowest[np.isfinite(counts.lowest)]
        unit, points = float(marks.mean()) if len(marks) else unit, np.ones(n_items)
    concentration = None
    if counts.n_given < n_items:
        given = 1 - counts.blanks[:, :n_items].sum(axis=0) / counts.heads.sum()
        concentration = round(float(given @ points**2 / (given @ points) ** 2), 12)
    sums, square_sum = counts.item_sums / unit, counts.square_sum / unit**2
    if (factors := effective_shares(counts)) is not None:
        sums, square_sum = sums * factors[:, None], square_sum * factors
    return ItemMoments(sums, square_sum, points, concentration)

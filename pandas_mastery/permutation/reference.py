"""The reference distribution of r, and where the observed value stands in it."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.permutation import moments
from pandas_mastery.permutation.kernel import products
from pandas_mastery.permutation.plan import Schedule


@dataclass(frozen=True)
class Reference:
    """The distribution of r under reordering. The tails include the observed value's ties."""

    method: str
    n_resamples: int
    mean: float
    sd: float
    lower_tail: float
    upper_tail: float
    values: Floats  # empty unless the plan keeps them


def refer(work: Schedule) -> Reference:
    if work.method == "moments":
        return _from_moments(work)
    comparison, count = work.comparison, work.count
    q, c, observed = comparison.proximity, comparison.structure, comparison.r
    below = above = 0
    total = squares = 0.0
    kept = [np.empty(0)]
    for left, right in work.blocks:
        grid = products(q, c, left, right, lambda done: work.plan.progress(done / count))
        gaps = comparison.correlation(grid.ravel()) - observed
        gaps[np.abs(gaps) <= comparison.tolerance] = 0
        below += int(np.count_nonzero(gaps <= 0))
        above += int(np.count_nonzero(gaps >= 0))
        total += float(gaps.sum())
        squares += float(np.square(gaps).sum())
        if work.plan.keep_values:
            kept.append(observed + gaps)
    if work.stratified:
        mean, variance = observed + total / count, max(squares / count - (total / count) ** 2, 0)
    else:
        mean, variance = 0.0, moments.variance(q, c)
    return Reference(
        work.method,
        n_resamples=count if work.method == "exact" else count - 1,
        mean=mean,
        sd=math.sqrt(variance),
        lower_tail=below / count,
        upper_tail=above / count,
        values=np.concatenate(kept),
    )


def _from_moments(work: Schedule) -> Reference:
    """Fit Pearson's type III curve. No tail is put below one arrangement's share."""
    q, c, observed = work.comparison.proximity, work.comparison.structure, work.comparison.r
    kept = work.plan.n_resamples if work.plan.keep_values else 0
    sd = math.sqrt(moments.variance(q, c))
    if sd == 0:
        return Reference("moments", 0, 0.0, 0.0, 1.0, 1.0, np.full(kept, observed))
    curve, skewness = scipy.stats.pearson3, moments.third_moment(q, c) / sd**3
    # The upper tail is the mirrored curve's lower one, which keeps its small values.
    lower, upper = (
        max(float(curve.cdf(side * observed / sd, side * skewness)), 1 / work.count)
        for side in (1, -1)
    )
    values = sd * curve.ppf((np.arange(kept) + 0.5) / kept, skewness) if kept else np.empty(0)
    return Reference("moments", 0, 0.0, sd, lower, upper, values)

"""The statistics. Each is a straight-line function of the r of some two matrices."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.pairs import Labels, Pairs
from pandas_mastery.permutation.reference import Plan, Reference, refer

ALTERNATIVES = ("two-sided", "greater", "less")


@dataclass(frozen=True)
class Statistic:
    """`intercept + direction * slope * r`. The slope is NaN if only z and p are defined."""

    tested: Comparison
    intercept: float = 0.0
    slope: float = 1.0
    direction: int = 1
    note: str = ""
    carroll_chang: float = math.nan


def pearson(given: Comparison) -> Statistic:
    return Statistic(given)


def spearman(given: Comparison) -> Statistic:
    return Statistic(Comparison(given.proximity.ranked(), given.structure.ranked()))


def mrpp(given: Comparison) -> Statistic:
    """Mielke's A = 1 - delta / E(delta); delta is a weighted mean of the proximities."""
    proximity, labels = given.proximity, given.structure
    if not isinstance(labels, Labels):
        raise TypeError("MRPP needs labels.")
    weights = labels.weighted_by_size()
    tested = Comparison(proximity, weights)
    if _averages_zero(proximity):
        return Statistic(tested, 0.0, math.nan, -1, "A is undefined: the proximities average 0.")
    return Statistic(tested, 0.0, tested.scale / weights.sums.total / abs(proximity.mean), -1)


def geary(given: Comparison) -> Statistic:
    """Geary's c: the weighted mean of the squared gaps over their plain mean."""
    weights, gaps = given.proximity, given.structure
    # The squared gaps sum to 2 n^2 times the variance that Carroll and Chang's K divides by.
    k = given.ordered_product / gaps.sums.total * 2 * gaps.n**2
    if weights.mean < 0 or _averages_zero(weights):
        note = "Geary's c needs weights with a positive sum."
        return Statistic(given, 1.0, math.nan, note=note, carroll_chang=k)
    return Statistic(given, 1.0, given.scale / gaps.sums.total / weights.mean, carroll_chang=k)


def _averages_zero(pairs: Pairs) -> bool:
    return abs(pairs.mean) * pairs.n <= 1e-12 * pairs.norm


@dataclass(frozen=True)
class Outcome:
    """One test's figures, in the units of its statistic."""

    n: int
    r: float = math.nan
    cross_product: float = math.nan
    carroll_chang: float = math.nan
    statistic: float = math.nan
    null_sd: float = math.nan
    z: float = math.nan
    pvalue: float = math.nan
    method: str = ""
    n_resamples: int = 0
    note: str = ""
    null_values: Floats = field(default_factory=lambda: np.empty(0))


@np.errstate(all="ignore")
def run_test(
    proximity: Pairs,
    structure: Pairs,
    strata: Ints,
    define: Callable[[Comparison], Statistic],
    alternative: str,
    plan: Plan,
) -> Outcome:
    n = proximity.n
    if n < 3:
        return Outcome(n, note="A test needs at least 3 objects.")
    given = Comparison(proximity.prepared(), structure.prepared())
    sides = {"proximity": given.proximity, "structure": given.structure}
    for name, pairs in sides.items():
        if not pairs.sums.squares < 1e280:
            cause = "the metric or transform gives no finite number there"
            return Outcome(n, note=f"The {name} is undefined for some pairs: {cause}.")
    for name, pairs in sides.items():
        if pairs.variation == 0:
            note = f"The {name} is the same for every pair, so there is nothing to test."
            return Outcome(n, cross_product=given.cross_product, note=note)
    statistic = define(given)
    if statistic.tested.scale == 0:
        return Outcome(n, given.r, given.cross_product, note="All the ranks are tied.")
    reference = refer(statistic.tested, np.unique(strata, return_inverse=True)[1], plan)
    r, slope = statistic.tested.r, statistic.direction * statistic.slope
    varies = reference.sd > 0
    still = "" if varies else "No reordering changes the statistic, so z is undefined."
    return Outcome(
        n,
        given.r,
        given.cross_product,
        carroll_chang=statistic.carroll_chang,
        statistic=statistic.intercept + slope * r,
        null_sd=statistic.slope * reference.sd,
        z=statistic.direction * (r - reference.mean) / reference.sd if varies else math.nan,
        pvalue=_pvalue(reference, statistic.direction, alternative) if varies else 1.0,
        method=reference.method,
        n_resamples=reference.n_resamples,
        note=f"{statistic.note} {still}".strip(),
        null_values=statistic.intercept + slope * reference.values,
    )


def _pvalue(reference: Reference, direction: int, alternative: str) -> float:
    less, greater = (reference.lower_tail, reference.upper_tail)[::direction]
    both = min(1.0, 2 * min(less, greater))
    return {"less": less, "greater": greater, "two-sided": both}[alternative]

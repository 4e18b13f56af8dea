"""One test from start to finish: two matrices in, the figures of a result's row out."""

import math
from dataclasses import dataclass, field

import numpy as np

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.pairs import Pairs
from pandas_mastery.permutation.plan import Plan, schedule
from pandas_mastery.permutation.reference import Reference, refer
from pandas_mastery.permutation.statistics import Statistic

ALTERNATIVES = ("two-sided", "greater", "less")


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
    kind: type[Statistic],
    alternative: str,
    plan: Plan,
) -> Outcome:
    n = proximity.n
    if n < 3:
        return Outcome(n, note="A test needs at least 3 objects.")
    given = Comparison(proximity.prepared(), structure.prepared())
    statistic = kind(given)
    work = schedule(statistic.tested, strata, plan)
    sides = {"proximity": given.proximity, "structure": given.structure}
    for name, pairs in sides.items():
        if not pairs.sums.squares < 1e280:
            cause = "the metric or transform gives no finite number there"
            return Outcome(n, note=f"The {name} is undefined for some pairs: {cause}.")
    for name, pairs in sides.items():
        if pairs.variation == 0:
            note = f"The {name} is the same for every pair, so there is nothing to test."
            return Outcome(n, cross_product=given.cross_product, note=note)
    if statistic.tested.scale == 0:
        return Outcome(n, given.r, given.cross_product, note="All the ranks are tied.")
    reference = refer(work)
    r, slope = statistic.tested.r, statistic.direction * statistic.slope
    varies = reference.sd > 0
    still = "" if varies else "No reordering changes the statistic, so z is undefined."
    unscaled = statistic.why_undefined if math.isnan(slope) else ""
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
        note=f"{unscaled} {still}".strip(),
        null_values=statistic.intercept + slope * reference.values,
    )


def _pvalue(reference: Reference, direction: int, alternative: str) -> float:
    less, greater = (reference.lower_tail, reference.upper_tail)[::direction]
    both = min(1.0, 2 * min(less, greater))
    return {"less": less, "greater": greater, "two-sided": both}[alternative]

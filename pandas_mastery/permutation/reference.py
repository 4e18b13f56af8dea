"""The reference distribution of r, and where the observed value stands in it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import scipy

from pandas_mastery.arrays import Floats, Ints, Seed
from pandas_mastery.errors import MasteryError
from pandas_mastery.permutation import enumeration, moments, sampling
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.kernel import products
from pandas_mastery.permutation.pairs.base import require_storable

METHODS = ("auto", "exact", "monte-carlo", "moments")
MOST_ARRANGEMENTS = 10**8
MOST_KEPT = 10**7
_MOST_ORDER_ENTRIES = 5 * 10**8  # the random orders are held in memory


@dataclass(frozen=True)
class Plan:
    """How to build a reference distribution."""

    method: str = "auto"
    n_resamples: int = 9999
    rng: Seed = None
    keep_values: bool = False
    progress: Callable[[float], None] = lambda share: None  # is told each further share done


@dataclass(frozen=True)
class Reference:
    """The distribution of r under reordering. The tails include the observed value's ties."""

    method: str = ""
    n_resamples: int = 0
    mean: float = math.nan
    sd: float = math.nan
    lower_tail: float = math.nan
    upper_tail: float = math.nan
    values: Floats = field(default_factory=lambda: np.empty(0))


def refer(comparison: Comparison, strata: Ints, plan: Plan) -> Reference:
    """Reorder the objects within `strata`, which are numbered from 0 without gaps."""
    q, c = comparison.proximity, comparison.structure
    sides = [(fixed, moved, moved.classes()) for fixed, moved in ((q, c), (c, q))]
    logs = [enumeration.log_arrangements(classes, strata) for *_, classes in sides]
    log_count = min(logs)
    count = round(math.exp(min(log_count, 700)))
    exact_sd = None if strata.any() else math.sqrt(moments.variance(q, c))
    method = plan.method
    if method == "auto":
        method = "exact" if count <= plan.n_resamples else "monte-carlo"
    if method == "moments":
        return _from_moments(comparison, exact_sd, 1 / count, plan)
    if method == "exact":
        _require_countable(count, log_count, plan)
        q, c, classes = sides[logs.index(log_count)]
        blocks, n_resamples = enumeration.enumerate_all(classes, strata), count
    else:
        shape = sampling.grid_shape(plan.n_resamples, q.tile_cost, c.tile_cost)
        _require_drawable(shape, q.n)
        blocks = sampling.draw(shape, strata, np.random.default_rng(plan.rng))
        count = math.prod(shape)
        n_resamples = count - 1

    observed, tolerance = comparison.r, comparison.tolerance
    below = above = 0
    total = squares = 0.0
    kept = [np.empty(0)]
    for left, right in blocks:
        grid = products(q, c, left, right, lambda done: plan.progress(done / count))
        gaps = comparison.correlation(grid.ravel()) - observed
        gaps[np.abs(gaps) <= tolerance] = 0
        below += int(np.count_nonzero(gaps <= 0))
        above += int(np.count_nonzero(gaps >= 0))
        total += float(gaps.sum())
        squares += float(np.square(gaps).sum())
        if plan.keep_values:
            kept.append(observed + gaps)
    if exact_sd is None:
        mean = observed + total / count
        sd = math.sqrt(max(squares / count - (total / count) ** 2, 0))
    else:
        mean, sd = 0.0, exact_sd
    tails = below / count, above / count
    return Reference(method, n_resamples, mean, sd, *tails, np.concatenate(kept))


def _from_moments(comparison: Comparison, sd: float | None, least: float, plan: Plan) -> Reference:
    """Fit Pearson's type III curve. No tail is put below `least`, one arrangement's share."""
    if sd is None:
        raise MasteryError("method='moments' has no formula for strata. Use method='auto'.")
    q, c = comparison.proximity, comparison.structure
    require_storable(q.n, "method='moments'", "Use method='monte-carlo'.")
    count = plan.n_resamples if plan.keep_values else 0
    if sd == 0:
        return Reference("moments", 0, 0.0, 0.0, 1.0, 1.0, np.full(count, comparison.r))
    curve, skewness = scipy.stats.pearson3, moments.third_moment(q, c) / sd**3
    z = comparison.r / sd
    # SciPy's upper tail is 1 - cdf, which loses small values; the mirrored curve keeps them.
    lower, upper = float(curve.cdf(z, skewness)), float(curve.cdf(-z, -skewness))
    values = sd * curve.ppf((np.arange(count) + 0.5) / count, skewness) if count else np.empty(0)
    return Reference("moments", 0, 0.0, sd, max(lower, least), max(upper, least), values)


def _require_countable(count: int, log_count: float, plan: Plan) -> None:
    most = MOST_KEPT if plan.keep_values else MOST_ARRANGEMENTS
    if count > most:
        amount = f"{count:,}" if count < 10**10 else f"about 10^{log_count / math.log(10):.0f}"
        raise MasteryError(
            f"There are {amount} arrangements, and method='exact' stops at {most:,}. "
            "Use method='monte-carlo', which is also a valid test."
        )


def _require_drawable(shape: tuple[int, int], n: int) -> None:
    if sum(shape) * n > _MOST_ORDER_ENTRIES:
        raise MasteryError(
            f"The random orders of {n:,} objects would take {sum(shape) * n * 4 / 1e9:,.0f} GB. "
            "Lower n_resamples: a quarter as many take half the memory."
        )

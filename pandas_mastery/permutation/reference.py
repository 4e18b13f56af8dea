"""The reference distribution of a statistic, and where the observed value stands in it."""

import math
from dataclasses import dataclass, field

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.permutation.correlation import Correlation, SimpleCorrelation
from pandas_mastery.permutation.plan import Schedule
from pandas_mastery.permutation.statistics import Curve

_QUANTILES = 2000  # that stand for the three-moment curve when it is bent


@dataclass(frozen=True)
class Reference:
    """The tails are those of r, ties included. The rest is of r too, or of its curve if given."""

    method: str
    n_resamples: int
    mean: float
    sd: float
    lower_tail: float
    upper_tail: float
    values: Floats  # empty unless the plan keeps them

    @property
    def varies(self) -> bool:
        return self.sd != 0


@dataclass
class _Tails:
    """Counts and sums of one r's values, as gaps from the observed one."""

    observed: float
    tolerance: float
    curve: Curve | None
    keeps_values: bool
    needs_moments: bool
    below: int = 0
    above: int = 0
    total: float = 0.0
    squares: float = 0.0
    kept: list[Floats] = field(default_factory=lambda: [np.empty(0)])

    @property
    def origin(self) -> float:
        return float(self.curve(np.array(self.observed))) if self.curve else self.observed

    def add(self, r: Floats) -> None:
        below, above = r <= self.observed + self.tolerance, r >= self.observed - self.tolerance
        self.below += int(np.count_nonzero(below))
        self.above += int(np.count_nonzero(above))
        if self.keeps_values or self.needs_moments:
            r[below & above] = self.observed
            values = self.curve(r) if self.curve else r
            gaps = values - self.origin
            self.total += float(gaps.sum())
            self.squares += float(np.square(gaps).sum())
            if self.keeps_values:
                self.kept.append(values)


def reference_distributions(
    correlation: Correlation, work: Schedule, curve: Curve | None = None
) -> list[Reference]:
    """One for each r. Mean and SD are exact where a formula has them, else the arrangements'."""
    variance = None
    unstratified = all(crossing.strata is None for crossing in correlation.crossings)
    if isinstance(correlation, SimpleCorrelation) and unstratified:
        if work.method == "moments":
            return [_from_moments(correlation, work, curve)]
        variance = None if curve else correlation.moment(2)
    counters = [
        _Tails(observed, tolerance, curve, work.plan.keep_values, variance is None)
        for observed, tolerance in zip(correlation.observed, correlation.tolerances, strict=True)
    ]
    sampled = work.method == "monte-carlo"
    for block, terms in enumerate(work.terms()):
        for counter, r in zip(counters, correlation.from_terms(terms), strict=True):
            if sampled and not block:
                r[0] = counter.observed
            counter.add(r)
    draws, references = work.count - sampled, []
    for counter in counters:
        shift = counter.total / draws
        mean, sd = (
            counter.origin + shift,
            math.sqrt(max(counter.squares / draws - shift * shift, 0)),
        )
        if variance is not None:
            mean, sd = 0.0, math.sqrt(variance)
        elif counter.below == counter.above == work.count:
            sd = 0.0
        elif sd == 0:  # the few draws were all alike, and not the observed value
            sd = math.nan
        tails = counter.below / work.count, counter.above / work.count
        references.append(
            Reference(work.method, draws, mean, sd, *tails, np.concatenate(counter.kept))
        )
    return references


def _from_moments(correlation: SimpleCorrelation, work: Schedule, curve: Curve | None) -> Reference:
    """Fit Pearson's type III curve. No tail is put below one arrangement's share."""
    [observed], sd = correlation.observed, math.sqrt(correlation.moment(2))
    skewness = correlation.moment(3) / sd**3 if sd else 0.0
    pearson3 = scipy.stats.pearson3

    def quantiles(count: int) -> Floats:
        r = sd * pearson3.ppf((np.arange(count) + 0.5) / count, skewness)
        return curve(r) if curve else r

    values = quantiles(work.plan.n_resamples) if work.plan.keep_values else np.empty(0)
    if sd == 0:
        return Reference("moments", 0, 0.0, 0.0, 1.0, 1.0, values)
    # The upper tail is the mirrored curve's lower one, which keeps its small values.
    lower, upper = (
        max(float(pearson3.cdf(side * observed / sd, side * skewness)), 1 / work.count)
        for side in (1, -1)
    )
    if curve is None:
        return Reference("moments", 0, 0.0, sd, lower, upper, values)
    bent = quantiles(_QUANTILES)
    return Reference("moments", 0, float(bent.mean()), float(bent.std()), lower, upper, values)

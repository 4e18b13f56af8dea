"""Intervals for a rule that needs a pass in so many subtests."""

from collections.abc import Callable, Collection

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators import indices
from pandas_mastery.estimators.intervals import Interval, from_angle, table_error, to_angle
from pandas_mastery.estimators.joint.populations import Policy, Sample, population_tables, runs
from pandas_mastery.estimators.model import Figures, Method

_DRAWS = 60
_GROUPS_AT_ONCE = 20_000
_LOOSENESS = 3.0
_ALLOWANCE = 1.08  # for the effective lengths, which the draws hold still


def bootstrapped(
    sample: Sample,
    draw: Callable[[int], Sample],
    methods: list[Method],
    policy: Policy,
    credit: indices.Credit,
    names: Collection[str],
    confidence: float,
) -> dict[str, Interval]:
    """`draw` reweighs the students so many times."""
    # Smoothing has a bias that no resample can see, so the refits lean less on their priors.
    rough = [method.rough for method in methods]

    def refit(sample: Sample) -> Figures:
        found = population_tables(sample, rough, policy, _LOOSENESS)
        shares = dict(zip(policy.against_truth, found.shares, strict=True))
        return indices.of_tables(shares, policy.unreachable, credit)

    centres, size = refit(sample), sample.tallies[0].size[:, None]
    draws = [refit(draw(len(run))) for run in runs(_DRAWS, len(size), _GROUPS_AT_ONCE)]
    t = _ALLOWANCE * scipy.special.stdtrit(np.clip(size - 1, 10, _DRAWS - 1), (1 + confidence) / 2)
    found = {}
    for name in names:
        values = np.concatenate([each[name] for each in draws]).reshape(_DRAWS, len(size), -1)
        reach = t * to_angle(values).std(axis=0, ddof=1)
        ends = from_angle(to_angle(centres[name]) + np.array([-reach, reach]))
        found[name] = Interval(values.std(axis=0, ddof=1), *ends)
    return found


def counted(
    tables: dict[bool, Floats],
    size: Floats,
    credit: indices.Credit,
    estimates: Figures,
    confidence: float,
) -> dict[str, Interval]:
    """The error of a table of counts. It bounds the doubt about these very students."""
    z, found = scipy.special.ndtri((1 + confidence) / 2), {}
    for name, estimate in estimates.items():
        shares = tables[name in indices.OF_TRUTH]
        slopes = indices.correctness_slopes(shares.shape) | indices.agreement_slopes(shares, credit)
        se = table_error(shares, slopes[name], size[:, None])
        found[name] = Interval(se, *np.clip(estimate + np.multiply.outer([-z, z], se), 0, 1))
    return found

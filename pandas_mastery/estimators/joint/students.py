"""What all of a student's scores say of each true score, and so of a pass rule."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pandas_mastery.arrays import Floats, Ints
from pandas_mastery.estimators.joint.factor import FACTOR_SHARES, Ranks, given_factor
from pandas_mastery.estimators.joint.populations import runs
from pandas_mastery.estimators.models.grid import Grid

_AT_ONCE = 1_500_000
_SAFE_PRODUCTS = 16  # of likelihoods, before they could underflow


@dataclass(frozen=True)
class Belief:
    """What is believed of one subtest before a student's scores are known."""

    grid: Grid
    prior: Floats  # (group, node)
    ranks: Ranks  # of the prior
    loading: float
    values: Floats  # (value, node): what is to be averaged over each student's true scores

    def weigh(self, group: Ints, scores: Floats) -> tuple[Ints, Floats, Floats]:
        """Each student's case, and by the factor, each case's likelihood and (value, case) means.

        `scores` are by (sitting, student), and NaN for a sitting that a student did not have.
        """
        case = group
        for sitting in scores:
            codes, distinct = pd.factorize(sitting, use_na_sentinel=False)
            case = pd.factorize(case * len(distinct) + codes)[0]
        example = np.zeros(case.max() + 1, dtype=np.intp)
        example[case] = np.arange(len(case))
        posterior = self.prior[group[example]]
        for sitting in scores:
            codes, distinct = pd.factorize(sitting[example], use_na_sentinel=False)
            posterior *= self._likelihood(distinct)[codes]
        posterior /= (posterior @ np.ones(posterior.shape[1]))[:, None]
        values = np.vstack([np.ones(posterior.shape[1]), self.values])
        sums = given_factor(self.ranks.take(group[example]).means(posterior, values), self.loading)
        likelihood, means = sums[:, 0], sums.transpose(1, 0, 2)[1:]
        means /= likelihood
        return case, likelihood, np.clip(means, 0, 1, out=means)

    def _likelihood(self, scores: Floats) -> Floats:
        low, share = self.grid.between_bins(np.nan_to_num(scores))
        errors = self.grid.errors.T
        found = (1 - share) * errors[low] + share * errors[low + 1]
        return np.where(np.isnan(scores)[:, None], 1, np.maximum(found, 1e-140))


class Weighed(NamedTuple):
    students: Ints
    factor_shares: Floats  # (student, factor)
    values: list[Floats]  # by subtest: (student, value, factor)

    def averaged(self, values: Floats) -> Floats:
        """Average (student, value, factor) over the factor."""
        return np.asarray(np.einsum("svf,sf->sv", values, self.factor_shares))


def weigh_students(
    beliefs: Sequence[Belief], group: Ints, scores: Sequence[Floats], row_size: int = 0
) -> Iterator[Weighed]:
    """Take the students a run at a time. Classmates go together, as they share their cases."""
    order = np.argsort(group, kind="stable")
    size = row_size + sum(len(belief.values) for belief in beliefs) * len(FACTOR_SHARES)
    for run in runs(len(order), size, _AT_ONCE):
        students, shares, values = order[run], np.tile(FACTOR_SHARES, (len(run), 1)), []
        for place, (belief, own) in enumerate(zip(beliefs, scores, strict=True), start=1):
            case, likelihood, means = belief.weigh(group[students], own[:, students])
            values.append(means.take(case, axis=1).transpose(1, 0, 2))
            shares *= likelihood.take(case, axis=0)
            if place == len(beliefs) or not place % _SAFE_PRODUCTS:
                shares /= (shares @ np.ones(len(FACTOR_SHARES)))[:, None]
        yield Weighed(students, shares, values)

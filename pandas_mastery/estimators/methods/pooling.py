"""The default method for groups that took one test, and so can learn from each other.

The whole frame gives the errors, the shape of the true scores and how far groups differ. A
group's prior is that shape, leaned towards where the group's scores place it.
"""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.levels import binned
from pandas_mastery.estimators.methods import empirical_bayes
from pandas_mastery.estimators.model import Method, Model
from pandas_mastery.estimators.models.grid import Grid, GridModel
from pandas_mastery.estimators.tally import Tally

_STANDINGS = np.linspace(-3.5, 3.5, 29)  # of a group among groups, in standard deviations
_INTRACLASS_CORRELATIONS = (0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_GROUPS_AT_ONCE = 5000


@dataclass(frozen=True, kw_only=True)
class PooledModel(GridModel):
    whole_sem: float

    @property
    def sem(self) -> Floats:
        return np.full(self.tally.n_groups, self.whole_sem)


def pooled(whole: Tally, grouped: Tally) -> Method:
    """Return the default method, informed by the whole frame."""
    length_step = empirical_bayes.length_steps(whole)[0]
    if not (whole.size[0] > 1 and np.isfinite(length_step)):
        return empirical_bayes.METHOD  # which will say why it cannot be fitted
    everyone = empirical_bayes.fit(whole, int(length_step))
    grid = everyone.grid
    candidates = [_by_standing(everyone.weights[0], icc) for icc in _INTRACLASS_CORRELATIONS]
    evidence = np.zeros(len(candidates))
    several = np.flatnonzero(grouped.size > 1)
    for start in range(0, len(several) if len(several) > 1 else 0, _GROUPS_AT_ONCE):
        counts = binned(grouped.take(several[start : start + _GROUPS_AT_ONCE]), grid.score_edges)
        evidence += [_standings(joint, counts, grid)[1].sum() for joint in candidates]
    joint = candidates[int(evidence.argmax())]

    def fit(tally: Tally, _batch: int) -> Model:
        counts, size = binned(tally, grid.score_edges), tally.size[:, None]
        # Students learn from their classmates; their own score must not count twice.
        classmates = counts * np.maximum(size - 1, 0) / size
        belief, _ = _standings(joint, classmates, grid)
        leaned = belief @ (joint / joint.sum(axis=1, keepdims=True))
        prior = empirical_bayes.adapt(leaned, classmates, grid)
        return PooledModel(
            whole_sem=float(everyone.sem[0]),
            tally=tally,
            reliability=np.full(tally.n_groups, whole.reliability[0]),
            notes={text: np.repeat(mask, tally.n_groups) for text, mask in everyone.notes.items()},
            grid=grid,
            length=np.repeat(everyone.length, tally.n_groups),
            counts=counts,
            prior=prior,
            weights=empirical_bayes.posterior_sum(prior, counts / size, grid),
        )

    return replace(
        empirical_bayes.METHOD,
        fit=fit,
        batches=lambda tally: np.full(tally.n_groups, length_step),
        fewest_students=1,
        rough_fit=None,
    )


def _by_standing(weights: Floats, icc: float) -> Floats:
    """Shares by (group's standing, node), with `weights` as their margin."""
    z = scipy.special.ndtri(np.clip(np.cumsum(weights) - weights / 2, 1e-6, 1 - 1e-6))
    standing = np.exp(-((_STANDINGS[:, None] - np.sqrt(icc) * z) ** 2) / (2 * (1 - icc)))
    return np.asarray(standing / standing.sum(axis=0) * weights)


def _standings(joint: Floats, counts: Floats, grid: Grid) -> tuple[Floats, Floats]:
    """Return each group's posterior over standings, and the log likelihood of its scores."""
    margin = joint.sum(axis=1)
    logs = counts @ np.log(joint @ grid.errors / margin[:, None]).T + np.log(margin)
    peak = logs.max(axis=1, keepdims=True)
    belief = np.exp(logs - peak)
    total = belief.sum(axis=1, keepdims=True)
    return belief / total, peak + np.log(total)

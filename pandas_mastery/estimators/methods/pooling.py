"""The default method for groups that took one test, and so can learn from each other.

The whole frame gives the errors, the shape of the true scores and how far groups differ. A
group's prior is that shape, leaned towards where the group's scores place it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.estimators import kappa_support
from pandas_mastery.estimators.levels import Cuts, binned
from pandas_mastery.estimators.methods import empirical_bayes
from pandas_mastery.estimators.model import Method, Model
from pandas_mastery.estimators.models.grid import Grid, GridModel
from pandas_mastery.estimators.tally import Tally

_STANDINGS = np.linspace(-3.5, 3.5, 29)  # of a group among groups, in standard deviations
_INTRACLASS_CORRELATIONS = (0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_GROUPS_AT_ONCE = 5000
_POOLED_BATCH = 10**6  # no length step comes near it
POOLED = f"pooled with the other groups, as it has under {empirical_bayes.SMALL_GROUP} students"


@dataclass(frozen=True, kw_only=True)
class PooledModel(GridModel):
    """Its figures are those expected for these very students."""

    everyone: GridModel

    @property
    def sem(self) -> Floats:
        return np.repeat(self.everyone.sem, self.tally.n_groups)

    def supports_kappa(self, cuts: Cuts) -> Mask:
        # The prior is the frame's scores, so it is they that must be near the cut.
        return self.everyone.supports_kappa(cuts) & kappa_support.supported(self, cuts, 0)

    def true_score_variance(self, cuts: Cuts, slopes: Floats, against_truth: bool) -> Floats:
        if against_truth:
            tables = self.cell_tables(cuts, against_truth)
            own = slopes[self.tally.group]
            each = (tables * own**2).sum(axis=(-2, -1)) - (tables * own).sum(axis=(-2, -1)) ** 2
            sums = np.add.reduceat(each * self.tally.count[:, None], self.tally.starts[:-1])
            return np.asarray(np.maximum(sums, 0) / self.tally.size[:, None] ** 2)
        levels = self.node_levels(cuts)
        pairs = (levels[..., :, None] * levels[..., None, :]).reshape(len(levels), cuts.count, -1)
        slopes = slopes.reshape(*slopes.shape[:2], -1)
        effects = slopes.transpose(1, 0, 2) @ pairs.transpose(1, 2, 0)  # (cut, group, node)
        by_score = (effects * self.prior) @ self.grid.errors / (self.prior @ self.grid.errors)
        size = self.tally.size
        known = (by_score**2 * self.counts).sum(axis=-1) / size
        return np.asarray(np.maximum((effects**2 * self.weights).sum(axis=-1) - known, 0) / size).T


def can_pool(method: Method) -> bool:
    return method.model is empirical_bayes.EmpiricalBayesModel


def has_small_groups(tally: Tally) -> bool:
    """Whether some group is too small to stand alone, and shares its errors with another."""
    if tally.n_groups < 2 or tally.stated_for == "group":
        return False
    present = tally.size > 0
    return bool(present.sum() > 1 and (present & empirical_bayes.is_small(tally)).any())


def small_groups_pooled(alone: Method, whole: Tally, grouped: Tally) -> Method:
    """Return the default method or Lee's, with groups too small to stand alone pooled."""
    together = pooled(alone, whole, grouped)
    if together is alone:
        return alone

    def batches(tally: Tally) -> Floats:
        return np.where(empirical_bayes.is_small(tally), _POOLED_BATCH, alone.batches(tally))

    def fit(tally: Tally, batch: int, own: Callable[[Tally, int], Model] = alone.fit) -> Model:
        if batch != _POOLED_BATCH:
            return own(tally, batch)
        model = together.fit(tally, batch)
        model.notes[POOLED] = np.ones(tally.n_groups, dtype=np.bool_)
        return model

    return replace(
        together,
        fit=fit,
        batches=batches,
        footprint=lambda tally, batch: (together if batch == _POOLED_BATCH else alone).footprint(
            tally, batch
        ),
        rough_fit=partial(fit, own=alone.rough_fit or alone.fit),
    )


def pooled(alone: Method, whole: Tally, grouped: Tally) -> Method:
    """Return the default method or Lee's, informed by the whole frame."""
    batch = alone.batches(whole)[0]
    if not (whole.size[0] > 1 and np.isfinite(batch)):
        return alone  # which will say why it cannot be fitted
    everyone = alone.fit(whole, int(batch)).on_grid()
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
            everyone=everyone,
            tally=tally,
            reliability=np.repeat(everyone.reliability, tally.n_groups),
            notes={text: np.repeat(mask, tally.n_groups) for text, mask in everyone.notes.items()},
            grid=grid,
            pull=np.ones(tally.n_groups),
            counts=counts,
            prior=prior,
            weights=prior * ((counts / size / (prior @ grid.errors)) @ grid.errors.T),
        )

    return replace(
        alone,
        model=PooledModel,
        fit=fit,
        footprint=lambda tally, _batch: alone.footprint(tally, int(batch)),
        batches=lambda tally: np.zeros(tally.n_groups),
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

"""Subtests whose groups are pooled, so that figures are those of these very students."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.decisions.quotas.rows import add_up, row_reader
from pandas_mastery.estimators.batching import watched_blocks
from pandas_mastery.estimators.joint.factor import Ranks
from pandas_mastery.estimators.joint.loadings import Moments, frame_loadings, moments_of
from pandas_mastery.estimators.joint.populations import Policy, Sample, chances_by_node
from pandas_mastery.estimators.joint.quota import pack, quota_tables
from pandas_mastery.estimators.joint.students import Belief, weigh_students
from pandas_mastery.estimators.joint.sums import Rows
from pandas_mastery.estimators.model import Method
from pandas_mastery.estimators.models.grid import GridModel
from pandas_mastery.estimators.tally import Tally
from pandas_mastery.frames.source import Part
from pandas_mastery.reading.exam import Exam


@dataclass(frozen=True)
class SharedFit:
    """One subtest's fit to all the groups, which share its grid."""

    model: GridModel  # whose grid and prior are those of all the groups
    ranks: Ranks

    @classmethod
    def of(cls, method: Method, tally: Tally) -> "SharedFit | None":
        """Return None if the frame shows no error of measurement that its groups can share."""
        fits = [(groups, model.on_grid()) for groups, model in watched_blocks(method, tally, 2)]
        if not fits or any(model.grid is not fits[0][1].grid for _, model in fits):
            return None
        prior = np.full((tally.n_groups, len(fits[0][1].grid.nodes)), np.nan)
        for groups, model in fits:
            prior[groups] = model.prior
        # Rows that count for nobody may be alone in a group, and are judged as the frame's.
        is_fitted = np.isfinite(prior[:, 0])
        prior[~is_fitted] = is_fitted @ np.nan_to_num(prior) / is_fitted.sum()
        return cls(replace(fits[0][1], prior=prior), Ranks.of(prior))

    def belief(self, loading: float, values: Floats) -> Belief:
        return Belief(self.model.grid, self.model.prior, self.ranks, loading, values)


def shared_loadings(fits: list[SharedFit], sample: Sample) -> list[float]:
    moments = Moments.of(np.array([moments_of(fit.model, fit.ranks) for fit in fits]), sample.units)
    means = np.array([tally.mean / tally.top for tally in sample.tallies]) * sample.units[:, None]
    return list(frame_loadings(moments, means, sample.covariances, sample.tallies[0].size))


def pooled_tables(
    exams: list[Exam], fits: list[SharedFit], sample: Sample, policy: Policy, chosen: Mask
) -> Floats:
    """The chosen groups' shares by (table, group, classification, level, level)."""
    beliefs = []
    for fit, loading, cuts in zip(fits, shared_loadings(fits, sample), policy.cuts, strict=True):
        true, reached = chances_by_node(fit.model, cuts, policy.retakes)
        later = chances_by_node(fit.model, cuts, policy.retakes - 1)[1]
        values = [
            pack(true, later) if truth else pack(reached, reached) for truth in policy.against_truth
        ]
        beliefs.append(fit.belief(loading, np.concatenate(values)))
    sums = _TableSums(row_reader(exams), beliefs, policy, chosen)
    [tables] = exams[0].source.fold(lambda part: [sums(part)], add_up)
    return np.asarray(tables / tables.sum(axis=(-2, -1), keepdims=True))[:, chosen]


@dataclass(frozen=True)
class _TableSums:
    read: Callable[[Part], Rows]
    beliefs: list[Belief]
    policy: Policy
    chosen: Mask

    def __call__(self, part: Part) -> Floats:
        rows, policy = self.read(part), self.policy
        rows = rows.take(np.flatnonzero(self.chosen[rows.group]))
        sums = np.zeros_like(policy.blank_tables(len(self.chosen)))
        for run in weigh_students(
            self.beliefs, rows.group, list(rows.scores[:, None]), policy.row_size
        ):
            own = rows.take(run.students)
            starts = np.flatnonzero(np.diff(own.group, prepend=-1))
            for place, against_truth in enumerate(policy.against_truth):
                pairs = policy.pairs(run.values, place)
                if against_truth:  # the first sitting is the one observed
                    pairs = [
                        pair.unless_reached(scores >= cuts.passing[..., None])
                        for pair, scores, cuts in zip(pairs, own.scores, policy.cuts, strict=True)
                    ]
                tables = quota_tables(pairs, policy.needed, run.factor_shares)
                tables *= own.mass[:, None, None, None]
                sums[place, own.group[starts]] += np.add.reduceat(tables, starts)
        return sums

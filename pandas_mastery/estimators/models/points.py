"""The model in which each student's true score is a point estimate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.binomial import (
    binomial_masses,
    compound_length,
    compound_levels,
    normalised,
)
from pandas_mastery.estimators.levels import Cuts, membership, whole_edges
from pandas_mastery.estimators.model import Figures, Model, Students
from pandas_mastery.estimators.tally import Tally


def footprint(tally: Tally, _batch: int) -> float:
    """A row of binomial masses for each cell of the average group."""
    return (tally.top + 1) * (len(tally.score) / tally.n_groups + 1) * 4


@dataclass(frozen=True, kw_only=True)
class PointModel(Model):
    """It cannot be lengthened, since a longer test would move the points themselves."""

    true: Floats  # per cell of the tally, as a share of the items
    k: Floats

    def retest(self, cuts: Cuts) -> Floats:
        return self._average(self.cell_tables(cuts, against_truth=False))

    def truth(self, cuts: Cuts) -> Floats:
        return self._average(self.cell_tables(cuts, against_truth=True))

    def cell_tables(self, cuts: Cuts, against_truth: bool) -> Floats:
        levels = self._levels(cuts.boundaries(discrete=True))
        first = self._true_levels(cuts) if against_truth else levels
        return np.asarray(first[..., :, None] * levels[..., None, :])

    @property
    def effective_length(self) -> Floats:
        return compound_length(self.tally.top, self.k)

    def description(self) -> Figures:
        mean = self._average(self.true)
        variance = self._average((self.true - mean[self.tally.group]) ** 2)
        return {"true_mean": mean, "true_sd": np.sqrt(variance), "k": self.k}

    def score_shares(self, edges: Floats) -> Floats:
        return self._average(self._levels(edges[None, 1:-1]))[:, 0]

    def students(self, cuts: Cuts) -> Students:
        retest = self._levels(cuts.boundaries(discrete=True))
        return Students(self.true, self._true_levels(cuts)[:, 0], retest[:, 0])

    def _true_levels(self, cuts: Cuts) -> Floats:
        level = (self.true[:, None, None] >= cuts.true - 1e-12).sum(axis=-1)
        return np.eye(cuts.n_levels)[np.asarray(level, dtype=np.intp)]

    @cached_property
    def _masses(self) -> Floats:
        return binomial_masses(int(self.tally.top), self.true)

    def _levels(self, boundaries: Floats) -> Floats:
        members = membership(whole_edges(int(self.tally.top)), boundaries)
        return normalised(compound_levels(self._masses, members, self.k[self.tally.group]), axis=-1)

    def _average(self, values: Floats) -> Floats:
        tally = self.tally
        weight = (tally.count / tally.size[tally.group]).reshape(-1, *[1] * (values.ndim - 1))
        return np.add.reduceat(values * weight, tally.starts[:-1], axis=0)

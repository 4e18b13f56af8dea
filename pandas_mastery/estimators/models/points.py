"""The model in which each student's true score is a point estimate."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.binomial import (
    binomial_sums,
    compound_length,
    compound_shift,
    normalised,
)
from pandas_mastery.estimators.levels import Cuts, best_of, membership, whole_edges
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
        return self.cell_average(self.cell_tables(cuts, against_truth=False))

    def truth(self, cuts: Cuts) -> Floats:
        return self.cell_average(self.cell_tables(cuts, against_truth=True))

    def retaken(self, retakes: int) -> Self:
        return replace(self, retakes=retakes)

    def cell_tables(self, cuts: Cuts, against_truth: bool) -> Floats:
        levels = best_of(self._levels(cuts.boundaries(discrete=True)), self.retakes)
        first = self._true_levels(cuts) if against_truth else levels
        return np.asarray(first[..., :, None] * levels[..., None, :])

    @property
    def effective_length(self) -> Floats:
        return compound_length(self.tally.top, self.k)

    def description(self) -> Figures:
        mean = self.cell_average(self.true)
        variance = self.cell_average((self.true - mean[self.tally.group]) ** 2)
        return {"true_mean": mean, "true_sd": np.sqrt(variance), "k": self.k}

    def score_shares(self, edges: Floats) -> Floats:
        return self.cell_average(self._levels(edges[None, 1:-1]))[:, 0]

    def students(self, cuts: Cuts) -> Students:
        retest = self._levels(cuts.boundaries(discrete=True))
        return Students(self.true, self._true_levels(cuts)[:, 0], retest[:, 0])

    def _true_levels(self, cuts: Cuts) -> Floats:
        level = (self.true[:, None, None] >= cuts.true - 1e-12).sum(axis=-1)
        return np.eye(cuts.n_levels)[np.asarray(level, dtype=np.intp)]

    def _levels(self, boundaries: Floats) -> Floats:
        """By (cell, classification, level), and stored with the cells last, which is faster."""
        n = int(self.tally.top)
        members = membership(whole_edges(n), boundaries)
        values = np.hstack([members, compound_shift(members)]).reshape(n + 1, -1)
        levels, shift = binomial_sums(n, self.true, values).reshape(2, *members.shape[1:], -1)
        levels += shift * self.k[self.tally.group]
        return normalised(levels, axis=1).transpose(2, 0, 1)

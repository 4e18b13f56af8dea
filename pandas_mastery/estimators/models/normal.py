"""The model in which true scores and errors are normal."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.binomial import normalised
from pandas_mastery.estimators.levels import Cuts, best_of, cross, longer_boundaries
from pandas_mastery.estimators.model import Figures, Model, Students

_FAR = 40.0  # standard deviations, beyond which no mass is left in double precision
_TRUE_EDGES = np.linspace(-6, 6, 241)  # of the cells over which retakes are averaged


@dataclass(frozen=True, kw_only=True)
class NormalModel(Model):
    correlation: Floats  # between two forms
    sd: Floats

    def retest(self, cuts: Cuts) -> Floats:
        observed = self._z(cuts.boundaries(self.tally.discrete), self.sd[:, None])
        if self.retakes:
            weights, best = self._best_levels(observed)
            return cross(best * weights, best)
        return normal_table(observed, observed, self.correlation[:, None])

    def truth(self, cuts: Cuts) -> Floats:
        observed = self._z(cuts.boundaries(self.tally.discrete), self.sd[:, None])
        if self.retakes:
            weights, best = self._best_levels(observed)
            inside = self._true_z(cuts)[:, None] - _TRUE_EDGES[:-1, None, None]
            true = np.diff(np.clip(inside / np.diff(_TRUE_EDGES)[:, None, None], 0, 1))
            return cross(true * weights, best)
        return normal_table(self._true_z(cuts), observed, np.sqrt(self.correlation)[:, None])

    def retaken(self, retakes: int) -> Self:
        return replace(self, retakes=retakes)

    def _best_levels(self, observed: Floats) -> tuple[Floats, Floats]:
        """The cells' shares, and the best level's chances: (group, cell, classification, level)."""
        weights = normalised(np.diff(scipy.special.ndtr(_TRUE_EDGES)), axis=0)
        true = (_TRUE_EDGES[:-1] + _TRUE_EDGES[1:])[:, None, None] / 2
        share = self.correlation[:, None, None, None]
        below = scipy.special.ndtr((observed[:, None] - np.sqrt(share) * true) / np.sqrt(1 - share))
        return weights[:, None, None], best_of(np.diff(below), self.retakes)

    def score_shares(self, edges: Floats) -> Floats:
        return np.diff(scipy.special.ndtr(self._z(edges[None, 1:-1], self.sd[:, None])[:, 0]))

    def students(self, cuts: Cuts) -> Students:
        tally = self.tally
        slope, mean, sd = (part[tally.group] for part in (self.correlation, tally.mean, self.sd))
        expected = mean + slope * (tally.score - mean)

        def levels(boundaries: Floats, share_of_variance: Floats) -> Floats:
            spread = sd * np.sqrt(share_of_variance)
            z = _standardise(boundaries, expected[:, None], spread[:, None])
            return np.diff(scipy.special.ndtr(z))

        return Students(
            expected / tally.top,
            levels(cuts.true[0] * tally.top, slope * (1 - slope)),
            levels(cuts.boundaries(tally.discrete)[0], 1 - slope**2),
        )

    def lengthen(self, cuts: Cuts, factors: Floats, against_truth: bool) -> Floats:
        top, boundaries = longer_boundaries(self.tally, cuts, factors)
        true = self.correlation[:, None]
        variance = true + (1 - true) / factors
        observed = self._z(boundaries * self.tally.top / top, self.sd[:, None] * np.sqrt(variance))
        if against_truth:
            return normal_table(self._true_z(cuts), observed, np.sqrt(true / variance))
        return normal_table(observed, observed, true / variance)

    def description(self) -> Figures:
        mean, top = self.tally.mean, self.tally.top
        return {"true_mean": mean / top, "true_sd": self.sd * np.sqrt(self.correlation) / top}

    def _true_z(self, cuts: Cuts) -> Floats:
        return self._z(cuts.true * self.tally.top, (self.sd * np.sqrt(self.correlation))[:, None])

    def _z(self, boundaries: Floats, sd: Floats) -> Floats:
        return _standardise(boundaries, self.tally.mean[:, None, None], sd[..., None])


def _standardise(boundaries: Floats, mean: Floats, sd: Floats) -> Floats:
    """Turn the boundaries into z scores, and close the outer levels."""
    z = (boundaries - mean) / sd
    # Nobody can score below the scale, and with no spread a score on the cut passes.
    z = np.where((boundaries <= 0) | np.isnan(z), -_FAR, np.clip(z, -_FAR, _FAR))
    end = np.full((*z.shape[:-1], 1), _FAR)
    return np.concatenate([-end, z, end], axis=-1)


def normal_table(rows: Floats, columns: Floats, correlation: Floats) -> Floats:
    """Cut a bivariate normal into cells, with Owen's (1956) formula for its distribution."""
    # The formula divides by z, and is continuous at 0.
    h, k = (np.where(z == 0, 1e-150, z) for z in (rows[..., :, None], columns[..., None, :]))
    rho = correlation[..., None, None]
    root = np.sqrt(1 - rho**2)
    below = (
        (scipy.special.ndtr(h) + scipy.special.ndtr(k) - ((h < 0) != (k < 0))) / 2
        - scipy.special.owens_t(h, (k - rho * h) / (h * root))
        - scipy.special.owens_t(k, (h - rho * k) / (k * root))
    )
    cells = np.diff(np.diff(below, axis=-1), axis=-2)
    return normalised(np.where(cells > 1e-14, cells, 0.0), axis=(-2, -1))

"""Peng and Subkoviak (1980): normal true scores and errors."""

from dataclasses import dataclass

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.binomial import proper
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.model import (
    Method,
    Model,
    OneTestModel,
    given_two_items,
    usable_reliability,
)
from pandas_mastery.estimators.tally import Tally

_FAR = 40.0  # standard deviations, beyond which no mass is left in double precision


@dataclass(frozen=True, kw_only=True)
class NormalModel(OneTestModel):
    correlation: Floats  # between two forms
    sd: Floats

    def retest(self, cuts: Cuts) -> Floats:
        observed = self._z(cuts.boundaries(self.tally.discrete), self.sd)
        return _table(observed, observed, self.correlation)

    def truth(self, cuts: Cuts) -> Floats:
        root = np.sqrt(self.correlation)
        true = self._z(cuts.true * self.tally.top, self.sd * root)
        return _table(true, self._z(cuts.boundaries(self.tally.discrete), self.sd), root)

    def score_shares(self, edges: Floats) -> Floats:
        return np.diff(scipy.special.ndtr(self._z(edges[None, 1:-1], self.sd)[:, 0]))

    def _z(self, boundaries: Floats, sd: Floats) -> Floats:
        """Standardise the boundaries, and close the outer levels."""
        z = (boundaries - self.tally.mean[:, None, None]) / sd[:, None, None]
        # Nobody can score below the scale, and with no spread a score on the cut passes.
        z = np.where((boundaries <= 0) | np.isnan(z), -_FAR, np.clip(z, -_FAR, _FAR))
        return np.pad(z, [(0, 0), (0, 0), (1, 1)], constant_values=(-_FAR, _FAR))


def _table(rows: Floats, columns: Floats, correlation: Floats) -> Floats:
    """Cut a bivariate normal into cells, with Owen's (1956) formula for its distribution."""
    # The formula divides by z, and is continuous at 0.
    h, k = (np.where(z == 0, 1e-150, z) for z in (rows[..., :, None], columns[..., None, :]))
    rho = correlation[:, None, None, None]
    root = np.sqrt(1 - rho**2)
    below = (
        (scipy.special.ndtr(h) + scipy.special.ndtr(k) - ((h < 0) != (k < 0))) / 2
        - scipy.special.owens_t(h, (k - rho * h) / (h * root))
        - scipy.special.owens_t(k, (h - rho * k) / (k * root))
    )
    cells = np.diff(np.diff(below, axis=-1), axis=-2)
    return proper(np.where(cells > 1e-14, cells, 0.0), axis=(-2, -1))


def fit(tally: Tally, _kind: int) -> Model:
    correlation, notes = usable_reliability(tally.reliability)
    return NormalModel(
        tally=tally,
        reliability=tally.reliability,
        notes=notes,
        correlation=correlation,
        sd=np.sqrt(tally.corrected(tally.variance)),
    )


METHOD = Method(
    "peng-subkoviak", fit, lambda tally, kind: 1, given_two_items, needs_right_wrong=False
)

"""The agreement that two forms show, with no model of true scores."""

from dataclasses import dataclass

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.levels import Cuts, ranks
from pandas_mastery.estimators.model import Model


@dataclass(frozen=True, kw_only=True)
class ObservedModel(Model):
    second: Floats

    def retest(self, cuts: Cuts) -> Floats:
        distinct, floors = ranks(cuts)
        side = len(distinct) + 1
        first, second = np.searchsorted(distinct, [self.tally.score, self.second], "right")
        counts = self.tally.histogram(first * side + second, side * side).reshape(-1, side, side)
        below = np.zeros((len(counts), side + 1, side + 1))
        below[:, 1:, 1:] = counts.cumsum(axis=1).cumsum(axis=2)
        corners = below[:, floors[:, :, None], floors[:, None, :]]
        tables = np.diff(np.diff(corners, axis=-1), axis=-2) / below[:, -1:, -1:, None]
        # Fractional counts leave rounding dust in empty cells.
        return np.where(tables > 1e-14, tables, 0.0)

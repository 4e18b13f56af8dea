"""Swaminathan, Hambleton and Algina (1974): the agreement observed between two forms."""

from dataclasses import dataclass

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.levels import Cuts, ranks
from pandas_mastery.estimators.model import Method, Model
from pandas_mastery.estimators.tally import Tally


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


def fit(tally: Tally, _kind: int) -> Model:
    second = tally.score if tally.second is None else tally.second
    first_gap = tally.score - tally.mean[tally.group]
    second_gap = second - tally.per_group(second)[tally.group]
    spread = np.sqrt(tally.variance * tally.per_group(second_gap**2))
    correlation = np.where(spread > 1e-12, tally.per_group(first_gap * second_gap) / spread, np.nan)
    return ObservedModel(tally=tally, reliability=np.clip(correlation, -1, 1), second=second)


METHOD = Method(
    "swaminathan",
    fit,
    footprint=lambda tally, kind: 1,
    needs_right_wrong=False,
    needs_two_forms=True,
    takes_reliability=False,
    fewest_students=1,
)

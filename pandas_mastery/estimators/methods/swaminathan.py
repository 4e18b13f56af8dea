"""Swaminathan, Hambleton and Algina (1974): the agreement observed between two forms."""

import numpy as np

from pandas_mastery.estimators.model import Method, Model
from pandas_mastery.estimators.models.observed import ObservedModel
from pandas_mastery.estimators.tally import Tally


def fit(tally: Tally, _batch: int) -> Model:
    second = tally.score if tally.second is None else tally.second
    first_gap = tally.score - tally.mean[tally.group]
    second_gap = second - tally.per_group(second)[tally.group]
    spread = np.sqrt(tally.variance * tally.per_group(second_gap**2))
    correlation = np.where(spread > 1e-12, tally.per_group(first_gap * second_gap) / spread, np.nan)
    return ObservedModel(tally=tally, reliability=np.clip(correlation, -1, 1), second=second)


METHOD = Method(
    "swaminathan",
    ObservedModel,
    fit,
    footprint=lambda tally, batch: 1,
    needs_right_wrong=False,
    needs_two_forms=True,
    takes_reliability=False,
    fewest_students=1,
)

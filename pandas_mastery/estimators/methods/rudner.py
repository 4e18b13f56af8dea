"""Rudner (2001, 2005): each score is true, with a normal error of the size that is given."""

import numpy as np

from pandas_mastery.estimators.model import Method
from pandas_mastery.estimators.models.irt import RudnerModel
from pandas_mastery.estimators.tally import Tally


def footprint(tally: Tally, _batch: int) -> float:
    return 4 * len(tally.score) / tally.n_groups


def fit(tally: Tally, _batch: int) -> RudnerModel:
    assert tally.error_variance is not None
    variance = tally.corrected(tally.variance)
    return RudnerModel(
        tally=tally,
        reliability=np.where(variance > 0, 1 - tally.error_variance / variance, np.nan),
    )


METHOD = Method("rudner", RudnerModel, fit, footprint, needs_right_wrong=False, fewest_students=1)

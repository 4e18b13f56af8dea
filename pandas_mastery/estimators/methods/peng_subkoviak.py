"""Peng and Subkoviak (1980): normal true scores and errors."""

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.model import Method, Model, given_two_items, usable_reliability
from pandas_mastery.estimators.models.normal import NormalModel
from pandas_mastery.estimators.tally import Tally


def fit(tally: Tally, _batch: int) -> Model:
    correlation, notes = usable_reliability(tally.reliability)
    return NormalModel(
        tally=tally,
        reliability=tally.reliability,
        notes=notes,
        correlation=correlation,
        sd=np.sqrt(tally.corrected(tally.variance)),
    )


def batches(tally: Tally) -> Floats:
    # Where a scale has no items, a batch is lengthened in units of its one effective length.
    length = 0.0 if tally.right_wrong else np.nan_to_num(np.round(tally.effective_length()))
    return given_two_items(tally) + length


METHOD = Method(
    "peng-subkoviak",
    NormalModel,
    fit,
    lambda tally, batch: 1,
    batches,
    needs_right_wrong=False,
    moments=2,
)

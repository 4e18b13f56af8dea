"""Livingston and Lewis (1995): a four-parameter beta on a test of the effective length."""

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.beta_moments import fit_by_moments
from pandas_mastery.estimators.model import Method
from pandas_mastery.estimators.models import beta
from pandas_mastery.estimators.tally import Tally, longest_length


def lengths(tally: Tally) -> Floats:
    length = np.maximum(np.round(tally.effective_length()), 2)
    return np.where((length <= longest_length(tally)) & (tally.top >= 2), length, np.nan)


METHOD = Method(
    "livingston-lewis",
    beta.BetaModel,
    fit_by_moments,
    beta.footprint,
    lengths,
    needs_right_wrong=False,
    moments=4,
)

"""Hanson and Brennan (1990): a four-parameter beta with compound binomial errors."""

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.beta_moments import fit_by_moments
from pandas_mastery.estimators.binomial import lords_k
from pandas_mastery.estimators.methods import livingston_lewis
from pandas_mastery.estimators.model import Method, Model, given_two_items
from pandas_mastery.estimators.models import beta
from pandas_mastery.estimators.tally import Tally

_SHORTENED = "the reliability is below KR-21, so the effective length stands in for the items"


def batches(tally: Tally) -> Floats:
    # Lord's k can only shrink the binomial's error, so more error needs a shorter test.
    shorter = tally.effective_length(ddof=0) < tally.top - 1e-6
    return np.where(shorter, livingston_lewis.lengths(tally), given_two_items(tally))


def fit(tally: Tally, shorter_length: int) -> Model:
    if not shorter_length:
        return fit_by_moments(tally, int(tally.top), lords_k(tally))
    model = fit_by_moments(tally, shorter_length)
    model.notes[_SHORTENED] = np.ones(tally.n_groups, dtype=np.bool_)
    return model


METHOD = Method("hanson-brennan", beta.BetaModel, fit, beta.footprint, batches, moments=4)

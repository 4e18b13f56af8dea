"""Huynh's beta-binomial, fitted by maximum likelihood as the report's footnote allows."""

import numpy as np

from pandas_mastery.estimators.levels import binned, whole_edges
from pandas_mastery.estimators.model import NO_SPREAD, Method, Model, given_two_items
from pandas_mastery.estimators.models import beta
from pandas_mastery.estimators.tally import Tally

_HALVINGS = 40
_NEWTON_STEPS = 2


def fit(tally: Tally, _batch: int) -> Model:
    n = int(tally.top)
    shares = binned(tally, whole_edges(n)) / tally.size[:, None]
    # The log likelihood is a sum over i of these shares times log(centre + i * dispersion).
    over_i_right = np.cumsum(shares[:, :0:-1], axis=1)[:, ::-1]
    over_i_wrong = np.cumsum(shares[:, :-1], axis=1)[:, ::-1]
    i = np.arange(n)
    mean = tally.mean[:, None] / n
    centre = np.clip(mean, 1e-12, 1 - 1e-12)
    # Halving the range of the reliability finds a maximum on the boundary as surely as one inside.
    low, high = np.zeros_like(centre), np.ones_like(centre)
    for _ in range(_HALVINGS):
        reliability = (low + high) / 2
        dispersion = reliability / (n * (1 - reliability))
        rise = i * dispersion
        for _ in range(_NEWTON_STEPS):
            right, wrong = 1 / (centre + rise), 1 / (1 - centre + rise)
            slope = (over_i_right * right - over_i_wrong * wrong).sum(axis=1, keepdims=True)
            bend = (over_i_right * right**2 + over_i_wrong * wrong**2).sum(axis=1, keepdims=True)
            centre = np.clip(centre + slope / bend, centre / 4, 1 - (1 - centre) / 4)
            centre = np.minimum(centre, 1 - 1e-12)
        terms = over_i_right / (centre + rise) + over_i_wrong / (1 - centre + rise) - 1 / (1 + rise)
        rising = (terms @ i)[:, None] > 0
        low, high = np.where(rising, reliability, low), np.where(rising, high, reliability)
    flat = (low[:, 0] < 1e-9) | (tally.variance == 0)
    return beta.BetaModel(
        tally=tally,
        reliability=np.where(tally.variance > 0, np.where(flat, 0, reliability[:, 0]), np.nan),
        notes={NO_SPREAD: flat},
        length=n,
        centre=np.where(flat, mean[:, 0], centre[:, 0]),
        dispersion=np.where(flat, 0, dispersion[:, 0]),
    )


METHOD = Method(
    "huynh-ml", beta.BetaModel, fit, beta.footprint, given_two_items, takes_reliability=False
)

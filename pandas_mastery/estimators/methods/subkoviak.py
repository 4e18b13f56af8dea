"""Subkoviak (1976): regressed true scores with compound binomial errors."""

import numpy as np

from pandas_mastery.estimators.binomial import lords_k
from pandas_mastery.estimators.model import Method, Model, given_two_items, usable_reliability
from pandas_mastery.estimators.models import points
from pandas_mastery.estimators.tally import Tally


def fit(tally: Tally, _batch: int) -> Model:
    reliability, notes = usable_reliability(tally.reliability)
    slope, mean = reliability[tally.group], tally.mean[tally.group]
    return points.PointModel(
        tally=tally,
        reliability=tally.reliability,
        notes=notes,
        true=np.clip((mean + slope * (tally.score - mean)) / tally.top, 0, 1),
        k=lords_k(tally) if tally.itemised else np.zeros(tally.n_groups),
    )


METHOD = Method("subkoviak", points.PointModel, fit, points.footprint, given_two_items)

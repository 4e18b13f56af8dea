"""Marshall and Haertel (1976): the mean agreement over all splits of a test twice as long.

Averaging over the splits reduces exactly to two binomial tests at each student's observed share.
"""

import numpy as np

from pandas_mastery.estimators.model import Method, Model
from pandas_mastery.estimators.models import points
from pandas_mastery.estimators.tally import Tally


def fit(tally: Tally, _batch: int) -> Model:
    return points.PointModel(
        tally=tally,
        reliability=tally.reliability,
        true=tally.score / tally.top,
        k=np.zeros(tally.n_groups),
    )


METHOD = Method(
    "marshall-haertel", points.PointModel, fit, points.footprint, takes_reliability=False
)

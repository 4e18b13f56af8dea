"""Rudner (2001, 2005): each score is true, and a sitting scatters normally about it."""

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.irt.placing import Placer, Placing, between


def placer(scores: Floats, errors: Floats, cuts: Floats) -> Placer:
    """Place students by their scores and standard errors. `cuts` is (classification, boundary)."""

    def place(rows: slice) -> Placing:
        above = (scores[rows] - cuts[..., None]) / errors[rows]
        reaches = above >= 0
        # Each tail is computed from its small side, so that far levels keep their precision.
        crosses = scipy.special.ndtr(-np.abs(above))
        true = between(reaches, floor=1)
        return Placing(true, true + between(crosses * (1 - 2.0 * reaches), floor=0))

    return place

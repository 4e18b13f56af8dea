"""Rudner (2001, 2005): each score is true, and a sitting scatters normally about it."""

import numpy as np
import scipy

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.estimators.irt.placing import Placer, Placing, between
from pandas_mastery.estimators.levels import Cuts


class UnboundedCuts(Cuts):
    """Cuts on a scale with no ends, where `true` is in scores as `passing` is."""

    @property
    def unreachable(self) -> Mask:
        return np.zeros(self.count, dtype=np.bool_)


def placer(scores: Floats, errors: Floats, cuts: Cuts) -> Placer:
    """Place students by their scores and standard errors."""

    def place(rows: slice) -> Placing:
        above = (scores[rows] - cuts.passing[..., None]) / errors[rows]
        reaches = above >= 0
        # Each tail is computed from its small side, so that far levels keep their precision.
        crosses = scipy.special.ndtr(-np.abs(above))
        observed = between(reaches, floor=1) + between(crosses * (1 - 2.0 * reaches), floor=0)
        return Placing(between(scores[rows] >= cuts.true[..., None], floor=1), observed)

    return place

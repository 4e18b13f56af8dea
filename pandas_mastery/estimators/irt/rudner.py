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
        above = scores[rows] - cuts.passing[..., None]
        placed = between(above >= 0, floor=1)
        # Each tail is computed from its small side, so that far levels keep their precision.
        crosses = scipy.special.ndtr(np.copysign(above / errors[rows], -1))
        observed = placed - between(np.copysign(crosses, above + 0.0), floor=0)  # -0.0 goes up too
        if np.array_equal(cuts.true, cuts.passing):
            return Placing(placed, observed)
        return Placing(between(scores[rows] >= cuts.true[..., None], floor=1), observed)

    return place

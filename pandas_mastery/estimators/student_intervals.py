"""Intervals for the figures that are averages over students: Rudner's, and Lee's from thetas.

They cover the sampling of the students, whose scores, errors and items are taken as given.
"""

import numpy as np
import scipy

from pandas_mastery.arrays import Floats
from pandas_mastery.estimators.batching import evaluate
from pandas_mastery.estimators.intervals import Interval
from pandas_mastery.estimators.levels import Cuts
from pandas_mastery.estimators.model import Figures, Method, Model
from pandas_mastery.estimators.models.irt import KnownAbilityModel
from pandas_mastery.estimators.sampling_error import Estimands
from pandas_mastery.estimators.tally import Tally

_CELLS_AT_ONCE = 200_000
# The most that a student on a cut adds to a figure's doubt is about this squared.
_ON_THE_CUT = 0.5


def student_intervals(
    method: Method, tally: Tally, estimands: Estimands, estimates: Figures, confidence: float
) -> dict[str, Interval]:
    def measure(model: Model) -> Figures:
        assert isinstance(model, KnownAbilityModel)
        return {
            name: variance
            for against_truth, slopes in estimands.slopes(model)
            for name, variance in _variances(model, estimands.cuts, slopes, against_truth).items()
        }

    variances = evaluate(method, tally, measure, estimands.shapes(), estimands.cuts.width).figures
    size = np.where(tally.size > 1, tally.size, np.nan)[:, None]
    t = scipy.special.stdtrit(size - 1, (1 + confidence) / 2)
    intervals = {}
    for name, estimate in estimates.items():
        se = np.sqrt(variances[name] / (size - 1))
        # A few students near the cut carry the figure, and a small group may happen to lack them.
        reach = t * np.sqrt(se**2 + (_ON_THE_CUT / size) ** 2)
        intervals[name] = Interval(
            se, np.maximum(estimate - reach, 0), np.minimum(estimate + reach, 1)
        )
    return intervals


def _variances(
    model: KnownAbilityModel, cuts: Cuts, slopes: Figures, against_truth: bool
) -> dict[str, Floats]:
    """The variance of what each student adds to each figure: (group, classification)."""
    tally, place = model.tally, model.placer(cuts)
    sums = {name: np.zeros((2, tally.n_groups, cuts.count)) for name in slopes}
    step = max(64, _CELLS_AT_ONCE // (cuts.width * cuts.n_levels))
    for start in range(0, len(tally.group), step):
        rows = slice(start, start + step)
        (true, observed), group = place(rows), tally.group[rows]
        first, starts = (
            true if against_truth else observed,
            np.flatnonzero(np.diff(group, prepend=-1)),
        )
        shares = (tally.count[rows] / tally.size[group])[:, None]
        for name, each in slopes.items():
            effects = np.einsum("scab,cas,cbs->sc", each[group], first, observed)
            powers = np.array([effects, effects**2]) * shares
            sums[name][:, group[starts]] += np.add.reduceat(powers, starts, axis=1)
    return {name: np.maximum(square - mean**2, 0) for name, (mean, square) in sums.items()}

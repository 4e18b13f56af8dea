"""Item parameters by marginal maximum likelihood (Bock and Aitkin, 1981)."""

from dataclasses import dataclass

import numpy as np

from pandas_mastery.arrays import Floats, Mask
from pandas_mastery.estimators.irt.ascent import climb
from pandas_mastery.estimators.irt.items import Items
from pandas_mastery.estimators.irt.likelihood import STEEPEST, Likelihood
from pandas_mastery.estimators.irt.responses import Categories, Fold, add_counts, count_marks
from pandas_mastery.progress import progress_bar

MOST_PASSES = 500
# What may be left to gain in log likelihood, per student and in all. The first keeps parameters
# within about 0.001 of the maximum, and the second within a hundredth of a standard error.
_LEFT_PER_STUDENT, _LEFT_IN_ALL = 2e-8, 5e-5
_FLAT = 0.005


class TooFewItems(ValueError):
    """Fewer items than this vary, so the slopes cannot be told from the population's spread."""

    def __init__(self, needed: int) -> None:
        super().__init__(needed)
        self.needed = needed


@dataclass(frozen=True)
class Calibration:
    """The fitted items, and for each kind of trouble, the items that have it."""

    items: Items
    students: Floats  # (item,): the weight of those who were given it
    log_likelihood: float
    passes: int
    converged: bool
    constant: Mask  # one mark, or none: there is nothing to fit
    unbounded: Mask  # the slope in `items` is where it was stopped, and is no estimate
    isolated: Mask  # never given beside another item, so any slope would fit
    is_linked: bool  # shared students join all the items that vary
    flat: Mask  # a slope of 0 as far as can be told, so no ability is the item's difficulty

    @property
    def is_settled(self) -> bool:
        return self.converged and not self.unbounded.any()


def calibrate(fold: Fold, common_slope: bool, most_passes: int = MOST_PASSES) -> Calibration:
    """Fit the generalised partial credit model, of which the 2PL is the case of two marks."""
    counted = fold(count_marks, add_counts)
    categories = Categories.of(counted)
    varies = categories.counts[:, 1] > 0
    needed = 2 if common_slope else 3
    if (varies & counted.accompanied).sum() < needed:
        raise TooFewItems(needed)
    likelihood = Likelihood(fold, counted, categories, common_slope)
    with progress_bar("Calibrating") as advance:
        place, height, passes, converged = climb(
            likelihood,
            likelihood.start(),
            min(_LEFT_PER_STUDENT, _LEFT_IN_ALL / counted.rows),
            most_passes,
            likelihood.has_enough_nodes,
            advance,
        )
    fitted = place.reshape(categories.counts.shape).copy()
    # Reversing ability fits as well. Higher ability is taken to mean a higher total.
    spans = categories.marks[:, -1] - categories.marks[:, 0]
    slopes = fitted[:, 0] * (1 if fitted[:, 0].dot(spans) >= 0 else -1)
    fitted[:, 0] = 0
    intercepts = np.where(categories.counts[:, 1:] > 0, fitted[:, 1:] - fitted[:, :-1], -np.inf)
    steepness = np.abs(slopes)
    return Calibration(
        Items.of(slopes, intercepts, categories.marks),
        categories.counts.sum(axis=1),
        height * counted.weight,
        passes,
        converged,
        constant=~varies,
        unbounded=steepness > STEEPEST,
        isolated=varies & ~counted.accompanied & (not common_slope),
        is_linked=np.ptp(counted.linked[varies & counted.accompanied]) == 0,
        flat=varies & (steepness < _FLAT) & common_slope,
    )

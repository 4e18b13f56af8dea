"""The statistics. Each is a straight-line function of the r of some two matrices."""

import math

from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.pairs import Labels


class Statistic:
    """`intercept + direction * slope * r`, where r is that of the `tested` matrices."""

    name = ""
    intercept = 0.0
    direction = 1
    why_undefined = ""  # if the slope is NaN; z and p do not need it

    def __init__(self, given: Comparison) -> None:
        self.tested = given

    @property
    def slope(self) -> float:
        return 1.0

    @property
    def carroll_chang(self) -> float:
        return math.nan


class Pearson(Statistic):
    name = "pearson"


class Spearman(Statistic):
    name = "spearman"

    def __init__(self, given: Comparison) -> None:
        self.tested = Comparison(given.proximity.ranked(), given.structure.ranked())


class Mrpp(Statistic):
    """Mielke's A = 1 - delta / E(delta); delta is a weighted mean of the proximities."""

    name = "mrpp"
    direction = -1
    why_undefined = "A is undefined: the proximities average 0."

    def __init__(self, given: Comparison) -> None:
        if not isinstance(given.structure, Labels):
            raise TypeError("MRPP needs labels.")
        self.tested = Comparison(given.proximity, given.structure.weighted_by_size())

    @property
    def slope(self) -> float:
        return abs(_relative_slope(self.tested))


class Geary(Statistic):
    """Geary's c: the weighted mean of the squared gaps, over their plain mean."""

    name = "contiguity_ratio"
    intercept = 1.0
    why_undefined = "Geary's c needs weights with a positive sum."

    @property
    def slope(self) -> float:
        slope = _relative_slope(self.tested)
        return slope if slope > 0 else math.nan

    @property
    def carroll_chang(self) -> float:
        # The squared gaps sum to 2 n^2 times the variance that K divides by.
        gaps = self.tested.structure
        return self.tested.ordered_product / gaps.sums.total * 2 * gaps.n**2


def _relative_slope(tested: Comparison) -> float:
    """How fast the sum of products, as a multiple of its expected value, grows with r."""
    proximity = tested.proximity
    if abs(proximity.mean) * proximity.n <= 1e-12 * proximity.norm:
        return math.nan
    return tested.scale / tested.structure.sums.total / proximity.mean

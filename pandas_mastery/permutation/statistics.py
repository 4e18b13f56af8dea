"""The statistics. Each rises or falls with the r of some two matrices, and so shares its test."""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.permutation.comparison import Comparison
from pandas_mastery.permutation.correlation import SimpleCorrelation
from pandas_mastery.permutation.pairs import Derived, Gaps, Pairs, WeightedMatches, ranked
from pandas_mastery.permutation.pairs.ties import LAST_BITS

Curve: TypeAlias = Callable[[Floats], Floats]


class Statistic:
    """`intercept + direction * slope * r`, unless a `curve` takes the place of that line."""

    name = ""
    compares_groups = False
    usual_alternative = "two-sided"
    intercept = 0.0
    direction = 1
    why_flat = "No group has pairs that differ in both matrices, so there is nothing to test."
    why_undefined = ""  # if the slope is NaN; z and p do not need it

    def __init__(self, tested: SimpleCorrelation) -> None:
        self.tested = tested

    @staticmethod
    def matrices(given: Comparison) -> Comparison:
        """The matrices whose r is tested."""
        return given

    @property
    def slope(self) -> float:
        return 1.0

    @property
    def curve(self) -> Curve | None:
        return None

    def _expected_product(self) -> float:
        """The mean sum of products under reordering, for a structure with no offset."""
        return sum(g.proximity.mean * g.structure.sums.total for g in self.tested.groups)

    def _relative_slope(self) -> float:
        """How fast the sum of products, as a multiple of its expected value, grows with r."""
        expected = self._expected_product()
        size = sum(g.proximity.norm / g.n * g.structure.sums.total for g in self.tested.groups)
        return self.tested.scale / expected if abs(expected) > 1e-12 * size else math.nan


class Pearson(Statistic):
    name = "pearson"


class Spearman(Statistic):
    name = "spearman"
    why_flat = "All the ranks are tied."

    @staticmethod
    def matrices(given: Comparison) -> Comparison:
        return Comparison([ranked(m, len(given.matrices)) for m in given.matrices], given.strata)


class Mrpp(Statistic):
    """Mielke's A = 1 - delta / E(delta); delta weights each group's mean proximity by its size."""

    name = "mrpp"
    compares_groups = True
    direction = -1
    why_undefined = "A is undefined: the proximities average 0."

    @staticmethod
    def matrices(given: Comparison) -> Comparison:
        labels = given.labels
        weights = 1 / np.maximum(labels.sizes - 1, 1)
        return Comparison([given.proximity, WeightedMatches(labels, weights)], given.strata)

    @property
    def slope(self) -> float:
        return abs(self._relative_slope())


class Permanova(Statistic):
    """Anderson's pseudo-F. A group's sum of squares is that of its distances, over its size."""

    name = "permanova"
    compares_groups = True
    usual_alternative = "greater"
    direction = -1

    @staticmethod
    def matrices(given: Comparison) -> Comparison:
        return _within_groups(_squared(given.proximity), given)

    @property
    def curve(self) -> Curve:
        groups, expected = self.tested.groups, self._expected_product()
        total = sum(g.proximity.mean * (g.n - 1) for g in groups)
        among = sum(len(g.labels.sizes) - 1 for g in groups)
        within = sum(g.n - 1 for g in groups) - among

        def pseudo_f(r: Floats) -> Floats:
            left = expected + r * self.tested.scale
            left = np.where(left > 1e-12 * total, left, 0.0)
            return (total - left) / among / (left / within)

        return pseudo_f


class Dispersion(Permanova):
    """Anderson's test of spread: the one-way F of the distances to the groups' centroids."""

    name = "dispersion"
    why_flat = "Every object is as far from its group's centroid, so there is nothing to test."

    @staticmethod
    def matrices(given: Comparison) -> Comparison:
        return _within_groups(Gaps(distances_to_centroids(given), squared=True), given)


class Geary(Statistic):
    """Geary's c: the weighted mean of the squared gaps, over their plain mean."""

    name = "contiguity_ratio"
    intercept = 1.0
    why_undefined = "Geary's c needs weights with a positive sum."

    @property
    def slope(self) -> float:
        slope = self._relative_slope()
        return slope if slope > 0 else math.nan

    @property
    def carroll_chang(self) -> float:
        # The squared gaps sum to 2 n^2 times the variance that K divides by.
        [group] = self.tested.groups
        return group.ordered_product / group.structure.sums.total * 2 * group.n**2


def distances_to_centroids(given: Comparison) -> Floats:
    """Found from the distances alone. A square that comes out below 0 counts as 0, as in vegan."""
    squares = np.zeros(given.n)
    for members in given.labels.members():
        if len(members) > 1:
            means = _squared(given.proximity.subset(members)).sums.rows / len(members)
            own = means - means.mean() / 2
            squares[members] = np.where(own <= LAST_BITS * means, 0, own)
    return np.sqrt(squares)


def _squared(distances: Pairs) -> Pairs:
    typical = abs(distances.offset) or distances.source_size
    return Derived([distances], np.square, 2 * typical * distances.source_size)


def _within_groups(squares: Pairs, given: Comparison) -> Comparison:
    labels = given.labels
    return Comparison([squares, WeightedMatches(labels, 1 / labels.sizes)], given.strata)

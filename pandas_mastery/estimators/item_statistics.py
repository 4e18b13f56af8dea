"""How each item goes with the rest of its test and with the decision, from sums over students."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
import scipy

from pandas_mastery.arrays import Floats, Mask

_WEAK = 0.15  # an item-rest correlation below this adds next to nothing
_BACKWARDS = -0.05  # a large sample can prove a correlation negative that is as good as 0
# One-sided chances that an item on the border is flagged. Most items are far from the border.
_CHANCE, _CHANCE_IF_HARD, _CHANCE_IF_EASY = 0.005, 0.025, 0.0025
_HARD = 0.3  # few choose any one wrong option, so an item keyed to one looks hard
GUESS = 0.2  # one option in five


@dataclass(frozen=True)
class ItemSums:
    """Weighted sums over the students who were given each item, by (group, item)."""

    weight: Floats
    square_weight: Floats
    marks: Floats
    square_marks: Floats
    totals: Floats
    square_totals: Floats
    products: Floats  # of mark and total

    def as_one_group(self) -> "ItemSums":
        return self._each(lambda sums: sums.sum(axis=0, keepdims=True))

    def of_items(self, places: list[int]) -> "ItemSums":
        """Some items' sums, still with the totals of the whole test."""
        return self._each(lambda sums: sums[:, places])

    def _each(self, change: Callable[[Floats], Floats]) -> "ItemSums":
        return ItemSums(*(change(getattr(self, field.name)) for field in fields(self)))

    @property
    def size(self) -> Floats:
        """Kish's effective number of students."""
        return self.weight**2 / self.square_weight

    @property
    def mean(self) -> Floats:
        return self.marks / self.weight

    @cached_property
    def variance(self) -> Floats:
        return _variance(self.marks / self.weight, self.square_marks / self.weight)

    @cached_property
    def rest_variance(self) -> Floats:
        squares = self.square_totals - 2 * self.products + self.square_marks
        variance = _variance((self.totals - self.marks) / self.weight, squares / self.weight)
        return np.where(variance < 1e-11 * self.square_totals / self.weight, 0.0, variance)

    @cached_property
    def item_rest(self) -> Floats:
        rest = (self.totals - self.marks) / self.weight
        covariance = (self.products - self.square_marks) / self.weight - self.mean * rest
        spread = np.sqrt(self.variance * self.rest_variance)
        return np.where(spread > 0, np.clip(covariance / spread, -1, 1), np.nan)

    @property
    def alpha_without(self) -> Floats:
        n_others = self.marks.shape[1] - 1
        others = self.variance.sum(axis=1, keepdims=True) - self.variance
        alpha = n_others / max(n_others - 1, 1) * (1 - others / self.rest_variance)
        return np.where((self.rest_variance > 0) & (n_others > 1), alpha, np.nan)


def _variance(mean: Floats, mean_square: Floats) -> Floats:
    variance = mean_square - mean**2
    return np.where(variance < 1e-11 * mean_square, 0.0, variance)


def runs_backwards(sums: ItemSums, points: Floats) -> Mask:
    """Where stronger students do worse on an item by more than chance allows.

    The chance of a false alarm is shared out among the groups.
    """
    chance = np.where(sums.mean < _HARD * points, _CHANCE_IF_HARD, _CHANCE_IF_EASY)
    # This is the permutation test's z. Unlike t, one odd student cannot carry it far.
    z = sums.item_rest * np.sqrt(sums.size - 1)
    return np.asarray(
        (z < scipy.special.ndtri(chance / len(sums.marks))) & (sums.item_rest < _BACKWARDS)
    )


def is_below_guessing(sums: ItemSums, points: Floats) -> Mask:
    """Where students do surely worse than guessing would, and the stronger ones no better."""
    n_right = sums.size * np.clip(sums.mean / points, 0, 1)
    as_few = scipy.special.betainc(sums.size - n_right, n_right + 1, 1 - GUESS)
    return np.asarray((as_few < _CHANCE / len(sums.marks)) & ~(sums.item_rest > 0))


def is_low(sums: ItemSums) -> Mask:
    return ~(sums.item_rest >= _WEAK)


def is_weak(sums: ItemSums) -> Mask:
    """Where the students are enough to show that an item hardly goes with the others."""
    z = (sums.item_rest - _WEAK) * np.sqrt(sums.size - 1)
    return np.asarray(z < scipy.special.ndtri(_CHANCE))


def brennan_b(weight: Floats, marks: Floats) -> Floats:
    """The mean mark above each cut less that below it, from sums by (group, band, item).

    Bands are the stretches of the scale between the cuts.
    """
    below = marks.cumsum(axis=1)[:, :-1] / weight.cumsum(axis=1)[:, :-1]
    above = marks[:, :0:-1].cumsum(axis=1) / weight[:, :0:-1].cumsum(axis=1)
    return np.asarray(above[:, ::-1] - below)

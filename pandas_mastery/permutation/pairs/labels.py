"""Whether two objects carry the same label."""

import math
from functools import cached_property

import numpy as np

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.permutation.pairs.base import Pairs
from pandas_mastery.permutation.pairs.sums import Sums, inner

_MOST_EDGES = 10**7


class LabelMatches(Pairs):
    """1 for pairs with the same label, or with different ones."""

    entry_cost = 0.3
    lookup_cost = 0.6

    def __init__(self, codes: Ints, *, same: bool) -> None:
        """The keys number the codes that occur."""
        occurring = np.unique(codes)
        keys = occurring.searchsorted(codes)
        self.codes, self.sizes = codes, np.bincount(keys)
        self.keys = keys.astype(np.min_scalar_type(len(occurring)))
        self.same, self.sign = same, 1.0 if same else -1.0

    @property
    def offset(self) -> float:
        return 0.0 if self.same else 1.0

    @property
    def large_means_near(self) -> bool:
        return self.same

    def subset(self, objects: Ints) -> "LabelMatches":
        return LabelMatches(self.codes[objects], same=self.same)

    def members(self) -> list[Ints]:
        return np.split(np.argsort(self.keys, kind="stable"), self.sizes.cumsum()[:-1])

    def look_up(self, left: Array, right: Array, out: Floats) -> None:
        np.copyto(out, (left == right).view(np.uint8))

    def classes(self) -> Array:
        return self.keys

    @cached_property
    def edge_count(self) -> float:
        count = int(self.sizes @ (self.sizes - 1)) // 2
        return count if count <= _MOST_EDGES else math.inf

    @cached_property
    def edges(self) -> tuple[Ints, Ints, Floats]:
        order = np.argsort(self.keys, kind="stable")
        places = np.arange(self.n)
        later = np.repeat(np.cumsum(self.sizes), self.sizes) - places - 1
        first = np.repeat(places, later)
        second = first + 1 + np.arange(len(first)) - np.repeat(np.cumsum(later) - later, later)
        return order[first], order[second], self._own_weights[order[first]]

    @property
    def _own_weights(self) -> Floats:
        return np.ones(self.n)

    def _add_up(self) -> Sums:
        rows = self._own_weights * (self.sizes[self.keys] - 1)
        return Sums.of_symmetric(rows, inner(rows, self._own_weights))


class WeightedMatches(LabelMatches):
    """A group's weight for each pair within it, and 0 for the pairs between groups."""

    entry_cost = 0.5
    lookup_cost = 2.0

    def __init__(self, labels: LabelMatches, weights: Floats) -> None:
        self.codes, self.sizes, self.keys = labels.codes, labels.sizes, labels.keys
        self.same, self.weights = True, weights

    def look_up(self, left: Array, right: Array, out: Floats) -> None:
        super().look_up(left, right, out)
        out *= self.weights.take(left)

    @property
    def _own_weights(self) -> Floats:
        return self.weights.take(self.keys)

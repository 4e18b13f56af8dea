"""Whether two objects carry the same label."""

import math
from functools import cached_property

import numpy as np

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.permutation.pairs.base import Pairs
from pandas_mastery.permutation.pairs.sums import Sums, inner

_MOST_EDGES = 10**7


class LabelMatches(Pairs):
    """1 for pairs with the same label, or with different ones; `weights` has one per label."""

    def __init__(self, codes: Ints, *, same: bool, weights: Floats | None = None) -> None:
        """`codes` are whole numbers from 0 up, and the keys number those that occur."""
        occurring, self.sizes = np.unique(codes, return_counts=True)
        self.keys = occurring.searchsorted(codes).astype(np.min_scalar_type(len(occurring)))
        self.codes = codes
        self.same, self.weights = same, weights
        self.sign = 1.0 if same else -1.0
        self.entry_cost = 0.3 if weights is None else 0.5
        self.lookup_cost = 0.6 if weights is None else 2.0

    @property
    def offset(self) -> float:
        return 0.0 if self.same else 1.0

    @property
    def large_means_near(self) -> bool:
        return self.same

    def subset(self, objects: Ints) -> "LabelMatches":
        return LabelMatches(self.codes[objects], same=self.same)

    def weighted(self, weights: Floats) -> "LabelMatches":
        """A group's weight for each pair within it, and 0 for the pairs between groups."""
        return LabelMatches(self.codes, same=True, weights=weights)

    def members(self) -> list[Ints]:
        return np.split(np.argsort(self.keys, kind="stable"), self.sizes.cumsum()[:-1])

    def look_up(self, left: Array, right: Array, out: Floats) -> None:
        np.copyto(out, (left == right).view(np.uint8))
        if self.weights is not None:
            out *= self.weights.take(left)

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
        return np.ones(self.n) if self.weights is None else self.weights[self.keys]

    def _add_up(self) -> Sums:
        rows = self._own_weights * (self.sizes[self.keys] - 1)
        return Sums.of_symmetric(rows, inner(rows, self._own_weights))

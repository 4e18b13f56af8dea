"""Whether two objects carry the same label."""

import math
from functools import cached_property

import numpy as np

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.permutation.pairs.base import Pairs
from pandas_mastery.permutation.pairs.sums import Sums, inner

_MOST_EDGES = 10**7


class Labels(Pairs):
    """1 for pairs with the same label, or with different ones; `weights` has one per label."""

    def __init__(self, codes: Array, *, same: bool, weights: Floats | None = None) -> None:
        _, codes, self.sizes = np.unique(codes, return_inverse=True, return_counts=True)
        self.keys = codes.astype(np.min_scalar_type(len(self.sizes)))
        self.same, self.weights = same, weights
        self.sign = 1.0 if same else -1.0
        self.tile_cost = 0.3 if weights is None else 0.5
        self.lookup_cost = 0.6 if weights is None else 2.0

    @property
    def offset(self) -> float:
        return 0.0 if self.same else 1.0

    def subset(self, objects: Ints) -> "Labels":
        return Labels(self.keys[objects], same=self.same)

    def weighted_by_size(self) -> "Labels":
        """Weights under which each group's mean counts in proportion to its size, as in MRPP."""
        equal = len(set(self.sizes[self.sizes > 1])) == 1
        weights = None if equal else 1 / np.maximum(self.sizes - 1, 1)
        return Labels(self.keys, same=True, weights=weights)

    def fill(self, left: Array, right: Array, out: Floats) -> None:
        np.copyto(out, (left == right).view(np.uint8))
        if self.weights is not None:
            out *= self.weights.take(left)

    def ranked(self) -> "Labels":
        return self

    @property
    def edge_count(self) -> float:
        count = int((self.sizes * (self.sizes - 1)).sum()) // 2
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

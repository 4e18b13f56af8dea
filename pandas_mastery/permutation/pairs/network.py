"""A sparse matrix, whose time and memory grow with its edges."""

from functools import cached_property
from typing import Any

import numpy as np
import scipy

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.permutation.pairs.base import SMALL, WORTH_STORING, Pairs
from pandas_mastery.permutation.pairs.dense import Dense
from pandas_mastery.permutation.pairs.sums import Sums, inner
from pandas_mastery.permutation.pairs.ties import LAST_BITS


class Network(Pairs):
    """Weights on a few pairs, and 0 on the rest. Weights given twice for a pair add up."""

    entry_cost = 30.0
    lookup_cost = 40.0

    def __init__(self, n: int, sources: Array, targets: Array, weights: Floats) -> None:
        kept = (sources != targets) & (weights != 0)
        places = sources[kept], targets[kept]
        self.weights: Any = scipy.sparse.csr_array((weights[kept], places), shape=(n, n))
        self.keys = np.arange(n)

    @property
    def large_means_near(self) -> bool:
        return True

    def subset(self, objects: Ints) -> "Network":
        part = self.weights[objects][:, objects].tocoo()
        return Network(len(objects), part.row, part.col, part.data)

    def prepared(self) -> Pairs:
        crowded = self.n <= WORTH_STORING and self.weights.nnz > self.n**2 / 20
        return Dense(self.matrix()) if self.n <= SMALL or crowded else self

    @cached_property
    def symmetric(self) -> bool:
        excess = abs(self.weights - self.weights.T) - 10 * LAST_BITS * abs(self.weights)
        return bool(excess.data.max(initial=0) <= 0)

    def look_up(self, left: Array, right: Array, out: Floats) -> None:
        rows, columns = np.broadcast_arrays(left, right)
        out[...] = self.weights[rows.flatten(), columns.flatten()].reshape(out.shape)

    def block(self, rows: slice, columns: slice) -> Floats:
        return np.asarray(self.weights[rows, columns].toarray())

    def matrix(self) -> Floats:
        return np.asarray(self.weights.toarray())

    @property
    def edge_count(self) -> float:
        return float(self.weights.nnz / (2 if self.symmetric else 1))

    @cached_property
    def edges(self) -> tuple[Ints, Ints, Floats]:
        listed = (scipy.sparse.triu(self.weights) if self.symmetric else self.weights).tocoo()
        return listed.row, listed.col, listed.data

    def _add_up(self) -> Sums:
        weights = self.weights
        mutual = float(weights.multiply(weights.T).sum())
        squares = inner(weights.data, weights.data)
        return Sums(weights.sum(axis=1), weights.sum(axis=0), squares, mutual)

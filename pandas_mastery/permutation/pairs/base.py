"""What the kernel asks of a matrix, and the plainest kind: one that is stored."""

import math
from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.errors import MasteryError
from pandas_mastery.permutation.pairs.sums import Sums, inner
from pandas_mastery.permutation.pairs.ties import LAST_BITS, midranks, twin_classes
from pandas_mastery.permutation.tiles import Tiling, spread

WORTH_STORING = 4096  # objects; up to here a matrix that is costly to compute is kept (134 MB)
MOST_STORED = 10_000
SMALL = 256  # objects; up to here a matrix is searched for interchangeable objects
_IN_CACHE = 2**16  # entries


class Pairs(ABC):
    """A matrix whose entry (i, j) follows from the keys of objects i and j.

    Reordering the objects is then reordering the keys. The diagonal is never read. The true
    entry is `offset + sign * held`, where `held` is what `fill`, `sums` and `edges` give.
    """

    keys: Array
    sign = 1.0
    source_size = (
        0.0  # of the numbers whose differences the entries are, and whose rounding they bear
    )
    least_height = 1  # of a tile that is filled efficiently
    tile_cost: float  # nanoseconds for an entry of a tile
    lookup_cost: float  # nanoseconds for an entry at a random place

    @property
    def n(self) -> int:
        return len(self.keys)

    @property
    def offset(self) -> float:
        return 0.0

    @property
    def symmetric(self) -> bool:
        return True

    @abstractmethod
    def subset(self, objects: Ints) -> "Pairs":
        """The matrix of these objects alone."""

    @abstractmethod
    def fill(self, left: Array, right: Array, out: Floats) -> None:
        """Write the entries for keys shaped (orders, rows, 1) and (orders, 1, columns)."""

    def look_up(self, left: Array, right: Array, out: Floats) -> None:
        """Write the entries for two arrays of keys that have one shape."""
        self.fill(left, right, out)

    def prepared(self) -> "Pairs":
        """The same matrix in the form that is quickest to reorder."""
        return self

    @property
    def edge_count(self) -> float:
        return math.inf

    @property
    def edges(self) -> tuple[Ints, Ints, Floats]:
        """Rows, columns and weights of the entries that are not 0; of one triangle if symmetric."""
        raise TypeError(f"{type(self).__name__} is not sparse.")

    def classes(self) -> Ints:
        """One number for objects that can be swapped without changing the matrix."""
        return np.unique(self.keys, return_inverse=True)[1]

    def ranked(self) -> "Pairs":
        """The matrix of the entries' ranks, or a rising straight-line function of it."""
        require_storable(self.n, "Ranking", "Use statistic='pearson', or test a sample.")
        return Dense(self.matrix(), self.source_size).ranked()

    def matrix(self) -> Floats:
        """A new array of the true entries, with zeros on the diagonal."""
        full = np.empty((1, self.n, self.n))
        self.fill(self.keys[None, :, None], self.keys[None, None, :], full)
        full *= self.sign
        full += self.offset
        np.fill_diagonal(full[0], 0)
        return full.reshape(self.n, self.n)

    @cached_property
    def sums(self) -> Sums:
        return self._add_up()

    @property
    def mean(self) -> float:
        return self.offset + self.sign * self.sums.total / self.sums.count

    @property
    def norm(self) -> float:
        """The root sum of squares of the numbers behind the entries, which sets their rounding."""
        hidden = abs(self.offset) + self.source_size
        return math.sqrt(self.sums.squares) + hidden * math.sqrt(self.sums.count)

    @cached_property
    def variation(self) -> float:
        """The root sum of squares about the mean; 0 if the entries differ by rounding alone."""
        squares = self.sums.centred().squares
        noise = LAST_BITS * self.sums.squares + (LAST_BITS / 10 * self.norm) ** 2
        return math.sqrt(squares) if squares > noise else 0.0

    def _add_up(self) -> Sums:
        tiling = Tiling(self.n, 2 * _IN_CACHE, self.tile_cost, self.least_height, symmetric=True)

        def add_band(rows: slice) -> tuple[Floats, float]:
            margins, squares = np.zeros(self.n), 0.0
            for columns in tiling.columns(rows):
                left, right = self.keys[None, rows, None], self.keys[None, None, columns]
                tile = np.empty((1, left.size, right.size))
                self.fill(left, right, tile)
                tiling.blank_unwanted(tile, rows, columns)
                margins[rows] += tile[0].sum(axis=1)
                margins[columns] += tile[0].sum(axis=0)
                squares += 2 * inner(tile[0], tile[0])
            return margins, squares

        rows, squares = np.zeros(self.n), 0.0
        for margins, part in spread(add_band, tiling.bands(), self.n**2 / 2 * self.tile_cost):
            rows += margins
            squares += part
        return Sums.of_symmetric(rows, squares)


class Dense(Pairs):
    """A stored square matrix. The array that it is given is never changed."""

    tile_cost = 1.6
    lookup_cost = 4.0

    def __init__(self, values: Floats, source_size: float = 0.0) -> None:
        self.values, self.source_size = values, source_size
        self.keys = np.arange(len(values))

    def subset(self, objects: Ints) -> "Dense":
        return Dense(self.values[np.ix_(objects, objects)])

    @cached_property
    def offset(self) -> float:
        # A typical entry centres the matrix well enough and, unlike the mean, keeps whole numbers.
        neighbours = np.sort(self.values.diagonal(1))
        return float(neighbours[len(neighbours) // 2])

    @property
    def symmetric(self) -> bool:
        return self._held[1]

    @cached_property
    def _held(self) -> tuple[Floats, bool]:
        held = np.subtract(self.values, self.offset, order="C")
        np.fill_diagonal(held, 0)
        # Strips keep the transposed reads in the cache.
        strips = [slice(top, top + 64) for top in range(0, self.n, 64)]
        gap = max(np.abs(held[s, s.start :] - held[s.start :, s].T).max() for s in strips)
        if gap == 0:
            return held, True
        slack = 10 * LAST_BITS * (np.abs(held) + abs(self.offset))
        if (np.abs(held - held.T) <= slack).all():
            return (held + held.T) / 2, True
        return held, False

    def fill(self, left: Array, right: Array, out: Floats) -> None:
        step = max(1, _IN_CACHE // out[0].size)
        for start in range(0, len(out), step):
            part = slice(start, start + step)
            # The places are in range; "clip" only spares NumPy a buffer.
            self._held[0].take(left[part] * self.n + right[part], out=out[part], mode="clip")

    def matrix(self) -> Floats:
        full = self._held[0] + self.offset
        np.fill_diagonal(full, 0)
        return full

    def classes(self) -> Ints:
        if self.n > SMALL:
            return self.keys
        return twin_classes(self._held[0], self.norm / self.n)

    def ranked(self) -> "Dense":
        wanted = np.tri(self.n, k=-1, dtype=bool)
        if not self.symmetric:
            wanted |= wanted.T
        ranks = np.zeros((self.n, self.n))
        ranks[wanted] = midranks(self.values[wanted], size=self.source_size)
        return Dense(ranks + ranks.T if self.symmetric else ranks)

    def _add_up(self) -> Sums:
        held = self._held[0]
        if self.symmetric:
            return Sums.of_symmetric(held.sum(axis=1), inner(held, held))
        return Sums(held.sum(axis=1), held.sum(axis=0), inner(held, held), inner(held, held.T))


def require_storable(n: int, purpose: str, remedy: str) -> None:
    """Refuse work on the whole matrix when it would not fit in an ordinary computer."""
    if n > MOST_STORED:
        raise MasteryError(
            f"{purpose} needs whole matrices, of {n * n * 8 / 1e9:,.1f} GB each for {n:,} objects; "
            f"the limit is {MOST_STORED:,} objects. {remedy}"
        )

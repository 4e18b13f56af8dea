"""What the kernel asks of a matrix."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pandas_mastery.arrays import Array, Floats, Ints
from pandas_mastery.errors import MasteryError
from pandas_mastery.permutation.pairs.sums import Sums, inner
from pandas_mastery.permutation.pairs.ties import LAST_BITS
from pandas_mastery.permutation.threads import spread

WORTH_STORING = 4096  # objects; up to here a matrix that is costly to compute is kept (134 MB)
MOST_STORED = 10_000
SMALL = 256  # objects; up to here a matrix is searched for interchangeable objects
TINY = 100  # objects; up to here a pass takes less time than planning it
IN_CACHE = 2**16  # entries


class Pairs(ABC):
    """A matrix whose entry (i, j) follows from the keys of objects i and j.

    Reordering the objects is then reordering the keys. The diagonal is never used. The true entry
    is `offset + sign * held`, and every method but `matrix` deals in held entries.
    """

    keys: Array
    sign = 1.0
    source_size = 0.0  # of the numbers behind the entries, whose rounding they bear
    least_side = 1  # of a block that is laid out efficiently
    entry_cost: float  # nanoseconds for an entry of a block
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

    @property
    def large_means_near(self) -> bool | None:
        """True for similarities, False for distances, and None if it cannot be told for sure."""
        return None

    @abstractmethod
    def subset(self, objects: Ints) -> "Pairs":
        """The matrix of these objects alone."""

    @abstractmethod
    def look_up(self, left: Array, right: Array, out: Floats) -> None:
        """Write the entries for two arrays of keys, which broadcast."""

    def lay_out(self, rows: Array, columns: Array, out: Floats) -> None:
        """Write diagonals: `out[o, i, d]` is the entry of `rows[o, i]` and `columns[o, i + d]`."""
        columns = np.ascontiguousarray(columns)
        by_order, by_place = columns.strides
        windows = np.ndarray(out.shape, columns.dtype, columns, 0, (by_order, by_place, by_place))
        self.look_up(rows[..., None], windows, out)

    def block(self, rows: slice, columns: slice) -> Floats:
        """A new array of part of the matrix."""
        left, right = self.keys[rows], self.keys[columns]
        entries = np.empty((len(left), len(right)))
        self.look_up(left[:, None], right[None], entries)
        return entries

    @cached_property
    def whole(self) -> Floats:
        """All the held entries of a tiny matrix, with zeros on the diagonal."""
        entries = self.block(slice(None), slice(None))
        entries.flat[:: self.n + 1] = 0
        return entries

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

    def classes(self) -> Array:
        """One number, below n, for objects that can be swapped without changing the matrix."""
        return np.unique(self.keys, return_inverse=True)[1]

    def rough_classes(self) -> Array:
        """Classes that are quick to find, and may join objects that cannot be swapped."""
        return self.classes()

    def matrix(self) -> Floats:
        """A new array of the true entries, with zeros on the diagonal."""
        full = np.empty((self.n, self.n))
        for rows in strips(self.n):
            full[rows] = self.offset + self.sign * self.block(rows, slice(None))
        np.fill_diagonal(full, 0)
        return full

    @cached_property
    def sums(self) -> Sums:
        return self._add_up()

    @property
    def has_blanks(self) -> bool:
        return math.isnan(self.sums.squares)

    @property
    def mean(self) -> float:
        return self.offset + self.sign * self.sums.total / self.sums.count

    @cached_property
    def norm(self) -> float:
        """The root sum of squares of the numbers behind the entries, which sets their rounding."""
        hidden = abs(self.offset) + self.source_size
        return math.sqrt(self.sums.squares) + hidden * math.sqrt(self.sums.count)

    @cached_property
    def variation(self) -> float:
        """The root sum of squares about the mean; 0 if the entries differ by rounding alone."""
        squares = self.sums.squares - self.sums.excess
        noise = LAST_BITS * self.sums.squares + (LAST_BITS / 10 * self.norm) ** 2
        return math.sqrt(squares) if squares > noise else 0.0

    def _add_up(self) -> Sums:
        """A strip has the pairs of its own objects, and of those with all that come later."""
        symmetric = self.symmetric
        if symmetric and self.n <= TINY:
            return Sums.of_symmetric(self.whole.sum(axis=1), inner(self.whole, self.whole))

        def add_strip(own: slice) -> tuple[Floats, Floats, float, float]:
            onward, height = slice(own.start, None), own.stop - own.start
            outward = self.block(own, onward)
            inward = outward if symmetric else self.block(onward, own).T
            for entries in (outward, inward):
                np.fill_diagonal(entries, 0)
            out_later, in_later = outward[:, height:], inward[:, height:]
            rows = np.concatenate([outward.sum(axis=1), in_later.sum(axis=0)])
            squares = inner(outward, outward) + inner(in_later, in_later)
            if symmetric:
                return rows, rows, squares, squares
            columns = np.concatenate([inward.sum(axis=1), out_later.sum(axis=0)])
            return rows, columns, squares, inner(outward, inward) + inner(out_later, in_later)

        parts = spread(add_strip, strips(self.n), self.n**2 / 2 * self.entry_cost)
        rows, columns, squares, mutual = next(parts)
        columns = columns.copy()
        for more_rows, more_columns, more_squares, more_mutual in parts:
            rows[-len(more_rows) :] += more_rows
            columns[-len(more_rows) :] += more_columns
            squares, mutual = squares + more_squares, mutual + more_mutual
        return Sums(rows, columns, squares, mutual)


def strips(n: int) -> list[slice]:
    """Cut the rows into runs that fit in the cache."""
    height = max(IN_CACHE // n, 32)
    return [slice(top, min(top + height, n)) for top in range(0, n, height)]


def joint_classes(matrices: Sequence[Pairs]) -> Array:
    """One number for objects that can be swapped without changing any of the matrices."""
    classes = matrices[0].classes()
    for other in matrices[1:]:
        both = classes.astype(np.intp) * len(classes) + other.classes()
        classes = np.unique(both, return_inverse=True)[1]
    return classes


def require_storable(n: int, purpose: str, remedy: str, matrices: int = 2) -> None:
    """Refuse work on whole matrices when they would not fit in an ordinary computer."""
    most = math.isqrt(2 * MOST_STORED**2 // max(matrices, 2))
    if n > most:
        raise MasteryError(
            f"{purpose} needs whole matrices, of {n * n * 8 / 1e9:,.1f} GB each for {n:,} objects; "
            f"the limit is {most:,} objects. {remedy}"
        )

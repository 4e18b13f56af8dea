"""The few sums of a matrix that its correlations and their exact variance depend on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pandas_mastery.arrays import Floats

_ONE_THREAD = 10_000  # entries; OpenBLAS sums this many products without its threads


@dataclass(frozen=True)
class Sums:
    """Sums over the ordered pairs i != j."""

    rows: Floats
    columns: Floats
    squares: float  # of m[i, j] ** 2
    mutual: float  # of m[i, j] * m[j, i]

    @classmethod
    def of_symmetric(cls, rows: Floats, squares: float) -> "Sums":
        return cls(rows, rows, float(squares), float(squares))

    @property
    def count(self) -> int:
        return len(self.rows) * (len(self.rows) - 1)

    @cached_property
    def total(self) -> float:
        return float(self.rows.sum())

    @property
    def excess(self) -> float:
        """What `squares` and `mutual` lose when the mean is taken from every entry."""
        return self.total * (self.total / self.count)


def inner(first: Floats, second: Floats) -> float:
    """Sum the products. Many are summed without BLAS, whose threads would fight ours."""
    if first.size <= _ONE_THREAD:
        return float(np.vdot(first, second))
    axes = "ij"[: first.ndim]
    return float(np.einsum(f"{axes},{axes}->", first, second))

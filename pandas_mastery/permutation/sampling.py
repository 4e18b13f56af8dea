"""Monte Carlo: random orders of both sides, to be crossed."""

import math
from functools import lru_cache

import numpy as np

from pandas_mastery.arrays import Array, Ints

_SHUFFLED_AT_A_TIME = 2**22  # places
_SHORT = 256  # objects; short orders are shuffled and read faster as whole words


@lru_cache(maxsize=256)
def grid_shape(cells: int, costs: tuple[float, float, float]) -> tuple[int, int]:
    """The cheapest A x B with that many cells or more, at these costs of a row, column and cell."""
    row, column, cell = costs
    best = min(math.sqrt(cells * column / row), cells)
    shapes = ((a, -(-cells // a)) for a in range(max(1, int(best / 1.3)), int(best * 1.3) + 2))
    return min(shapes, key=lambda s: s[0] * row + s[1] * column + s[0] * s[1] * cell)


def draw(
    shape: tuple[int, int], n: int, strata: Ints | None, generator: np.random.Generator
) -> tuple[Array, Array]:
    """Draw both sides uniformly and independently, but for one order with which they both begin.

    That makes the grid's first cell the observed one. The order is random too, so that its shifts
    do not resemble it when the objects are sorted.
    """
    a, b = shape
    orders = np.empty((a + b - 1, n), dtype=np.intp if n <= _SHORT else np.min_scalar_type(n))
    orders[:] = np.arange(n)
    if strata is None:
        generator.permuted(orders, axis=1, out=orders)
    else:
        _shuffle_within(orders, strata, generator)
    return orders[a - 1 :: -1], orders[a - 1 :]


def _shuffle_within(orders: Array, strata: Ints, generator: np.random.Generator) -> None:
    sizes, by_stratum = np.bincount(strata), np.argsort(strata, kind="stable")
    # Strata of one size are shuffled in one call, as matched pairs may number thousands.
    for size in np.unique(sizes[sizes > 1]):
        members = by_stratum[sizes[strata[by_stratum]] == size].reshape(-1, size)
        step = max(_SHUFFLED_AT_A_TIME // members.size, 1)
        for start in range(0, len(orders), step):
            some = orders[start : start + step]
            some[:, members] = generator.permuted(some[:, members], axis=2)

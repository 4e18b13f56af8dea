"""Monte Carlo: random orders of both matrices, to be crossed."""

import math
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from pandas_mastery.arrays import Array, Ints

Blocks: TypeAlias = Iterator[tuple[Array, Array]]  # orders of the first matrix, and of the second

BLOCK = 512  # orders of a matrix in one call of the kernel


def grid_shape(n_resamples: int, cost_ratio: float) -> tuple[int, int]:
    """Split the resamples and the observed order into A x B, with fewer of the costlier matrix."""
    cells = n_resamples + 1
    best = min(math.sqrt(cells / cost_ratio), cells)
    near = range(max(1, int(best / 1.3)), int(best * 1.3) + 2)
    rows = min(near, key=lambda rows: (-cells % rows, abs(rows - best)))
    return rows, -(-cells // rows)


def draw(shape: tuple[int, int], strata: Ints, generator: np.random.Generator) -> Blocks:
    """Draw both sides uniformly and independently. The grid's first cell is the observed one."""
    left, right = (_orders(count, strata, generator) for count in shape)
    for top in range(0, len(left), BLOCK):
        for start in range(0, len(right), BLOCK):
            yield left[top : top + BLOCK], right[start : start + BLOCK]


def _orders(count: int, strata: Ints, generator: np.random.Generator) -> Array:
    n = len(strata)
    orders = np.tile(np.arange(n, dtype=np.min_scalar_type(n)), (count, 1))
    sizes = np.bincount(strata)
    if len(sizes) == 1:
        generator.permuted(orders[1:], axis=1, out=orders[1:])
        return orders
    by_stratum = np.argsort(strata, kind="stable")
    # Strata of one size are shuffled in one call, as matched pairs may number thousands.
    for size in np.unique(sizes[sizes > 1]):
        members = by_stratum[sizes[strata[by_stratum]] == size].reshape(-1, size)
        orders[1:, members] = generator.permuted(orders[1:, members], axis=2)
    return orders

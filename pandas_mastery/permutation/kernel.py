"""The crossed kernel: A orders of some matrices against B of others give A x B sums of products.

Dense matrices go by their `diagonals`, where each cell can bring n cyclic shifts with it. When one
of two matrices is sparse, the same grid without shifts is summed over its `edges` instead.
"""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.permutation import diagonals, edges
from pandas_mastery.permutation.pairs import Pairs
from pandas_mastery.permutation.pairs.base import TINY, strips
from pandas_mastery.permutation.pairs.sums import inner
from pandas_mastery.permutation.threads import spread
from pandas_mastery.progress import Progress


def products(
    first: Sequence[Pairs],
    second: Sequence[Pairs],
    left: Array,
    right: Array,
    *,
    shifted: bool = False,
    progress: Progress = lambda share: None,
) -> Floats:
    """Sum the products of held entries over i != j, for each of `first` by each of `second`.

    The last axis runs over the n ways to roll the orders in `right`, if `shifted`; within each,
    over the orders in `left`; and within each of those, over the orders in `right`.
    """
    a, b = len(left), len(right)
    if shifted or not by_edges(first, second, a, b):
        return diagonals.products(first, second, left, right, shifted, progress)

    def advance(share: float) -> None:
        progress(share / len(first) / len(second))

    def cross(q: Pairs, c: Pairs) -> Floats:
        by_diagonals, by_q, by_c = _route_costs(q, c, a, b)
        if by_q < min(by_diagonals, by_c):
            return edges.products(q, c, left, right, advance).ravel()
        if by_c < by_diagonals:
            return edges.products(c, q, right, left, advance).T.ravel()
        return diagonals.products([q], [c], left, right, False, advance).ravel()

    return np.array([[cross(q, c) for c in second] for q in first])


def observed_products(first: Sequence[Pairs], second: Sequence[Pairs]) -> Floats:
    """The same sums with no reordering, for which the matrices can be read a strip at a time."""
    n, symmetric = first[0].n, all(pairs.symmetric for pairs in (*first, *second))
    if n <= TINY:
        return np.array([[inner(q.whole, c.whole) for c in second] for q in first])
    if by_edges(first, second, 1, 1):
        unmoved = np.arange(n)[None]
        return products(first, second, unmoved, unmoved)[..., 0]

    def cross(own: slice) -> Floats:
        # Of symmetric matrices, the pairs with later objects stand for those with earlier ones.
        start = own.start if symmetric else 0
        blocks = {pairs: pairs.block(own, slice(start, None)) for pairs in {*first, *second}}
        for entries in blocks.values():
            np.fill_diagonal(entries[:, own.start - start :], 0)
        sums = np.array([[inner(blocks[q], blocks[c]) for c in second] for q in first])
        if not symmetric or own.stop == n:
            return sums
        square = slice(None), slice(own.stop - start)
        twice = [[inner(blocks[q][square], blocks[c][square]) for c in second] for q in first]
        return np.asarray(2 * sums - twice)

    parts = spread(cross, strips(n), diagonals.cost(first, second, 1, 1, False) / 2)
    return reduce(np.add, parts)


def by_edges(first: Sequence[Pairs], second: Sequence[Pairs], a: int, b: int) -> bool:
    """Whether an a x b grid without shifts is quicker if some of it goes by edges."""
    return _cost_apart(first, second, a, b) < diagonals.cost(first, second, a, b, False)


def unshifted_cost(first: Sequence[Pairs], second: Sequence[Pairs], a: int, b: int) -> float:
    """Nanoseconds for an a x b grid, by the quickest route."""
    return min(_cost_apart(first, second, a, b), diagonals.cost(first, second, a, b, False))


def _cost_apart(first: Sequence[Pairs], second: Sequence[Pairs], a: int, b: int) -> float:
    return sum(min(_route_costs(q, c, a, b)) for q in first for c in second)


def _route_costs(q: Pairs, c: Pairs, a: int, b: int) -> tuple[float, float, float]:
    return diagonals.cost([q], [c], a, b, False), edges.cost(q, c, a, b), edges.cost(c, q, b, a)

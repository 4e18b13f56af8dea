"""The exact variance and skewness of r over all n! orders, for any two matrices. Its mean is 0.

A power of the sum of products splits by which of its indices coincide. Each such pattern, with
k distinct indices, adds its sum in one matrix times its sum in the other, over n(n-1)...(n-k+1).
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from typing import TypeAlias

import numpy as np

from pandas_mastery.arrays import Floats
from pandas_mastery.permutation.pairs import Pairs
from pandas_mastery.permutation.pairs.sums import inner

Pattern: TypeAlias = tuple[int, ...]  # (0, 1, 1, 2) stands for m[i, j] * m[j, k]


def variance(first: Pairs, second: Pairs) -> float:
    """Mantel's variance, extended to asymmetric matrices. It is 0 if no order changes r."""
    sums = zip(_two_entry_sums(first), _two_entry_sums(second), (2, 2, 3, 3, 3, 3, 4), strict=True)
    terms = [q * c / math.perm(first.n, k) for q, c, k in sums if k <= first.n]
    total = math.fsum(terms)
    return total if total > 1e-12 * math.fsum(map(abs, terms)) else 0.0


def _two_entry_sums(pairs: Pairs) -> list[float]:
    """Over distinct indices: ij ij, ij ji, ij ik, ji ki, ij jk, ij ki and ij kl."""
    sums = pairs.sums
    same, mutual = sums.squares - sums.excess, sums.mutual - sums.excess
    rows = sums.rows - sums.total / pairs.n
    outward = inward = chained = inner(rows, rows) - same
    if not pairs.symmetric:
        columns = sums.columns - sums.total / pairs.n
        inward, chained = inner(columns, columns) - same, inner(rows, columns) - mutual
    touching = [same, mutual, outward, inward, chained, chained]
    # Centred entries sum to 0, and so do the products of all pairs of them.
    return [value / same for value in [*touching, -math.fsum(touching)]]


def third_moment(first: Pairs, second: Pairs) -> float:
    symmetric = first.symmetric and second.symmetric
    q, c = _three_entry_sums(first, symmetric), _three_entry_sums(second, symmetric)
    return math.fsum(
        times * q[pattern] * c[pattern] / math.perm(first.n, max(pattern) + 1)
        for pattern, times in _patterns(symmetric).items()
        if max(pattern) < first.n
    )


def _three_entry_sums(pairs: Pairs, symmetric: bool) -> dict[Pattern, float]:
    matrix = pairs.matrix()
    matrix -= pairs.mean
    matrix /= pairs.variation
    np.fill_diagonal(matrix, 0)
    sums: dict[Pattern, float] = {}
    for pattern in sorted(_patterns(symmetric), key=max):
        # Free indices also coincide; take away the patterns in which they do.
        merged = sum(times * sums[other] for other, times in _mergers(pattern, symmetric).items())
        sums[pattern] = _free_sum(matrix, pattern) - merged
    return sums


def _free_sum(matrix: Floats, pattern: Pattern) -> float:
    """Sum a pattern over all values of its indices, folding in each that has one neighbour."""
    links: dict[tuple[int, int], Floats] = {}
    for i, j in zip(pattern[::2], pattern[1::2], strict=True):
        ends, entries = ((i, j), matrix) if i < j else ((j, i), matrix.T)
        links[ends] = links[ends] * entries if ends in links else entries
    weights = {index: np.ones(len(matrix)) for index in pattern}
    while links:
        degree = Counter(index for ends in links for index in ends)
        leaf = min(degree, key=degree.__getitem__)
        if degree[leaf] == 2:
            return inner(links[0, 1] @ links[1, 2], links[0, 2])
        i, j = next(ends for ends in links if leaf in ends)
        stem, entries = (i, links.pop((i, j))) if leaf == j else (j, links.pop((i, j)).T)
        weights[stem] = weights[stem] * (entries @ weights.pop(leaf))
    return math.prod(float(weight.sum()) for weight in weights.values())


@cache
def _patterns(symmetric: bool) -> Counter[Pattern]:
    """The patterns of three entries, and how many ways each is written."""
    apart = tuple(range(6))
    return _mergers(apart, symmetric) + Counter([apart])


@cache
def _mergers(pattern: Pattern, symmetric: bool) -> Counter[Pattern]:
    """What a pattern becomes when some of its indices coincide, off the diagonal."""
    size = max(pattern) + 1
    merged = ([p[index] for index in pattern] for p in _partitions(size) if max(p) + 1 < size)
    entries = (list(zip(indices[::2], indices[1::2], strict=True)) for indices in merged)
    return Counter(_standard(e, symmetric) for e in entries if all(i != j for i, j in e))


def _partitions(size: int) -> Iterator[Pattern]:
    if size == 1:
        yield (0,)
        return
    for start in _partitions(size - 1):
        yield from ((*start, last) for last in range(max(start) + 2))


def _standard(entries: list[tuple[int, int]], symmetric: bool) -> Pattern:
    """One spelling for all the patterns that have the same sum."""
    spellings = []
    for order in permutations(entries):
        for steps in product((1, -1) if symmetric else (1,), repeat=len(entries)):
            indices = [i for entry, step in zip(order, steps, strict=True) for i in entry[::step]]
            spellings.append(tuple(map(list(dict.fromkeys(indices)).index, indices)))
    return min(spellings)

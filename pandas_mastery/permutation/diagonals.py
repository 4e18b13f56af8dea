"""Sums of products of dense matrices, for a grid of reorderings and all their cyclic shifts.

A reordered matrix is laid out by cyclic diagonals: `R[i, d] = M[order[i], order[(i + d) % n]]`.
Rolling the order only rolls the rows of R, so the sums for all n shifts are one circular
cross-correlation: transform down the rows, sum the products over d, and transform back. Without
shifts the transform is left out. Either way A + B layouts and a matrix product give the A x B grid.
"""

import math
import threading
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product

import numpy as np
import scipy

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.permutation.pairs import Pairs
from pandas_mastery.permutation.threads import spread
from pandas_mastery.progress import Progress

BLOCK_ENTRIES = 2**19  # laid out by a thread at a time, over all the matrices and orders
_MOST_ENTRIES = 2**23  # the same, where efficient blocks would be larger
_LEAST_WIDTH = 64  # diagonals
_MOST_SHIFTED = 32  # layouts on a side; past this BLAS would start threads of its own
_MOST_UNSHIFTED = 512
_LEAST_ORDERS = 8  # with fewer, laying out each order again and again costs more than those threads
_SERIAL_PRODUCT = 2**19 - 1  # OpenBLAS keeps a product of this many multiplications on one thread


def unit_costs(
    first: Sequence[Pairs], second: Sequence[Pairs], shifted: bool
) -> tuple[float, float, float]:
    """Nanoseconds per pair: for an order of the first side, of the second, and for a cell."""
    transform, multiply = (2.0, 0.2) if shifted else (0.0, 0.06)
    return (
        sum(pairs.entry_cost + transform for pairs in first),
        sum(pairs.entry_cost + transform for pairs in second),
        len(first) * len(second) * multiply,
    )


def cost(first: Sequence[Pairs], second: Sequence[Pairs], a: int, b: int, shifted: bool) -> float:
    """Nanoseconds for an a x b grid."""
    left, right, cell = unit_costs(first, second, shifted)
    pairs = first[0].n ** 2 / (2 if _symmetric(first, second) else 1)
    return pairs * (a * left + b * right + a * b * cell)


def most_orders(first: Sequence[Pairs], second: Sequence[Pairs], shifted: bool) -> int:
    """How many orders of a side to hand over at a time."""
    depth = max(len(first), len(second))
    if not shifted:
        return max(_MOST_UNSHIFTED // depth, _LEAST_ORDERS)
    length = _transform_length(first[0].n)
    laid = _MOST_ENTRIES // (length * _least_width(first, second) * (len(first) + len(second)))
    summed = math.isqrt(_MOST_ENTRIES // (4 * length * len(first) * len(second)))
    return max(min(max(_MOST_SHIFTED // depth, _LEAST_ORDERS), laid, summed), 1)


def products(
    first: Sequence[Pairs],
    second: Sequence[Pairs],
    left: Array,
    right: Array,
    shifted: bool,
    progress: Progress,
) -> Floats:
    """As `kernel.products`."""
    n, symmetric = first[0].n, _symmetric(first, second)
    # An order is written out twice, so that a diagonal never has to wrap around.
    sides = [
        (pairs, np.concatenate([pairs.keys.take(orders)] * 2, axis=1))
        for side, orders in ((first, left), (second, right))
        for pairs in side
    ]
    split, layouts = len(first) * len(left), sum(len(keys) for _, keys in sides)
    row_bands, bands = _blocks(first, second, layouts, shifted)
    length = _transform_length(n) if shifted else max(b.stop - b.start for b in row_bands)
    most, own = layouts * length * max(b.stop - b.start for b in bands), threading.local()
    last = n // 2 if symmetric else n - 1

    def cross(block: tuple[slice, slice]) -> Array:
        rows, band = block
        if not hasattr(own, "buffer"):
            own.buffer = np.empty(most)
        height = rows.stop - rows.start
        shape = layouts, length if shifted else height, band.stop - band.start
        laid, start = own.buffer[: math.prod(shape)].reshape(shape), 0
        columns = slice(rows.start + band.start, rows.stop + band.stop - 1)
        for pairs, keys in sides:
            pairs.lay_out(keys[:, rows], keys[:, columns], laid[start : start + len(keys), :height])
            start += len(keys)
        laid[:, height:] = laid[..., last + 1 - band.start :] = 0
        if symmetric and 2 * last == n and last < band.stop:
            laid[:split, :, last - band.start] /= 2  # this diagonal holds each of its pairs twice
        if not shifted:
            vectors = laid.reshape(layouts, -1)
            return _serial_product(vectors[:split], vectors[split:])
        # Two diagonals make one complex one, which is transformed in place. The real part of the
        # correlation is then the sum of both of theirs.
        spectra = scipy.fft.fft(laid.view(np.complex128), axis=1, overwrite_x=True)
        np.conjugate(spectra[:split], out=spectra[:split])
        return np.asarray(spectra[:split].transpose(1, 0, 2) @ spectra[split:].transpose(1, 2, 0))

    nanoseconds = cost(first, second, len(left), len(right), shifted)
    share, total = 1 / len(row_bands) / len(bands), None
    for part in spread(cross, product(row_bands, bands), nanoseconds):
        total = part if total is None else np.add(total, part, out=total)
        progress(share)
    assert total is not None
    if shifted:
        total = scipy.fft.ifft(total, axis=0, overwrite_x=True).real
        total = total if length == n else total[:n] + total[-n:]
    grid = total.reshape(-1, len(first), len(left), len(second), len(right))
    grid = np.multiply(grid.transpose(1, 3, 0, 2, 4), 2.0 if symmetric else 1.0, order="C")
    return grid.reshape(len(first), len(second), -1)


def _symmetric(first: Sequence[Pairs], second: Sequence[Pairs]) -> bool:
    return all(pairs.symmetric for pairs in (*first, *second))


def _least_width(first: Sequence[Pairs], second: Sequence[Pairs]) -> int:
    return max(_LEAST_WIDTH, *(4 * pairs.least_side for pairs in (*first, *second)))


def _blocks(
    first: Sequence[Pairs], second: Sequence[Pairs], layouts: int, shifted: bool
) -> tuple[list[slice], list[slice]]:
    """Cut up the rows and the diagonals. A transform takes all the rows, and diagonals in twos."""
    n = first[0].n
    count = n // 2 if _symmetric(first, second) else n - 1
    if shifted:
        each = layouts * _transform_length(n)
        width = min(max(BLOCK_ENTRIES // each, _least_width(first, second)), _MOST_ENTRIES // each)
        twos = _cut(0, (count + 1) // 2, width // 2)
        return [slice(0, n)], [slice(2 * band.start + 1, 2 * band.stop + 1) for band in twos]
    entries = max(BLOCK_ENTRIES // layouts, BLOCK_ENTRIES // 128)
    height = max(entries // count, *(pairs.least_side for pairs in (*first, *second)))
    return _cut(0, n, height), _cut(1, count + 1, entries // height)


def _cut(start: int, stop: int, longest: int) -> list[slice]:
    pieces = -((start - stop) // max(longest, 1))
    bounds = (start + (stop - start) * piece // pieces for piece in range(pieces + 1))
    return [slice(*ends) for ends in pairwise(bounds)]


@lru_cache(maxsize=256)
def _transform_length(n: int) -> int:
    """Large prime factors slow a transform down, and then one padded to twice n is quicker."""
    rest, slowness = n, 0
    for factor in range(2, 20):
        while rest % factor == 0:
            rest //= factor
            slowness += factor if factor > 5 else 0
    if n < 50 or (rest == 1 and slowness <= 20):
        return n
    # Lengths that are mostly twos beat the next one with small factors, though they are longer.
    return min(odd << ((2 * n - 1) // odd).bit_length() for odd in (1, 3, 5, 7, 9))


def _serial_product(left: Floats, right: Floats) -> Floats:
    """`left @ right.T`, in pieces so small that BLAS starts no threads of its own.

    Its threads would fight ours for the cores: twice the time, and ten times on a busy machine.
    """
    grid = np.zeros((len(left), len(right)))
    height = min(len(left), 128)
    width = min(len(right), 12_800 // height)
    depth = min(_SERIAL_PRODUCT // (height * width), 4096) // 8 * 8  # whole SIMD registers
    whole = left.shape[1] // depth * depth
    for top in range(0, len(left), height):
        for start in range(0, len(right), width):
            a, b = left[top : top + height], right[start : start + width]
            block = grid[top : top + height, start : start + width]
            for piece in range(0, whole, 16 * depth):
                span = slice(piece, min(piece + 16 * depth, whole))
                stacked_a = a[:, span].reshape(len(a), -1, depth).transpose(1, 0, 2)
                stacked_b = b[:, span].reshape(len(b), -1, depth).transpose(1, 2, 0)
                block += (stacked_a @ stacked_b).sum(axis=0)
            block += a[:, whole:] @ b[:, whole:].T
    return grid

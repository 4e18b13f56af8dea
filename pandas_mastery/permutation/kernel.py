"""The crossed kernel: A orders of one matrix against B of the other give A x B sums of products.

Each reordered matrix is laid out as a vector, so A + B passes and one matrix product do the
work of A x B passes. When one matrix is sparse, the same grid is summed over its edges instead.
"""

import threading
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from pandas_mastery.arrays import Array, Floats
from pandas_mastery.permutation.pairs import Pairs
from pandas_mastery.permutation.tiles import Tiling, spread

Progress: TypeAlias = Callable[[float], None]  # is told how many more arrangements are done

TILE_ENTRIES = 2**20  # held by a thread at a time, over all the orders of both matrices
_MOST_CELLS = 2**16
_MULTIPLY_COST = 0.06  # nanoseconds
_CALL_COST = 4e4
_SERIAL_PRODUCT = 2**19 - 1  # OpenBLAS keeps a product of this many multiplications on one thread


def products(
    first: Pairs, second: Pairs, left: Array, right: Array, progress: Progress | None = None
) -> Floats:
    """Sum the products of held entries over i != j, for each order in `left` by each in `right`."""
    by_tiles, by_first, by_second = _route_costs(first, second, len(left), len(right))
    progress = progress or (lambda done: None)
    if by_first < min(by_tiles, by_second):
        return _over_edges(first, second, left, right, by_first, progress)
    if by_second < by_tiles:
        return _over_edges(second, first, right, left, by_second, progress).T
    return _over_tiles(first, second, left, right, by_tiles, progress)


def cost_ratio(first: Pairs, second: Pairs) -> float:
    """What one more order of the first matrix costs, against one more of the second."""
    by_tiles, *by_edges = _route_costs(first, second, 100, 100)
    return first.tile_cost / second.tile_cost if by_tiles <= min(by_edges) else 1.0


def _route_costs(first: Pairs, second: Pairs, a: int, b: int) -> tuple[float, float, float]:
    """Nanoseconds for an a x b grid: by tiles, by the first's edges and by the second's."""
    cells = first.n**2 / (2 if first.symmetric and second.symmetric else 1)
    return (
        cells * _cell_cost(first, second, a, b),
        a * (_CALL_COST + b * (first.n + first.edge_count * second.lookup_cost)),
        b * (_CALL_COST + a * (first.n + second.edge_count * first.lookup_cost)),
    )


def _cell_cost(first: Pairs, second: Pairs, a: int, b: int) -> float:
    return a * first.tile_cost + b * second.tile_cost + a * b * _MULTIPLY_COST


def observed_product(first: Pairs, second: Pairs) -> float:
    unmoved = np.arange(first.n)[None]
    return float(products(first, second, unmoved, unmoved)[0, 0])


def _over_tiles(
    first: Pairs, second: Pairs, left: Array, right: Array, cost: float, progress: Progress
) -> Floats:
    n, orders = first.n, len(left) + len(right)
    tiling = Tiling(
        n,
        cells=max(1, min(TILE_ENTRIES // orders, _MOST_CELLS, n * n)),
        cell_cost=_cell_cost(first, second, len(left), len(right)),
        least_height=max(first.least_height, second.least_height),
        symmetric=first.symmetric and second.symmetric,
    )
    sides = [
        (first, first.keys[left], slice(len(left))),
        (second, second.keys[right], slice(len(left), None)),
    ]
    own = threading.local()

    def cross_band(rows: slice) -> Floats:
        if not hasattr(own, "buffer"):
            own.buffer = np.empty(orders * tiling.cells)
        grid = np.zeros((len(left), len(right)))
        for columns in tiling.columns(rows):
            height, width = rows.stop - rows.start, columns.stop - columns.start
            tiles = own.buffer[: orders * height * width].reshape(orders, height, width)
            for pairs, keys, place in sides:
                pairs.fill(keys[:, rows, None], keys[:, None, columns], tiles[place])
            tiling.blank_unwanted(tiles, rows, columns)
            vectors = tiles.reshape(orders, -1)
            _add_product(grid, vectors[: len(left)], vectors[len(left) :])
        return grid

    bands = tiling.bands()
    total = np.zeros((len(left), len(right)))
    for grid in spread(cross_band, bands, cost):
        total += grid
        progress(total.size / len(bands))
    return 2 * total if tiling.symmetric else total


def _add_product(grid: Floats, left: Floats, right: Floats) -> None:
    """Add left @ right.T to the grid, in pieces so small that BLAS starts no threads of its own.

    Its threads would fight ours for the cores: twice the time, and ten times on a busy machine.
    """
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


def _over_edges(
    sparse: Pairs, other: Pairs, left: Array, right: Array, cost: float, progress: Progress
) -> Floats:
    sources, targets, weights = sparse.edges
    if sparse.symmetric and other.symmetric:
        weights = 2 * weights
    elif sparse.symmetric:
        sources, targets = np.append(sources, targets), np.append(targets, sources)
        weights = np.tile(weights, 2)
    # An object's keys under all the orders lie side by side, so one read fetches them all.
    keys = np.ascontiguousarray(other.keys[right].T)
    step = max(1, min(TILE_ENTRIES // 8 // len(right), 4096))

    def cross_order(order: Array) -> Floats:
        place = np.empty(len(order), dtype=np.intp)
        place[order] = np.arange(len(order))
        row, buffer = np.zeros(len(right)), np.empty((step, len(right)))
        for start in range(0, len(weights), step):
            part = slice(start, start + step)
            ends = [keys.take(place.take(end[part]), axis=0) for end in (sources, targets)]
            entries = buffer[: len(ends[0])]
            other.look_up(ends[0], ends[1], entries)
            row += weights[part] @ entries
        return row

    rows = []
    for row in spread(cross_order, list(left), cost):
        rows.append(row)
        progress(len(row))
    return np.array(rows)

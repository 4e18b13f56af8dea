"""The level reached in enough subtests, when they are independent at each value of the factor."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from pandas_mastery.arrays import Floats, Mask


class Pair(NamedTuple):
    """One subtest's chances of reaching each boundary: on one count, on another, and on both.

    Arrays are by (classification, first boundary, second boundary, row, factor), and broadcast.
    """

    first: Floats
    second: Floats
    both: Floats

    @classmethod
    def unpack(cls, values: Floats, shape: tuple[int, ...]) -> "Pair":
        """Read `pack`'s values, as (row, value, factor), given (classifications, boundaries)."""
        count, side = shape
        each = np.ascontiguousarray(values.transpose(1, 0, 2))
        each = each.reshape(count, side + 2, side, *each.shape[1:])
        return cls(each[:, 0, :, None], each[:, 1, None], each[:, 2:])

    def unless_reached(self, reached: Mask) -> "Pair":
        """Make the second count certain where (classification, boundary, row) says so."""
        known = reached[:, None, :, :, None]
        return Pair(
            self.first, np.where(known, 1, self.second), np.where(known, self.first, self.both)
        )


def pack(first: Floats, second: Floats) -> Floats:
    """Stack two (node, classification, boundary) chances and their products, as (value, node)."""
    first, second = first[..., None], second[..., None, :]
    values = np.concatenate([first.swapaxes(-1, -2), second, first * second], axis=-2)
    return values.reshape(len(values), -1).T


def at_least(levels: Floats) -> Floats:
    """Turn the chances of each level into those of reaching each boundary."""
    return np.cumsum(levels[..., :0:-1], axis=-1)[..., ::-1]


def n_states(needed: int, n_subtests: int) -> int:
    """Passes or fails are counted, whichever settles the decision sooner."""
    return min(needed, n_subtests - needed + 1)


def reach(chances: Sequence[Floats], needed: int) -> Floats:
    """The chance that at least `needed` of some independent events happen."""
    limit = n_states(needed, len(chances))
    if limit == needed:
        return 1 - _fewer([[[1 - each], [each]] for each in chances], limit)
    return _fewer([[[each], [1 - each]] if limit > 1 else [[each]] for each in chances], limit)


def quota_tables(pairs: Sequence[Pair], needed: int, factor_shares: Floats) -> Floats:
    """Shares by (row, classification, level on the first count, level on the second).

    A student's level is the highest that they reach in `needed` subtests.
    """
    limit = n_states(needed, len(pairs))
    outcomes = [_outcomes(pair, counts_passes=limit == needed, limit=limit) for pair in pairs]
    first, second, both = (
        np.einsum("...f,...f->...", chances, factor_shares)
        for chances in (
            reach([pair.first for pair in pairs], needed),
            reach([pair.second for pair in pairs], needed),
            _fewer(outcomes, limit),
        )
    )
    count, side, _, n_rows = both.shape
    corners = np.zeros((count, side + 2, side + 2, n_rows))
    corners[:, 0, 0], corners[:, 1:-1, :1], corners[:, :1, 1:-1] = 1, first, second
    corners[:, 1:-1, 1:-1] = both + first + second - 1 if limit == needed else both
    tables = np.moveaxis(np.diff(np.diff(corners, axis=1), axis=2), -1, 0)
    return np.where(tables < 1e-14, 0.0, tables)  # differences leave dust in empty cells


def _outcomes(pair: Pair, *, counts_passes: bool, limit: int) -> list[list[Floats]]:
    first, second, both = pair
    if limit == 1 and not counts_passes:
        return [[both]]
    only_first, only_second = first - both, second - both
    table = [[1 - first - only_second, only_second], [only_first, both]]
    return table if counts_passes else [row[::-1] for row in table[::-1]]


def _fewer(outcomes: list[list[list[Floats]]], limit: int) -> Floats:
    """The chance that two counts both stay under a limit.

    Each subtest's outcomes are the chances of adding [0 or 1][0 or 1] to the counts.
    """
    if limit == 1:
        return reduce(np.multiply, [table[0][0] for table in outcomes])
    states = np.ones((1, 1, *outcomes[0][0][0].shape))
    for table in outcomes:
        height = min(len(states) + 1, limit)
        width = min(states.shape[1] + len(table[0]) - 1, limit)
        following = np.zeros((height, width, *states.shape[2:]))
        for i, row in enumerate(table[:height]):
            for j, outcome in enumerate(row[:width]):
                moved = states[: height - i, : width - j] * outcome
                following[i : i + len(moved), j : j + moved.shape[1]] += moved
        states = following
    return np.asarray(states.sum(axis=(0, 1)))

"""Tables for students whose true scores are taken as known, as Rudner and Lee take them."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from pandas_mastery.arrays import Floats, Ints, Mask

_BLOCK_CELLS = 30_000


class Placing(NamedTuple):
    """Where some students stand, by (classification, level, student)."""

    true: Floats  # 1 at the student's true level
    observed: Floats  # the chance that a sitting puts the student there


Placer: TypeAlias = Callable[[slice], Placing]


class Tables(NamedTuple):
    retest: Floats  # (group, classification, level on one form, level on another)
    truth: Floats  # (group, classification, true level, observed level)


def between(reaches: Floats | Mask, floor: float) -> Floats:
    """Turn values at the boundaries, on the second axis, into the drop across each level.

    `floor` is the value below the lowest level, and above the highest it is 0.
    """
    count, boundaries, students = reaches.shape
    levels = np.empty((count, boundaries + 1, students))
    levels[:, 0] = floor
    levels[:, 1:] = reaches
    levels[:, :-1] -= reaches
    return levels


def tables(place: Placer, group: Ints, shares: Floats, shape: tuple[int, int, int]) -> Tables:
    """Add up the students, who are sorted by group, each with a share of that group.

    `shape` counts the groups, the classifications and their levels.
    """
    _, count, n_levels = shape
    found = Tables(*np.zeros((2, *shape, n_levels)))
    step = max(256, _BLOCK_CELLS // (count * n_levels))
    for start in range(0, len(group), step):
        rows = slice(start, start + step)
        placing, groups = place(rows), group[rows]
        weighted = placing.observed * shares[rows]
        pairs = (found.retest, placing.observed), (found.truth, placing.true)
        if groups[0] == groups[-1]:
            for table, levels in pairs:
                table[groups[0]] += levels @ weighted.transpose(0, 2, 1)
            continue
        starts = np.flatnonzero(np.diff(groups, prepend=-1))
        for table, levels in pairs:
            for level in range(n_levels):
                sums = np.add.reduceat(levels[:, level, None] * weighted, starts, axis=-1)
                table[groups[starts], :, level] += np.moveaxis(sums, -1, 0)
    return found
